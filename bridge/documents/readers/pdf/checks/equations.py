"""Mathematics that is built up in two dimensions, and so may mean something else when it is written in one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..content.model import Kind, Piece, Rows, Shape, Word, around, height, width
from ..tables.geometry import Box

EQUATION = "it has an equation that plain text may not carry"
_WORD = re.compile(r"[^\W\d]{3}")
_OPERATORS = frozenset("=≤≥<>≈≡∝∈⊂⊆⇒≠∼∑∏∫∬∮√")
_MOST_PROSE = 0.25  # of the characters of an equation's line
_MOST_BARS = 400
_OFF_CENTRE = 3.0  # points


def has_equation(lines: Sequence[Sequence[Word]], shapes: Sequence[Shape]) -> bool:
    if any(map(_is_display, lines)):
        return True
    bars = [
        shape.box for shape in shapes if shape.kind is Kind.RULE and height(shape.box) < 1.5 < width(shape.box) < 250
    ]
    words = Rows(word for line in lines for word in line)
    return any(_is_fraction(bar, words) for bar in bars[:_MOST_BARS])


def _is_display(line: Sequence[Word]) -> bool:
    """A line that is mostly mathematics. A symbol font also gives prose its units, so it takes more of that."""
    text = "".join([word.text for word in line])
    if _OPERATORS.isdisjoint(text):
        return False
    prose = [word for word in line if word.monospaced or (_WORD.search(word.text) and not _variables(word.pieces))]
    variables = sum(_variables(word.pieces) for word in line)
    return variables >= 1 and sum(len(word.text) for word in prose) < _MOST_PROSE * len(text)


def _variables(pieces: Sequence[Piece]) -> float:
    """A letter in a mathematical font counts as one, and a Greek or a lone italic letter as a quarter."""
    count = 0.0
    for piece in pieces:
        font, letters = piece.source.font, sum(map(str.isalpha, piece.text))
        if font.mathematical:
            count += letters
        elif font.symbolic or (font.italic and letters == 1):
            count += letters / 4
    return count


def _is_fraction(bar: Box, words: Rows[Word]) -> bool:
    """Text is centred just over and under the bar and is as wide as it, and a line of text runs up to it."""
    close = words.overlapping(Box(bar.left + 1, bar.top - 6, bar.right - 1, bar.bottom + 6))
    for_bar = [word for word in close if word.left > bar.left - _OFF_CENTRE and word.right < bar.right + _OFF_CENTRE]
    over = [word.box for word in for_bar if word.baseline < bar.top]
    under = [word.box for word in for_bar if word.top > bar.top - 2]
    if not (over and under) or width(around(over + under)) < width(bar) - 4 * _OFF_CENTRE:
        return False
    if any(
        abs(side.left + side.right - bar.left - bar.right) > 4 * _OFF_CENTRE for side in (around(over), around(under))
    ):
        return False
    beside = words.overlapping(Box(bar.left - 12, bar.top - 1, bar.right + 12, bar.bottom + 1))
    return any(0.1 < (word.baseline - bar.top) / word.size < 0.45 for word in beside if word not in for_bar)
