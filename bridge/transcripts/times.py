"""The times in transcripts, as seconds since 1970."""

from __future__ import annotations

from datetime import datetime

from .conversation import Transcript

_EARLIEST, _LATEST = 10**8, 4 * 10**9  # 1973 and 2096: any system can show these as local dates, and they fit 32 bits


def from_text(text: str, otherwise: int) -> int:
    try:
        seconds = int(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())
    except (ValueError, OverflowError, OSError):
        return otherwise
    return seconds if _EARLIEST < seconds < _LATEST else otherwise


def from_milliseconds(milliseconds: float, otherwise: int) -> int:
    return int(milliseconds // 1000) if _EARLIEST < milliseconds // 1000 < _LATEST else otherwise


def of_file(transcript: Transcript) -> int:
    """The time of requests that state none."""
    return min(max(_EARLIEST + 1, transcript.modified // 10**9), _LATEST - 1)
