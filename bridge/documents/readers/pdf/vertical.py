"""Chinese and Japanese that run down the page. Every engine we have reads their columns in the wrong order."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from .pages import Box, Page

_IDEOGRAPHIC = re.compile("[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7a3]")


class Column(NamedTuple):
    middle: float
    bottom: float
    top: float
    text: str


def text_of(page: Page) -> str | None:
    """The page's text in reading order, or None unless it runs downwards."""
    if page.text.isascii() or len(_IDEOGRAPHIC.findall(page.text)) < len(page.text) / 3:
        return None
    if not _runs_down(_columns(islice(page.letters(), 200))) or not _runs_down(columns := _columns(page.letters())):
        return None
    return "\n\n".join("\n".join(column.text for column in sorted(tier, reverse=True)) for tier in _tiers(columns))


def _runs_down(columns: list[Column]) -> bool:
    letters = sum(len(column.text) for column in columns)
    return sum(len(column.text) for column in columns if len(column.text) > 3) > 0.6 * letters


def _columns(letters: Iterable[tuple[str, Box]]) -> list[Column]:
    columns: list[Column] = []
    for letter, (left, bottom, right, top) in letters:
        size, middle = max(right - left, top - bottom), (left + right) / 2
        last = columns[-1] if columns else None
        if last and abs(middle - last.middle) < size * 0.4 and -0.7 * size < last.bottom - top < 1.5 * size:
            columns[-1] = last._replace(bottom=bottom, text=last.text + letter)
        else:
            columns.append(Column(middle, bottom, top, letter))
    return columns


def _tiers(columns: list[Column]) -> list[list[Column]]:
    """Bands of columns, one under another, each of which is read from right to left."""
    tiers: list[list[Column]] = []
    floor = float("inf")
    for column in sorted(columns, key=lambda column: -column.top):
        if column.top < floor:
            tiers.append([])
        tiers[-1].append(column)
        floor = min(floor, column.bottom)
    return tiers
