"""Hours, days, weeks and months in the local time zone."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from datetime import date, datetime, timedelta

from ..system.errors import UsageError

PERIODS = ("hour", "day", "week", "month")
FORMS = "YYYY-MM-DD, YYYY-MM, YYYY-MM-DD HH:MM, today, yesterday, 5h, 7d or 2w"
_YEARS = range(1971, 3000)
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))")
_MOMENT = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[t ](\d\d?):(\d\d)(?::(\d\d))?")
_DAYS_AGO = re.compile(r"(\d{1,4}) ?(d|days?|w|weeks?)")
_HOURS_AGO = re.compile(r"(\d{1,4}(?:\.\d{1,2})?) ?(h|hrs?|hours?|mins?|minutes?)")


def span_named(text: str, flag: str, now: float) -> tuple[int, int]:
    """When what a user typed begins and ends, in seconds since 1970. A moment does both at once."""
    typed = text.strip().lower()
    if ago := _HOURS_AGO.fullmatch(typed):
        moment = int(now - float(ago[1]) * (3600 if ago[2][0] == "h" else 60))
        return moment, moment
    with suppress(ValueError):  # such as 30 February
        if (parts := _MOMENT.fullmatch(typed)) and int(parts[1]) in _YEARS:
            year, month, day, hour, minute, second = map(int, parts.groups("0"))
            moment = int(datetime(year, month, day, hour, minute, second).timestamp())
            return moment, moment
        if days := _days_named(typed, date.fromtimestamp(now)):
            return start_of(days[0]), start_of(days[1], 1)
    raise UsageError(f"{flag} is {text!r}. Give it as {FORMS}.")


def _days_named(typed: str, today: date) -> tuple[date, date] | None:
    if typed in ("today", "yesterday"):
        day = today - timedelta(typed == "yesterday")
        return day, day
    if ago := _DAYS_AGO.fullmatch(typed):  # today is the last of those days
        day = today - timedelta(max(0, int(ago[1]) * (7 if ago[2][0] == "w" else 1) - 1))
        return day, day
    if (parts := _DATE.fullmatch(typed)) and int(parts[1]) in _YEARS:
        day_of_month = parts[3] or parts[5]
        first = date(int(parts[1]), int(parts[2] or parts[4]), int(day_of_month or 1))
        return first, first if day_of_month else (first + timedelta(31)).replace(day=1) - timedelta(1)
    return None


def start_of(day: date, days_later: int = 0) -> int:
    day = max(day + timedelta(days_later), date(_YEARS.start, 1, 1))  # Windows has no local time before 1970
    return int(datetime(day.year, day.month, day.day).timestamp())


def day_or_moment(bound: int, inside: int) -> date:
    """A bound at midnight goes by the day of a second `inside` its span, and any other by its own time."""
    moment = datetime.fromtimestamp(bound)
    return date.fromtimestamp(inside) if (moment.hour, moment.minute, moment.second) == (0, 0, 0) else moment


def name_of(seconds: int, period: str) -> str:
    """A week goes by its Monday."""
    if period == "hour":
        return time.strftime("%Y-%m-%d %H:00", time.localtime(seconds))
    day = date.fromtimestamp(seconds)
    return str(day - timedelta(day.weekday()) if period == "week" else day)[: 7 if period == "month" else 10]


def zone() -> str:
    return time.strftime("%Z")
