"""What the table finder is given and what it returns.

Lengths are in points, from the top left corner of the page, once that is turned so that its text is upright.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Word(Protocol):
    """Text without a space. Its box is as high as the size of its font, whichever letters it has."""

    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...
    @property
    def text(self) -> str: ...
    @property
    def bold(self) -> bool: ...
    @property
    def monospaced(self) -> bool: ...


W = TypeVar("W", bound=Word)


class Fill(NamedTuple):
    """A filled rectangle that is too thick or too pale to be surely a rule."""

    box: Box
    colour: tuple[int, int, int]


class Drawing(NamedTuple):
    """What is drawn on a page besides its text."""

    rules: Sequence[Box] = ()  # level or upright strokes, each side of a stroked rectangle, and thin dark bars
    fills: Sequence[Fill] = ()  # in the order in which they are painted
    shapes: Sequence[Box] = ()  # the bounds of paths with curves or slanted strokes, which tell a chart from a table


# A table of the PDF's structure tree: its rows, their cells, and the words of each. Blank cells may be missing.
TaggedTable = Sequence[Sequence[Sequence[W]]]


class Table(Generic[W]):
    """Rows of equal length, of which the first is the header.

    A cell is its printed lines from the top down, and a line is the caller's own words from left to right. A blank cell
    has no lines. A cell that spans rows or columns stands in each place where it is to be written.
    """

    def __init__(self, box: Box, rows: list[list[list[list[W]]]], words: list[W], doubt: str = "") -> None:
        self.box, self.rows = box, rows
        self.words = words  # each word of the cells once, and the dot leaders between them, which are not to be written
        self.doubt = doubt  # why the cells may be wrong, or nothing if the table is sure
