"""Model calls in source code, each with its own output cap.

`walk` and `mentions` choose the files to parse. `syntax` gives every grammar the same few shapes, over which
`variables` and `values` work out what an expression stands for, `caps` what a request sets, and `flow` where a
request goes. `sites` joins those, and `findings` adds the prices. Only the nodes near a model's name are visited.
"""
