"""Leadline: documents, hand-offs and costs, checked before they are reported."""

__version__ = "0.2.0"
