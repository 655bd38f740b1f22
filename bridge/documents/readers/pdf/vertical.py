"""Chinese and Japanese that run down the page. Every engine we have reads their columns in the wrong order."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from .pages import Page


class Letter(NamedTuple):
    text: str
    across: float  # its middle
    up: float
    height: float


Column = list[Letter]


def text_of(page: Page) -> str | None:
    """The page's text in reading order, or None unless it runs downwards."""
    if len(page.text.encode("utf-8", "replace")) < 1.5 * len(page.text):  # an ideograph takes three bytes
        return None
    letters = (
        Letter(text, (left + right) / 2, (bottom + top) / 2, top - bottom)
        for text, (left, bottom, right, top) in page.letters()
    )
    first = list(islice(letters, 200))
    if not (step := _step_down(first)):
        return None
    return "\n\n".join(map(_tier_text, _tiers(_columns([*first, *letters], step), step)))


def _step_down(letters: list[Letter]) -> float:
    """The usual distance between letters, if most are drawn just under the one before, and otherwise 0."""
    steps = sorted(
        before.up - after.up
        for before, after in zip(letters, letters[1:])
        if abs(after.across - before.across) < 0.3 * before.height < before.up - after.up < 2 * before.height
    )
    return steps[len(steps) // 2] if len(steps) > max(3, 0.6 * len(letters)) else 0


def _columns(letters: list[Letter], step: float) -> list[Column]:
    """Letters in the order of drawing, then punctuation, which is often drawn apart and off the column's middle."""
    columns: list[Column] = []
    for letter in (letter for letter in letters if letter.text.isalnum()):  # a small kana stands off to the side
        last = columns[-1][-1] if columns else None
        if last and abs(letter.across - last.across) < 0.8 * step and -step / 2 < last.up - letter.up < 4 * step:
            columns[-1].append(letter)
        else:
            columns.append([letter])
    spans = [(column[0].across, column[-1].up - 2.5 * step, column[0].up + 2.5 * step, column) for column in columns]
    for mark in (letter for letter in letters if not letter.text.isalnum()):
        near = [
            (abs(across - mark.across - step / 4), column)
            for across, low, high, column in spans
            if low < mark.up < high
        ]
        distance, column = min(near, default=(step, []))
        if distance < step:
            column.append(mark)
        else:
            columns.append([mark])
    return [sorted(column, key=lambda letter: -letter.up) for column in columns]


def _tiers(columns: list[Column], step: float) -> list[list[Column]]:
    """Bands of columns, one under another."""
    tiers: list[list[Column]] = []
    floor = float("inf")
    for column in sorted(columns, key=lambda column: -column[0].up):
        if column[0].up < floor - step:
            tiers.append([])
        tiers[-1].append(column)
        floor = min(floor, column[-1].up)
    return tiers


def _tier_text(tier: list[Column]) -> str:
    tier = sorted(tier, key=lambda column: -round(column[0].across))
    texts = ["".join(letter.text for letter in column) for column in tier]
    is_running_head = all(len(text) <= 2 for text in texts)  # which is written across
    return "".join(reversed(texts)) if is_running_head else "\n".join(texts)
