"""Finds tick boxes and radio buttons that are drawn, and looks at their pixels to tell which are ticked."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from ..content.model import Kind, Piece, Rows, Shape, Sheet, contains, grown, height, holds_middle, width
from ..content.pages import Page
from ..tables.geometry import Box

UNCLEAR = "a box or button may or may not be ticked"
EMPTY, TICKS = "☐□◻❏❐❑❒○◯", "xX✓✔✗✘✕✖×√●•■"
SMALLEST, LARGEST = 5.5, 22.0  # points
MOST_ON_A_PAGE = 600  # more are the points of a plot or the squares of a map
_FARTHEST_LABEL = 2.5  # sizes of the type
_LEAST_CONTRAST = 14  # of 255. The buttons of a form that cannot be changed are very pale.
_FAINTEST_BOX = 34  # against its paper. A pattern behind the text is fainter.
_LIGHT = 200
_PIXELS_ACROSS = 32


class _Look(Enum):
    EMPTY = "a border round nothing"
    MARKED = "something is drawn in the middle"
    SOLID = "one shade all over"
    FAINT = "a speck in the middle"
    NOTHING = "it is no box"


class _Candidate(NamedTuple):
    box: Box
    look: _Look
    has_label: bool
    has_tick: bool  # what is in it has the form of a tick or a cross
    stands_clear: bool  # and so is no part of a picture


def states(
    page: Page, sheet: Sheet, known: dict[Box, bool], small: Sequence[Shape], pieces: Rows[Piece]
) -> tuple[dict[Box, bool], bool]:
    """Whether each box is ticked, the `known` ones included, and whether the state of any is unclear."""
    shapes = Rows(small)
    typed = [piece for piece in sheet.pieces if not (piece.text.isascii() or set(EMPTY).isdisjoint(piece.text))]
    known = known | dict.fromkeys(_overprinted(typed, pieces, shapes), True)
    squares = [box for box in _squares(small, shapes) if not any(holds_middle(other, box) for other in known)]
    looked = (_looked_at(page, sheet, box, pieces, shapes) for box in squares if len(squares) <= MOST_ON_A_PAGE)
    drawn, is_unclear = _decided(list(filter(None, looked)), has_empty=bool(typed) or False in known.values())
    return known | drawn, is_unclear


def label_of(box: Box, pieces: Rows[Piece]) -> Piece | None:
    """The nearest text on the box's line."""
    level = (box.top + box.bottom) / 2
    row = pieces.overlapping(Box(-math.inf, level - 1, math.inf, level + 1))
    return min(
        (piece for piece in row if not holds_middle(box, piece.box)),
        key=lambda piece: _distance(box, piece),
        default=None,
    )


def is_beside(box: Box, label: Piece) -> bool:
    return _distance(box, label) < _FARTHEST_LABEL * label.size


def _overprinted(typed: Sequence[Piece], pieces: Rows[Piece], shapes: Rows[Shape]) -> Iterator[Box]:
    """Typed boxes with a tick typed or drawn over them."""
    for piece in typed:
        for letter, left, right in piece.glyphs:
            if letter and letter in EMPTY:
                box = piece.box._replace(left=left, right=right)
                ticks = [other.box for other in pieces.overlapping(box) if other.text in TICKS]
                ticks += [shape.box for shape in shapes.overlapping(box) if shape.kind in (Kind.ANGULAR, Kind.ROUNDED)]
                if any(holds_middle(box, tick) for tick in ticks):
                    yield box


def _squares(small: Sequence[Shape], shapes: Rows[Shape]) -> list[Box]:
    """The outermost of those that are drawn at one place."""
    outlines = [
        shape.box
        for shape in small
        if shape.kind is not Kind.RULE and (shape.kind is not Kind.ANGULAR or shape.points > 8)
    ]
    outlines += filter(None, (_of_four_rules(shape, shapes) for shape in small if shape.kind is Kind.RULE))
    squares = sorted(filter(_is_square, outlines), key=width, reverse=True)
    found: list[Box] = []
    for box in squares if len(squares) <= 4 * MOST_ON_A_PAGE else ():
        if not any(holds_middle(other, box) for other in found):
            found.append(box)
    return found


def _is_square(box: Box) -> bool:
    return SMALLEST <= height(box) <= LARGEST and 0.8 < width(box) / height(box) < 1.5


def _of_four_rules(top: Shape, shapes: Rows[Shape]) -> Box | None:
    if width(top.box) < SMALLEST:
        return None
    reach = grown(top.box._replace(bottom=top.box.top + width(top.box)), 2.5)
    sides = [shape.box for shape in shapes.overlapping(reach) if shape.kind is Kind.RULE and contains(reach, shape.box)]
    upright = [side for side in sides if height(side) > 0.7 * width(top.box)]
    lower = [side for side in sides if width(side) > 0.7 * width(top.box) and side.top > top.box.bottom + 3]
    if not lower or len(upright) < 2:
        return None
    return Box(min(side.left for side in upright), top.box.top, max(side.right for side in upright), lower[0].bottom)


def _looked_at(page: Page, sheet: Sheet, box: Box, pieces: Rows[Piece], shapes: Rows[Shape]) -> _Candidate | None:
    inside = [piece for piece in pieces.overlapping(grown(box, -0.2 * width(box))) if not piece.marks]
    label, near = label_of(box, pieces), shapes.overlapping(grown(box, 1))
    text = [label] if label else _labels_over(box, pieces, near)
    if not text or height(box) < 0.5 * text[0].size or any(piece.text not in TICKS for piece in inside):
        return None
    alike = [other.box for other in near if _is_square(other.box) and abs(width(other.box) - width(box)) < 1]
    if any(
        abs(other.left - box.left) + abs(other.top - box.top) > 4 for other in alike
    ):  # it is a cell of a table, or one of a row for single letters
        return None
    pixels = page.render_part(sheet.frame, grown(box, 3), _PIXELS_ACROSS / width(box))
    has_tick = bool(inside) or any(
        shape.kind is Kind.ANGULAR and shape.points <= 7 and holds_middle(box, shape.box) for shape in near
    )
    return _Candidate(
        box, _look(pixels, box), bool(label and is_beside(box, label)), has_tick, _stands_clear(pixels, box)
    )


def _labels_over(box: Box, pieces: Rows[Piece], near: Sequence[Shape]) -> list[Piece]:
    """The text just above or below a box that is alone on its line, unless the box is part of a drawing."""
    if not all(contains(grown(box, 4), shape.box) for shape in near):
        return []
    column = Box(box.left, box.top - height(box), box.right, box.bottom + height(box))
    return [piece for piece in pieces.overlapping(column) if height(box) < 2 * piece.size]


def _look(pixels: Callable[[Box], bytes], box: Box) -> _Look:
    size, level = width(box), (box.top + box.bottom) / 2
    middle, whole = sorted(pixels(grown(box, -0.27 * size))), pixels(grown(box, 1))
    if not middle or max(whole) - min(whole) < _FAINTEST_BOX:
        return _Look.NOTHING
    stroke = max(_LEAST_CONTRAST, (max(whole) - min(whole)) / 5)  # the least change of brightness that is one
    if middle[-1] - middle[0] >= stroke:
        inked = sum(shade < middle[-1] - stroke / 2 for shade in middle) / len(middle)
        return _Look.MARKED if inked > 0.06 else _Look.FAINT
    sides = [pixels(Box(left, level, left + size / 4 + 1, level)) for left in (box.left - 1, box.right - size / 4)]
    if middle[0] >= _LIGHT and all(min(side, default=255) < middle[0] - stroke / 2 for side in sides):
        return _Look.EMPTY
    across = pixels(Box(box.left + 0.1 * size, level, box.right - 0.1 * size, level))
    if max(across) - middle[0] > stroke:  # a radio button's dot has a light ring round it
        return _Look.MARKED
    return _Look.SOLID if middle[0] < _LIGHT else _Look.NOTHING


def _stands_clear(pixels: Callable[[Box], bytes], box: Box) -> bool:
    out = grown(box, 2)
    sides = (
        out._replace(bottom=out.top),
        out._replace(top=out.bottom),
        out._replace(right=out.left),
        out._replace(left=out.right),
    )
    return (
        sum(max(side) - min(side) < _LEAST_CONTRAST and min(side) > 0.8 * _LIGHT for side in map(pixels, sides) if side)
        >= 2
    )


def _distance(box: Box, piece: Piece) -> float:
    return max(piece.left - box.right, box.left - piece.right)


def _decided(found: Sequence[_Candidate], *, has_empty: bool) -> tuple[dict[Box, bool], bool]:
    """Icons and the keys of a legend are square too, so a marked square needs an empty one like it, or a tick."""
    decided, is_unclear = {}, False
    empty = {width(each.box) for each in found if each.look is _Look.EMPTY and each.stands_clear}
    for each in found:
        has_twin = any(abs(other - width(each.box)) < 0.2 * other for other in empty)
        if not (has_twin or each.stands_clear):
            continue
        if each.look is _Look.EMPTY and (each.has_label or len(found) > 1):
            decided[each.box] = False
        elif each.look is _Look.MARKED and (has_twin or (each.has_tick and each.has_label)):
            decided[each.box] = True
        elif each.look is _Look.SOLID and has_twin:
            decided[each.box], is_unclear = True, True
        elif each.look in (_Look.FAINT, _Look.MARKED):
            is_unclear |= has_twin or (has_empty and each.has_label)
    return decided, is_unclear
