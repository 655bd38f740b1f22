"""The numbers of list items and headings. They are not stored, yet clauses are cited by them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

BULLET = "bullet"
_ROMAN = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl", 10: "x", 9: "ix"}
_ROMAN |= {5: "v", 4: "iv", 1: "i"}


class Level(NamedTuple):
    form: str  # "%1.%2", where %1 is the first level's number
    numerals: str  # as for `numeral`, or BULLET
    start: int = 1
    legal: bool = False  # shows the levels above it in digits


class List(NamedTuple):
    scheme: str  # lists of one scheme count on from each other
    levels: Mapping[int, Level]
    restarts: Mapping[int, int] = {}  # where levels start again when this list is first used


def numeral(number: int, style: str) -> str:
    """In the style of one of "1", "01", "a", "A", "i" and "I", or "" for no number."""
    if style in ("a", "A") and 0 < number < 1000:
        return chr(ord(style) + (number - 1) % 26) * ((number + 25) // 26)
    if style in ("i", "I") and 0 < number < 4000:
        digits = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            digits += letters * times
        return digits.upper() if style == "I" else digits
    return str(number).zfill(2 if style == "01" else 1) if style else ""


class Numbering:
    def __init__(self, lists: Mapping[str, List]) -> None:
        self._lists = lists
        self._begun: set[str] = set()
        self._counts: dict[str, dict[int, int]] = {}

    def restart(self, name: str, depth: int, start: int | None = None) -> None:
        if name in self._lists:
            counts = self._counts.setdefault(self._lists[name].scheme, {})
            counts.pop(depth, None)
            if start is not None:
                counts[depth] = start - 1

    def next_label(self, name: str, depth: int, counts_on: bool = True) -> str | None:
        """The paragraph's number, "" for a bullet, or None if it has neither."""
        if name not in self._lists:
            return None
        scheme, levels, restarts = self._lists[name]
        level = levels.get(depth)
        if level is None or level.numerals == BULLET:
            return ""
        if name not in self._begun:
            self._begun.add(name)
            for restarted in restarts:
                self.restart(name, restarted)
        counts = {at: count for at, count in self._counts.get(scheme, {}).items() if at <= depth}
        for above in range(depth):
            counts.setdefault(above, restarts.get(above, levels.get(above, level).start))
        counts[depth] = counts.get(depth, restarts.get(depth, level.start) - 1) + 1
        if counts_on:
            self._counts[scheme] = counts

        def number(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return numeral(counts.get(at, 1), "1" if level.legal else levels.get(at, level).numerals)

        return re.sub(r"%(\d)", number, level.form).strip() or None
