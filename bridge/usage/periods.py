"""Days, weeks and months in the local time zone."""

from __future__ import annotations

import re
import time
from datetime import date, timedelta
from functools import cache

from ..system.errors import UsageError

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))")
_AGO = re.compile(r"(\d{1,4}) ?(d|days?|w|weeks?)")


def days_named(text: str, flag: str, today: date) -> tuple[date, date]:
    """The first and the last day of what a user typed."""
    typed = text.strip().lower()
    if typed in ("today", "yesterday"):
        day = today - timedelta(typed == "yesterday")
        return day, day
    if ago := _AGO.fullmatch(typed):  # today is the last of those days
        day = today - timedelta(max(0, int(ago[1]) * (7 if ago[2][0] == "w" else 1) - 1))
        return day, day
    if (parts := _DATE.fullmatch(typed)) and 1971 <= int(parts[1]) <= 2999:
        year, month, day_of_month = int(parts[1]), int(parts[2] or parts[4]), parts[3] or parts[5]
        try:
            first = date(year, month, int(day_of_month or 1))
            return first, first if day_of_month else (first + timedelta(31)).replace(day=1) - timedelta(1)
        except ValueError:
            pass
    raise UsageError(f"{flag} is {text!r}. Give a date as YYYY-MM-DD, a month as YYYY-MM, today, yesterday, 7d or 2w.")


@cache
def name_of(day: date, period: str) -> str:
    """A week goes by its Monday."""
    return str(day - timedelta(day.weekday()) if period == "week" else day)[: 7 if period == "month" else 10]


def zone() -> str:
    return time.strftime("%Z")
