"""Finished conversions, and their copies in conversations."""
