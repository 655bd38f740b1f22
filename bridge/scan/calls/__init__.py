"""The calls that send a request to a model, and their output caps."""
