"""Writes what is drawn or filled in, and not typed, into the text where it is printed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import pypdfium2_raw as pdfium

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
    grown,
    height,
    holds_middle,
    transformed,
    width,
)
from ..content.pages import Page
from ..tables.geometry import Box
from . import boxes

BULLET, TICK, CROSS = "•", "✓", "✗"
_PALE = 200
_MOST_SMALL_SHAPES = 3000  # on a page. More are a map or a plot.
_FIELD_TYPE = 9.0  # points, for a field's value


def add(page: Page, sheet: Sheet, annotations: Sequence[Annotation]) -> tuple[Sheet, bool]:
    """Also says whether the state of some box is unclear."""
    small = [shape for shape in sheet.shapes if max(width(shape.box), height(shape.box)) <= 1.5 * boxes.LARGEST]
    fields = [
        (transformed(field.boxes[0], sheet.frame.matrix), field)
        for field in annotations
        if field.kind == pdfium.FPDF_ANNOT_WIDGET and field.shows
    ]
    pieces, shapes = Rows(sheet.pieces), Rows(small)
    known = {box: field.ticked for box, field in fields if field.ticked is not None}
    states, is_unclear = boxes.states(page, sheet, known, small, pieces)
    signs = {box: markup.box(ticked) for box, ticked in states.items()}
    for shape in small if len(small) <= _MOST_SMALL_SHAPES else ():
        if (sign := _sign(shape, pieces, shapes)) and not any(holds_middle(grown(box, 3), shape.box) for box in signs):
            signs[shape.box] = sign
    values = [(box, field.text) for box, field in fields if field.ticked is None and field.text]
    if not (signs or values):
        return sheet, is_unclear
    replaced = {
        id(shape)
        for box in signs
        for shape in shapes.overlapping(grown(box, 1))
        if holds_middle(grown(box, 1), shape.box)
    }
    text = [
        *_without_typed(sheet.pieces, list(states), pieces),
        *(_placed(sign, box, pieces) for box, sign in signs.items()),
    ]
    text += filter(None, (_filled_in(value, box, pieces) for box, value in values))
    return sheet._replace(
        pieces=text, shapes=[shape for shape in sheet.shapes if id(shape) not in replaced]
    ), is_unclear


def _sign(shape: Shape, pieces: Rows[Piece], shapes: Rows[Shape]) -> str:
    """What a small shape beside the text stands for: a bullet, or a tick or a cross with no box."""
    box, colour = shape.box, shape.stroke or shape.fill
    if not colour or brightness(colour) > _PALE or height(box) < 2 or not 0.7 < width(box) / height(box) < 1.7:
        return ""
    label = boxes.label_of(box, pieces)
    if not label or pieces.overlapping(grown(box, -0.5)):
        return ""
    share = height(box) / label.size
    if shape.kind is not Kind.ANGULAR:
        is_before = 0 < label.left - box.right < 1.6 * label.size
        return BULLET if is_before and 0.2 < share < 0.56 and width(box) < 1.25 * height(box) else ""
    near = shapes.overlapping(grown(box, 2))
    if shape.fill or not 0.4 < share < 1.6 or any(other.kind is not Kind.ANGULAR for other in near):
        return ""
    if [other.points for other in near] == [2, 2] and all(
        holds_middle(grown(box, -0.35 * height(box)), other.box) for other in near
    ):
        return CROSS
    return TICK if shape.is_tick and len(near) == 1 else ""


def _without_typed(text: Sequence[Piece], places: Sequence[Box], pieces: Rows[Piece]) -> Iterator[Piece]:
    """Without the boxes and ticks that were typed where a box now stands."""
    under: dict[int, list[Box]] = {}
    for box in places:
        for piece in pieces.overlapping(box):
            if box.top < piece.baseline - 0.3 * piece.size < box.bottom:
                under.setdefault(id(piece), []).append(box)
    for piece in text:
        parts = [piece]
        for box in under.get(id(piece), ()):
            cut = (smaller for part in parts for smaller in part.cut(box.left, box.right))
            parts = [
                part for part in cut if not (part.text in boxes.TICKS + boxes.EMPTY and holds_middle(box, part.box))
            ]
        yield from parts


def _placed(sign: str, box: Box, pieces: Rows[Piece]) -> Piece:
    """On the line of the text beside it."""
    glyphs, label = [(sign, box.left, box.right)], boxes.label_of(box, pieces)
    if not label:
        return Piece(glyphs, box.bottom - 0.2 * height(box), height(box), Source())
    tag = label.source.tag if boxes.is_beside(box, label) else -1
    return Piece(glyphs, label.baseline, label.size, Source(label.source.order, tag=tag))


def _filled_in(value: str, field: Box, pieces: Rows[Piece]) -> Piece | None:
    """None if the page prints something there already, as when a form was flattened and kept its fields."""
    if any(map(str.isalnum, "".join(piece.text for piece in pieces.overlapping(grown(field, -3))))):
        return None
    text, left = markup.one_line(value), field.left + 2
    right = max(left + 1, min(field.right - 2, left + len(text) * _FIELD_TYPE / 2))
    bottom = field.bottom if height(field) < 3 * _FIELD_TYPE else field.top + 1.5 * _FIELD_TYPE
    middle = (field.top + bottom) / 2
    return _placed(text, Box(left, middle - _FIELD_TYPE / 2, right, middle + _FIELD_TYPE / 2), pieces)
