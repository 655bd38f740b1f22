"""Tick boxes, radio buttons and bullets that are drawn and not typed. Each becomes a character where it is printed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from ...markdown import markup
from ..content.annotations import Annotation
from ..content.model import (
    Kind,
    Piece,
    Rows,
    Shape,
    Sheet,
    Source,
    brightness,
    contains,
    grown,
    height,
    holds_middle,
    transformed,
    width,
)
from ..content.pages import Page
from ..tables.geometry import Box

BULLET = "•"
UNCLEAR = "a box or button may or may not be ticked"
EMPTY_BOXES, TICKS = "☐□◻❏❐❑❒○◯", "xX✓✔✗✘✕✖×√●•■"
SMALLEST, LARGEST = 5.5, 22.0  # points
MOST_ON_A_PAGE = 600  # more are the points of a plot or the squares of a map
_FARTHEST_LABEL = 2.5  # sizes of the type
_INK = 50  # of 255: the least change of brightness that is a stroke
_LIGHT = 200
_PIXELS_ACROSS = 32


class _Look(Enum):
    EMPTY = "a border round nothing"
    MARKED = "something is drawn in the middle"
    SOLID = "one shade all over"
    FAINT = "a speck in the middle"
    NOTHING = "nothing shows, or it is part of a picture"


class _Candidate(NamedTuple):
    box: Box
    look: _Look
    label: Piece | None
    has_tick: bool  # what is in it has the form of a tick or a cross
    typed: list[Piece]


def mark(page: Page, sheet: Sheet, annotations: Sequence[Annotation]) -> tuple[Sheet, bool]:
    """Also says whether the state of some box is unclear."""
    fields = {
        transformed(annotation.boxes[0], sheet.frame.matrix): annotation.ticked
        for annotation in annotations
        if annotation.ticked is not None and annotation.shows
    }
    small = [shape for shape in sheet.shapes if max(width(shape.box), height(shape.box)) <= 1.5 * LARGEST]
    typed = [piece for piece in sheet.pieces if not set(EMPTY_BOXES).isdisjoint(piece.text)]
    if not (fields or small or typed):
        return sheet, False
    pieces, shapes = Rows(sheet.pieces), Rows(small)
    states = fields | dict.fromkeys(_overprinted(typed, pieces, shapes), True)
    squares = [box for box in _squares(small, shapes) if not any(holds_middle(known, box) for known in states)]
    looked = (_looked_at(page, sheet, box, pieces, shapes) for box in squares if len(squares) <= MOST_ON_A_PAGE)
    drawn, is_unclear = _states(list(filter(None, looked)), has_empty=bool(typed) or False in states.values())
    states |= drawn
    signs = {box: markup.box(ticked) for box, ticked in states.items()}
    signs |= {box: BULLET for box in _bullets(small, pieces) if not any(holds_middle(known, box) for known in states)}
    return _with_signs(sheet, signs, pieces, shapes), is_unclear


def _overprinted(typed: Sequence[Piece], pieces: Rows[Piece], shapes: Rows[Shape]) -> Iterator[Box]:
    """Typed boxes with a tick typed or drawn over them."""
    for piece in typed:
        for letter, left, right in piece.glyphs:
            if letter and letter in EMPTY_BOXES:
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
    found: list[Box] = []
    for box in sorted(filter(_is_square, outlines), key=width, reverse=True)[: 4 * MOST_ON_A_PAGE]:
        if not any(holds_middle(other, box) for other in found):
            found.append(box)
    return found


def _is_square(box: Box) -> bool:
    return SMALLEST <= height(box) <= LARGEST and 0.8 < width(box) / height(box) < 1.25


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
    if any(piece.text not in TICKS for piece in inside):
        return None
    label = _label(box, pieces, _FARTHEST_LABEL)
    if label and height(box) < 0.5 * label.size:
        return None
    if not (label or _label(box, pieces, float("inf"))):
        return None
    near = shapes.overlapping(grown(box, 1))
    if any(
        _is_square(other.box) and abs(width(other.box) - width(box)) < 1 and abs(other.box.left - box.left) > 3
        for other in near
    ):
        return None  # one of a row of cells for single letters
    look = _look(page.render_part(sheet.frame, grown(box, 3), _PIXELS_ACROSS / width(box)), box)
    strokes = [
        shape for shape in near if shape.kind is Kind.ANGULAR and shape.points <= 7 and holds_middle(box, shape.box)
    ]
    return _Candidate(box, look, label, bool(strokes or inside), inside)


def _look(pixels: Callable[[Box], bytes], box: Box) -> _Look:
    size, level = width(box), (box.top + box.bottom) / 2
    middle, whole = sorted(pixels(grown(box, -0.27 * size))), pixels(grown(box, 1))
    left, top, right, bottom = grown(box, 2)
    beside = [
        pixels(side)
        for side in (
            Box(left, top, right, top),
            Box(left, bottom, right, bottom),
            Box(left, top, left, bottom),
            Box(right, top, right, bottom),
        )
    ]
    stands_clear = sum(max(side) - min(side) < _INK / 4 and min(side) > _LIGHT * 0.8 for side in beside if side) >= 2
    if max(whole) - min(whole) < _INK / 2 or not stands_clear:
        return _Look.NOTHING
    if middle[-1] - middle[0] >= _INK:
        inked = sum(shade < middle[-1] - _INK / 2 for shade in middle) / len(middle)
        return _Look.MARKED if inked > 0.06 else _Look.FAINT
    if middle[0] >= _LIGHT:
        edges = (
            Box(box.left - 1, level, box.left + size / 4, level),
            Box(box.right - size / 4, level, box.right + 1, level),
        )
        return _Look.EMPTY if all(min(pixels(edge)) < middle[0] - _INK / 2 for edge in edges) else _Look.NOTHING
    across = pixels(
        Box(box.left + 0.1 * size, level, box.right - 0.1 * size, level)
    )  # a radio button's dot has a ring round it
    return _Look.MARKED if max(across) - middle[0] > _INK else _Look.SOLID


def _label(box: Box, pieces: Rows[Piece], reach: float) -> Piece | None:
    """The nearest text on the box's line, if it is within `reach` sizes."""
    level = (box.top + box.bottom) / 2
    row = [
        piece for piece in pieces.overlapping(Box(-1e9, level - 1, 1e9, level + 1)) if not holds_middle(box, piece.box)
    ]
    nearest = min(row, key=lambda piece: _distance(box, piece), default=None)
    return nearest if nearest and _distance(box, nearest) < reach * nearest.size else None


def _distance(box: Box, piece: Piece) -> float:
    return max(piece.left - box.right, box.left - piece.right)


def _states(found: Sequence[_Candidate], *, has_empty: bool) -> tuple[dict[Box, bool], bool]:
    """Icons and the keys of a legend are square too, so a marked square needs an empty one like it, or a tick."""
    states, is_unclear = {}, False
    empty = {width(each.box) for each in found if each.look is _Look.EMPTY}
    for each in found:
        has_twin = any(abs(other - width(each.box)) < 0.2 * other for other in empty)
        if each.look is _Look.EMPTY and (each.label or len(found) > 1):
            states[each.box] = False
        elif each.look is _Look.MARKED and (has_twin or each.has_tick):
            states[each.box] = True
        elif each.look is _Look.SOLID and has_twin and each.label:
            states[each.box], is_unclear = True, True
        elif each.look is _Look.FAINT or each.look is _Look.MARKED:
            is_unclear |= has_twin or bool(has_empty and each.label)
    return states, is_unclear


def _bullets(small: Sequence[Shape], pieces: Rows[Piece]) -> Iterator[Box]:
    for shape in small:
        box, colour = shape.box, shape.stroke or shape.fill
        if colour and brightness(colour) > _LIGHT:
            continue
        if 2 < height(box) < 9 and 0.8 < width(box) / height(box) < 1.25 and shape.kind is not Kind.ANGULAR:
            label = _label(box, pieces, 1.6)
            if (
                label
                and label.left > box.right
                and 0.2 < height(box) / label.size < 0.56
                and not pieces.overlapping(box)
            ):
                yield box


def _with_signs(sheet: Sheet, signs: dict[Box, str], pieces: Rows[Piece], shapes: Rows[Shape]) -> Sheet:
    """Each sign takes the place of what was drawn and typed for it."""
    added, gone = [], set[int]()
    for box, sign in signs.items():
        gone.update(id(shape) for shape in shapes.overlapping(grown(box, 1)) if holds_middle(grown(box, 1), shape.box))
        for piece in pieces.overlapping(box):
            rest = [
                glyph
                for glyph in piece.glyphs
                if not (box.left <= (glyph[1] + glyph[2]) / 2 <= box.right and glyph[0] in TICKS + EMPTY_BOXES)
            ]
            if (
                len(rest) < len(piece.glyphs)
                and box.top < piece.baseline - 0.3 * piece.size < box.bottom
                and id(piece) not in gone
            ):
                gone.add(id(piece))
                added += [Piece(rest, piece.baseline, piece.size, piece.source, True, piece.marks)] if rest else []
        label = _label(box, pieces, float("inf"))
        size = label.size if label else height(box)
        baseline = label.baseline if label else box.bottom - 0.2 * size
        added.append(
            Piece(
                [(sign, box.left, box.right)],
                baseline,
                size,
                Source(
                    label.source.order if label else 0,
                    tag=label.source.tag if label and _distance(box, label) < _FARTHEST_LABEL * size else -1,
                ),
            )
        )
    if not gone and not added:
        return sheet
    return sheet._replace(
        pieces=[piece for piece in sheet.pieces if id(piece) not in gone] + added,
        shapes=[shape for shape in sheet.shapes if id(shape) not in gone],
    )
