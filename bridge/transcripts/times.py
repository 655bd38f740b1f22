"""The times in transcripts, as seconds since 1970."""

from __future__ import annotations

from datetime import datetime

from .conversation import Transcript

_EARLIEST, _LATEST = 10**8, 4 * 10**9  # 1973 and 2096: any system can show these as local dates, and they fit 32 bits
# Parsing is slow beside the rest of a request, so the halves of "2026-09-01T09:" "15:00" ".123Z" are parsed once each.
_hours: dict[str, int] = {}
_within_hour: dict[str, int] = {}


def from_text(text: str, otherwise: int) -> int:
    in_utc = text[-1:] == "Z"
    if in_utc and (hour := _hours.get(text[:14])) and (within := _within_hour.get(text[14:19])):
        return hour + within
    try:
        seconds = int(datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp())
    except (ValueError, OverflowError, OSError):
        return otherwise
    if not _EARLIEST < seconds < _LATEST:
        return otherwise
    if in_utc and text[13:17:3] == "::":
        _hours[text[:14]], _within_hour[text[14:19]] = seconds - seconds % 3600, seconds % 3600
    return seconds


def from_milliseconds(milliseconds: float, otherwise: int) -> int:
    return int(milliseconds // 1000) if _EARLIEST < milliseconds // 1000 < _LATEST else otherwise


def of_file(transcript: Transcript) -> int:
    """The time of requests that state none."""
    return min(max(_EARLIEST + 1, transcript.modified // 10**9), _LATEST - 1)
