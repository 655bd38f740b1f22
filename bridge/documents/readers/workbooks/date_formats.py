"""The date and time part of Excel's number formats. A date is a count of days."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime, timedelta

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_SECONDS = {"h": 3600, "m": 60, "s": 1}

Field = Callable[[datetime, int], str]  # from the moment, and the whole seconds since day 0


def date_formatter(tokens: list[str], from_1904: bool, literal: Callable[[str], str]) -> Callable[[float], str]:
    """`literal` gives the text of a token that is no part of a date."""
    tokens = _with_second_fractions(tokens)
    twelve_hours = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    fields = [_field(token, _is_minutes(tokens, at), twelve_hours, literal) for at, token in enumerate(tokens)]
    places = max((len(token) - 1 for token in tokens if re.fullmatch(r"\.0+", token)), default=0)

    def show(days: float) -> str:
        seconds = round(days * 86400, places)
        # Excel counts a 29 February 1900 that never was.
        start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if days < 60 else 30)
        moment = start + timedelta(seconds=int(seconds), milliseconds=round(seconds % 1 * 1000))
        return "".join([field(moment, int(seconds)) for field in fields])

    return show


def _with_second_fractions(tokens: list[str]) -> list[str]:
    joined: list[str] = []
    for token in tokens:
        if token == "0" and joined and re.fullmatch(r"\.0*", joined[-1]):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def _is_minutes(tokens: list[str], at: int) -> bool:
    """An m means minutes after hours or beside seconds, and the month elsewhere."""
    units = [found[1].lower() if (found := re.fullmatch(r"(?i)\[?([ymdhs])\1*\]?", each)) else "" for each in tokens]
    return "".join(units[:at]).endswith(("h", "s")) or "".join(units[at + 1 :]).startswith("s")


def _field(token: str, minutes: bool, twelve_hours: bool, literal: Callable[[str], str]) -> Field:
    code, size = token.lower(), len(token)
    if re.fullmatch(r"\[(h+|m+|s+)\]", code):
        return lambda _, seconds: str(seconds // _SECONDS[code[1]]).zfill(size - 2)
    if re.fullmatch(r"\.0+", code):
        return lambda moment, _: f".{moment.microsecond:06}"[:size]
    if code in ("am/pm", "a/p"):
        return lambda moment, _: (token.upper() if size > 3 else token).split("/")[moment.hour >= 12]
    if code[0] in "ye" and code.isalpha():
        return lambda moment, _: str(moment.year)[2 if code in ("y", "yy") else 0 :]
    if code[0] in "md" and size > 2:
        names = (_MONTHS if code[0] == "m" else _DAYS).split()
        length = 3 if size == 3 else 1 if code == "mmmmm" else None
        return lambda moment, _: names[moment.month - 1 if code[0] == "m" else moment.weekday()][:length]
    if code[0] == "h" and twelve_hours:
        return lambda moment, _: str(moment.hour % 12 or 12).zfill(min(size, 2))
    if unit := {"m": "minute" if minutes else "month", "d": "day", "h": "hour", "s": "second"}.get(code[0]):
        return lambda moment, _: str(getattr(moment, unit)).zfill(min(size, 2))
    text = "" if code == "g" else literal(token)  # g is the Japanese era: the full year is given in its place
    return lambda *_: text
