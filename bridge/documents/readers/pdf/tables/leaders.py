"""Rows of dots and dashes, which lead the eye across a table or stand for its rules."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .geometry import Box, Word

_LEADER = re.compile(r"[.·…_․‥]+|[-=─━═]{4,}")
_SHORTEST_LEADER = 4  # characters; fewer dots stand for a missing value


def without_leaders(words: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The text, and the rows of dots or dashes that lead the eye across it."""
    runs: list[list[Word]] = []
    for word in words:
        if _LEADER.fullmatch(word.text):
            last = runs[-1][-1] if runs else None
            if last and abs(last.top - word.top) < 1 and last.left <= word.left < last.right + word.bottom - word.top:
                runs[-1].append(word)
            else:
                runs.append([word])
    leaders = [word for run in runs if sum(len(dot.text) for dot in run) >= _SHORTEST_LEADER for word in run]
    known = set(map(id, leaders))
    return [word for word in words if word.text and id(word) not in known], leaders


def typed_rules(text: Sequence[Word], leaders: Sequence[Word]) -> list[Box]:
    """The rows of dashes that have a line to themselves."""
    dashes = [word for word in leaders if word.text[0] in "-=─━═_"]
    lines = {round(word.bottom) for word in text} if dashes else set()
    middles = ((word, (word.top + word.bottom) / 2) for word in dashes if round(word.bottom) not in lines)
    return [Box(word.left, middle, word.right, middle) for word, middle in middles]
