"""Tokens and dollars over all of history."""
