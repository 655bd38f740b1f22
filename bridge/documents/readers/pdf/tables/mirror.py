"""A page that reads from the right is searched in a mirror, where the labels of rows stand on the left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from unicodedata import bidirectional

from .geometry import Box, Drawing, Fill, Table, TaggedTable, W, Word


class _Image:
    def __init__(self, word: Word) -> None:
        self.left, self.top, self.right, self.bottom = _flipped(word)
        self.text, self.bold, self.monospaced = word.text, word.bold, word.monospaced


def reads_from_right(words: Sequence[Word]) -> bool:
    from_right = sum(bidirectional(word.text[0]) in ("R", "AL") for word in words if not word.text.isascii())
    return from_right > 0 and 2 * from_right > sum(word.text[0].isalpha() for word in words)


def in_mirror(
    find: Callable[[Sequence[Word], Drawing, Sequence[TaggedTable[Word]]], list[Table[Word]]],
    words: Sequence[W],
    drawing: Drawing,
    tagged: Sequence[TaggedTable[W]],
) -> list[Table[W]]:
    """What `find` sees in the mirror, turned back: cells and words are from left to right, as on any other page."""
    image: dict[int, Word] = {id(word): _Image(word) for word in words}
    real = {id(image[id(word)]): word for word in words}
    tables = find(
        list(image.values()),
        Drawing(
            [_flipped(rule) for rule in drawing.rules],
            [Fill(_flipped(fill.box), fill.colour) for fill in drawing.fills],
            [_flipped(shape) for shape in drawing.shapes],
        ),
        [[[[image[id(word)] for word in cell] for cell in row] for row in table] for table in tagged],
    )

    def turned_back(line: list[Word]) -> list[W]:
        return sorted((real[id(word)] for word in line), key=lambda word: word.left)

    return [
        Table(
            _flipped(table.box),
            [[list(map(turned_back, cell)) for cell in row[::-1]] for row in table.rows],
            [real[id(word)] for word in table.words],
            table.doubt,
        )
        for table in tables
    ]


def _flipped(box: Box | Word) -> Box:
    return Box(-box.right, box.top, -box.left, box.bottom)
