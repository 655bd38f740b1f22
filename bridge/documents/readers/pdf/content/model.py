"""A page as text and shapes with places. Lengths are in points, from the top left corner, with the text upright."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from enum import Enum
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from ..tables.geometry import Box

ASCENT, DESCENT = 0.8, 0.2  # of a font's size. What fonts say of themselves is too often wrong.
UNKNOWN = "\ufffd"

Colour = tuple[int, int, int]
Matrix = tuple[float, float, float, float, float, float]
Glyph = tuple[str, float, float]  # what it reads as, its left edge and its right
WHITE: Colour = (255, 255, 255)


class Font(NamedTuple):
    name: str = ""
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    mathematical: bool = False
    symbolic: bool = False  # its codes stand for symbols and not for letters


class Source(NamedTuple):
    """The text object that drew some glyphs."""

    order: int = 0  # of painting, among all the page's objects
    font: Font = Font()
    colour: Colour = (0, 0, 0)
    inkless: bool = False  # neither filled nor stroked, or wholly transparent
    clip: Box | None = None  # in the file's own coordinates
    optional: bool = False  # in a layer, which may be switched off
    tag: int = -1  # its number in the structure tree
    handle: Any = None
    form: int = -1  # tells apart the groups of objects, which may be switched off as a whole


class Piece:
    """Glyphs in a row with no space among them, from one source and with the same marks."""

    __slots__ = (
        "after_drawn_space",
        "baseline",
        "glyphs",
        "left",
        "marks",
        "right",
        "size",
        "source",
        "spaced",
        "text",
    )

    def __init__(
        self, glyphs: list[Glyph], baseline: float, size: float, source: Source, spaced: bool = True, marks: int = 0
    ) -> None:
        self.glyphs, self.baseline, self.size, self.source = glyphs, baseline, size, source
        self.spaced = spaced  # a space comes before it
        self.after_drawn_space = False  # and is in the file, and not only supposed from the gap
        self.marks = marks  # those of `markup`
        self.text = "".join([glyph[0] for glyph in glyphs])  # as seen from the left, whichever way it is read
        self.left, self.right = glyphs[0][1], glyphs[-1][2]

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - ASCENT * self.size, self.right, self.baseline + DESCENT * self.size)

    def cut(self, left: float, right: float) -> list[Piece]:
        """In up to three, so that each is wholly between `left` and `right` or wholly outside."""
        parts: list[list[Glyph]] = [[], [], []]
        for glyph in self.glyphs:
            middle = (glyph[1] + glyph[2]) / 2
            parts[(middle >= left) + (middle > right)].append(glyph)
        return [
            Piece(glyphs, self.baseline, self.size, self.source, self.spaced and not at, self.marks)
            for at, glyphs in enumerate(filter(None, parts))
        ]


class Word:
    """Pieces that touch. Its size and baseline are those of the largest."""

    __slots__ = ("baseline", "bold", "bottom", "left", "monospaced", "order", "pieces", "right", "size", "text", "top")

    def __init__(self, pieces: list[Piece]) -> None:
        main = pieces[0]
        self.pieces, self.text, self.left, self.right = pieces, main.text, main.left, main.right
        if len(pieces) > 1:
            self.text, self.right = "".join([piece.text for piece in pieces]), max([piece.right for piece in pieces])
            main = max(pieces, key=lambda piece: (round(piece.size), len(piece.text)))
        self.baseline, self.size, self.order = main.baseline, main.size, main.source.order
        self.top, self.bottom = main.baseline - ASCENT * main.size, main.baseline + DESCENT * main.size
        self.bold, self.monospaced = main.source.font.bold, main.source.font.monospaced

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)


class Kind(Enum):
    RULE = "a level or upright stroke, or a thin bar"
    RECTANGLE = "a rectangle"
    ROUNDED = "an outline with curves"
    ANGULAR = "straight strokes, of which some slant or turn"
    IMAGE = "an image or a gradient"


class Shape(NamedTuple):
    kind: Kind
    box: Box
    order: int
    fill: Colour | None = None  # as it shows on white
    stroke: Colour | None = None
    points: int = 0  # of its outline; none for a rule that is one side of something larger
    is_tick: bool = False  # a short stroke down and a longer one up


class Frame(NamedTuple):
    """A way to hold the page."""

    page: Box  # in the file's own coordinates, where `top` is the lesser y
    turn: int = 0  # clockwise quarter turns

    @property
    def matrix(self) -> Matrix:
        """From the file's coordinates."""
        left, low, right, high = self.page
        return (
            (1, 0, 0, -1, -left, high),
            (0, 1, 1, 0, -low, -left),
            (-1, 0, 0, 1, right, -low),
            (0, -1, -1, 0, high, right),
        )[self.turn]

    @property
    def box(self) -> Box:
        return transformed(self.page, self.matrix)

    def taken_from(self, other: Frame, box: Box) -> Box:
        a, b, c, d, e, f = other.matrix  # each is a reflection, and so undoes itself
        return transformed(transformed(box, (a, b, c, d, -e * a - f * c, -e * b - f * d)), self.matrix)


class Sheet(NamedTuple):
    """The text of a page that runs one way, with all that is drawn on the page."""

    frame: Frame
    pieces: list[Piece]  # in the order of drawing
    shapes: list[Shape]
    slanted: bool = False  # then the pieces' places say only where they are, and not how they line up


T = TypeVar("T", Piece, Word, Shape)


def transformed(box: Box, matrix: Matrix) -> Box:
    a, b, c, d, e, f = matrix
    left, top, right, bottom = box
    across = (a * left + c * top, a * right + c * top, a * left + c * bottom, a * right + c * bottom)
    down = (b * left + d * top, b * right + d * top, b * left + d * bottom, b * right + d * bottom)
    return Box(min(across) + e, min(down) + f, max(across) + e, max(down) + f)


def product(first: Matrix, then: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def grown(box: Box, margin: float) -> Box:
    return Box(box.left - margin, box.top - margin, box.right + margin, box.bottom + margin)


def overlap(one: Box, other: Box) -> bool:
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom


def contains(outer: Box, inner: Box) -> bool:
    return (
        outer.left <= inner.left
        and inner.right <= outer.right
        and outer.top <= inner.top <= inner.bottom <= outer.bottom
    )


def holds_middle(outer: Box, inner: Box) -> bool:
    across, down = (inner.left + inner.right) / 2, (inner.top + inner.bottom) / 2
    return outer.left <= across <= outer.right and outer.top <= down <= outer.bottom


def width(box: Box) -> float:
    return box.right - box.left


def height(box: Box) -> float:
    return box.bottom - box.top


class Rows(Generic[T]):
    """Things by their height on the page, so that finding those near a box does not mean trying all."""

    TALLEST = 24.0  # points. The few things that are taller are all tried.

    def __init__(self, things: Iterable[T]) -> None:
        self._things: Iterable[T] = things

    @cached_property
    def _sorted(self) -> tuple[list[float], list[tuple[Box, T]], list[tuple[Box, T]]]:
        boxed = sorted([(thing.box, thing) for thing in self._things], key=lambda pair: pair[0][1])
        short = [pair for pair in boxed if pair[0][3] - pair[0][1] <= self.TALLEST]
        tall = [pair for pair in boxed if pair[0][3] - pair[0][1] > self.TALLEST] if len(short) < len(boxed) else []
        return [box[1] for box, _ in short], short, tall

    def overlapping(self, box: Box) -> list[T]:
        left, top, right, bottom = box
        tops, short, tall = self._sorted
        near = short[bisect_left(tops, top - self.TALLEST) : bisect_left(tops, bottom)] + tall
        return [thing for at, thing in near if top < at[3] and at[0] < right and left < at[2] and at[1] < bottom]


def brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
