"""Divides the cost of each request among the things that were in its prompt."""
