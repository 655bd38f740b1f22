"""Chinese and Japanese that run down the page. Every engine we have reads their columns in the wrong order."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from .pages import Page


class Letter(NamedTuple):
    text: str
    across: float  # its middle
    up: float
    height: float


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
    tiers = _groups([*first, *letters], lambda letter: -letter.up, gap=1.2 * step)  # bands, one under another
    return "\n\n".join(_tier_text(tier, step) for tier in tiers)


def _step_down(letters: list[Letter]) -> float:
    """The usual distance between letters, if most are drawn just under the one before, and otherwise 0."""
    steps = sorted(
        before.up - after.up
        for before, after in zip(letters, letters[1:])
        if abs(after.across - before.across) < 0.3 * before.height < before.up - after.up < 2 * before.height
    )
    return steps[len(steps) // 2] if len(steps) > max(3, 0.6 * len(letters)) else 0


def _tier_text(tier: list[Letter], step: float) -> str:
    columns = _groups(tier, lambda letter: -letter.across, gap=0.6 * step)
    if all(len(column) <= 2 for column in columns):  # a running head, written across
        return "".join(letter.text for letter in sorted(tier, key=lambda letter: letter.across))
    downwards = (sorted(column, key=lambda letter: -letter.up) for column in columns)
    return "\n".join("".join(letter.text for letter in column) for column in downwards)


def _groups(letters: list[Letter], place: Callable[[Letter], float], gap: float) -> list[list[Letter]]:
    """In order of place, parted at every gap."""
    groups: list[list[Letter]] = []
    for letter in sorted(letters, key=place):
        if not groups or place(letter) - place(groups[-1][-1]) > gap:
            groups.append([])
        groups[-1].append(letter)
    return groups
