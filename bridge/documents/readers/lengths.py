"""Lengths as CSS and OpenDocument write them."""

from __future__ import annotations

import re

_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75, "": 0.75}


def points(length: str) -> float:
    """0 for what is not an absolute length."""
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*([a-z]*)\s*", length)
    return float(found[1]) * _POINTS.get(found[2], 0) if found else 0
