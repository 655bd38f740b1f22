"""Token counts: exact where the tokenizer is public, and estimated elsewhere."""
