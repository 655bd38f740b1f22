"""Model calls in source code, each with its own output cap.

`search` is the way in. `walk` and `mentions` choose the files to parse, and `slots` the nodes to visit: only those
near a model's name. `syntax` gives every grammar the same few shapes, over which `values` works out what an expression
stands for, `caps` what a request sets, and `flow` where a request goes. `sites` joins those, and `findings` adds the
prices. To teach it another SDK's names, change `vocabulary` or `model_ids`, and add a sample to the tests.
"""
