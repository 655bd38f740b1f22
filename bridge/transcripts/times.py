"""The times in transcripts, as seconds since 1970."""

from __future__ import annotations

from datetime import datetime

_EARLIEST, _LATEST = 10**8, 10**10  # 1973 and 2286: every system can show what lies between as a local date


def from_text(text: str, otherwise: int) -> int:
    try:
        seconds = int(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())
    except (ValueError, OverflowError, OSError):
        return otherwise
    return seconds if _EARLIEST < seconds < _LATEST else otherwise


def from_milliseconds(milliseconds: float, otherwise: int) -> int:
    return int(milliseconds // 1000) if _EARLIEST < milliseconds // 1000 < _LATEST else otherwise
