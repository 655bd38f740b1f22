"""Reading what users write in scenarios, overrides and flags. Every complaint names its field."""

from __future__ import annotations

import re
import time
from collections.abc import Collection
from datetime import date, datetime, timezone
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn

from ..system.errors import UsageError
from ..system.wording import clipped
from .model import DAY, day_of

MOST = 10**9
_COUNT = re.compile(r"(\d{1,15}(?:\.\d\d?)?|\d{1,3}(?:[,_]\d{3}){1,4}|\d{1,9}\.\d{1,6}(?=[km]))([km]?)")
_SCALES = {"": 1, "k": 10**3, "m": 10**6}
_DAYS_FROM_NOW = {"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": DAY, "w": 7 * DAY}


def refuse(field: str, value: object, wanted: str) -> NoReturn:
    shown = repr(value) if isinstance(value, str) else "missing" if value is None else str(value)
    raise UsageError(f"{field} is {clipped(shown, 60)}. Give {wanted}.")


def record(field: str, value: object, keys: Collection[str]) -> dict[str, Any]:
    """An object's fields, in any letter case, without the null ones."""
    if not isinstance(value, dict):
        refuse(field, value, "an object with " + ", ".join(keys))
    found: dict[str, Any] = {}
    for given, item in value.items():
        key = given.strip().lower().replace("-", "_")
        if key in found:
            raise UsageError(f"{field} has {key} twice. Keep one.")
        if key not in keys:
            import difflib

            close = difflib.get_close_matches(key, keys, 1)
            advice = f"Did you mean {close[0]!r}?" if close else f"Its keys are {', '.join(keys)}."
            raise UsageError(f"{field} has the unknown key {given!r}. {advice}")
        found[key] = item
    return {key: item for key, item in found.items() if item is not None}


def whole(field: str, value: object, least: int = 0, most: int = MOST) -> int:
    """A count: 12000, "12,000" or "12k". "1.000" is refused, since it means two things."""
    written = _COUNT.fullmatch(_text(value))
    number = Decimal(re.sub("[,_]", "", written[1])) * _SCALES[written[2]] if written else None
    if number is None or number % 1 or not least <= number <= most:
        refuse(field, value, f"a whole number from {least:,} to {most:,}")
    return int(number)


def amount(field: str, value: object, least: str = "0", most: int = 10**6) -> Decimal:
    try:
        number = Decimal(str(value).strip().removeprefix("$"))
        if Decimal(least) <= number <= most and number.adjusted() > -20:
            return abs(number)  # never -0
    except InvalidOperation:
        pass
    refuse(field, value, f"a number from {least} to {most:,}, with a point for decimals")


def seconds(field: str, value: object) -> float:
    written = re.fullmatch(r"(\d{1,10}(?:\.\d+)?) ?([smhdw]?)", _text(value))
    if not written:
        refuse(field, value, "seconds, or a time such as 90s, 10m, 12h or 2d")
    return float(written[1]) * _SECONDS[written[2]]


def choice(field: str, value: object, choices: Collection[str]) -> str:
    chosen = str(value).strip().lower()
    if chosen not in choices:
        refuse(field, value, "one of " + ", ".join(choices))
    return chosen


def switch(field: str, value: object) -> bool:
    return choice(field, value, ("true", "false")) == "true"


def moment(field: str, value: object) -> float:
    """An ISO date or time as Unix time. With no zone it is UTC, as price changes are."""
    if (word := str(value).strip().lower()) in _DAYS_FROM_NOW:
        return time.time() + _DAYS_FROM_NOW[word] * DAY
    try:
        # Before Python 3.11, fromisoformat takes no Z and only some fractions of a second.
        parsed = datetime.fromisoformat(
            re.sub(r"(?<=:\d\d)\.\d+", "", str(value).strip().upper()).replace("Z", "+00:00")
        )
        if 2000 <= parsed.year < 2200:
            return parsed.replace(tzinfo=parsed.tzinfo or timezone.utc).timestamp()
    except ValueError:
        pass
    refuse(field, value, "a date of this century, such as 2026-10-01 or 2026-10-01T12:00:00Z")


def day(field: str, value: object) -> date:
    return day_of(moment(field, value))


def _text(value: object) -> str:
    """JSON's 1e6 is written out."""
    is_number = isinstance(value, Decimal) and abs(value.adjusted()) < 20
    return format(value, "f") if is_number else str(value).strip().lower()
