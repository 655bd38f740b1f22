"""Counts, sizes and ages, said the same way everywhere."""

from __future__ import annotations


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def clipped(text: str, longest: int) -> str:
    """The start of a text that is too long. `terminal.shorten` keeps both ends."""
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def rounded(number: int) -> str:
    for scale, unit in (10**9, "B"), (10**6, "M"), (10**3, "K"):
        if number >= scale * 0.9995:
            return f"{number / scale:.{int(number < 9.95 * scale)}f}{unit}"
    return str(number)


def size(byte_count: int) -> str:
    for unit, scale in ("GB", 1e9), ("MB", 1e6), ("KB", 1e3):
        if byte_count >= scale:
            return f"{byte_count / scale:.{int(byte_count < 10 * scale)}f} {unit}"
    return count(byte_count, "byte")


def duration(seconds: float) -> str:
    """Whole units, rounded down: "3 days"."""
    for unit, scale in ("day", 86400), ("hour", 3600), ("minute", 60):
        if seconds >= scale:
            return count(int(seconds // scale), unit)
    return count(max(0, int(seconds)), "second")
