"""The endings that mark a document. Every prompt is searched for these, so this module imports nothing."""

from .formats import AUDIO, SUFFIXES

__all__ = ["AUDIO", "SUFFIXES"]
