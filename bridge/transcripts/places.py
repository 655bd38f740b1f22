"""The former home of `readers.everything`."""

from .readers import everything

__all__ = ["everything"]
