"""Windows, shares and resets, said the same way in the report, the warning and the status line."""

from __future__ import annotations

import time

WEEK = 10_080  # minutes
CLAUDE_MINUTES = {"five_hour": 300, "seven_day": WEEK}  # by Claude Code's names for its windows
_DAY = 86_400  # seconds
_UNITS = (1440, "day"), (60, "hour"), (1, "minute")


def length(minutes: int | None) -> str:
    """As in "5-hour" or "weekly"."""
    if not minutes:
        return ""
    scale, unit = next(pair for pair in _UNITS if minutes % pair[0] == 0)
    return "weekly" if minutes == WEEK else f"{minutes // scale}-{unit}"


def percent(used: float) -> str:
    """Rounded down, so that 100% always means that nothing is left."""
    return f"{int(used)}%"


def moment(when: int, now: float) -> str:
    """A local time, with as much of the date as it takes to be clear."""
    distance = abs(when - now)
    form = "%H:%M" if distance < _DAY / 2 else "%a %H:%M" if distance < 6 * _DAY else "%d %b %H:%M"
    return time.strftime(form, time.localtime(when))
