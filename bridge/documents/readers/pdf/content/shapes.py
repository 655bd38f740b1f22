"""Sorts a page's paths and images into rules, rectangles and other shapes."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ..tables.geometry import Box, Drawing, Fill
from .model import Colour, Frame, Kind, Matrix, Shape, contains, grown, height, overlap, product, transformed, width
from .objects import Drawn, bounds_of, colour_of, common, matrix_of, point_of

THICKEST_RULE = 3.0
_BROAD_PEN = 5.0
MOST_POINTS = 40_000  # on a page. The further curves of a map or a plan are known only by their bounds.
_RECTANGLE_POINTS = 5
_LEVEL = 0.6  # points by which the ends of a level stroke may differ
_SHORTEST_SIDE = 4.0  # of an outline with curves, to count as a rule
_PALE = 150  # the least of red, green and blue


class _Outline(NamedTuple):
    box: Box
    points: int
    sides: list[Box]  # its level and upright strokes
    curved: bool
    slants: bool
    is_tick: bool


def read(drawn: Sequence[Drawn], frame: Frame) -> list[Shape]:
    """In the order of painting, cut to what shows."""
    shapes: list[Shape] = []
    room, to_frame, page = MOST_POINTS, frame.matrix, grown(frame.box, 1)
    for each in drawn:
        outer = product(each.outer, to_frame)
        count = pdfium.FPDFPath_CountSegments(each.handle) if each.kind == pdfium.FPDF_PAGEOBJ_PATH else 0
        if 0 < count <= max(room, _RECTANGLE_POINTS):
            room -= count
            found = list(_of_path(each, count, product(matrix_of(each.handle), outer)))
        else:
            box, black = transformed(bounds_of(each.handle), outer), (0, 0, 0)
            kind = Kind.ROUNDED if count else Kind.RULE if _is_thin(box) else Kind.IMAGE
            found = [Shape(kind, box, each.order, None if kind is Kind.IMAGE else black, None, count)]
        visible = common(page, grown(transformed(each.clip, to_frame), 0.5)) if each.clip else page
        for shape in found:
            if contains(visible, shape.box):
                shapes.append(shape)
            elif overlap(visible, shape.box) and width(visible) > 0 < height(visible):
                box = common(visible, shape.box)
                is_bar = shape.kind is Kind.RECTANGLE and shape.fill and _is_thin(box)
                shapes.append(shape._replace(box=box, kind=Kind.RULE if is_bar else shape.kind))
    return shapes


def for_tables(shapes: Sequence[Shape]) -> Drawing:
    """A pale bar may be a rule or only a strip of shading, which what lies beside it decides."""
    bars = {
        id(shape)
        for shape in shapes
        if shape.kind is Kind.RULE and not shape.stroke and min(shape.fill or (0,)) > _PALE
    }
    return Drawing(
        [shape.box for shape in shapes if shape.kind is Kind.RULE and id(shape) not in bars],
        [
            Fill(each.box, each.fill)
            for each in shapes
            if each.fill and (each.kind is Kind.RECTANGLE or id(each) in bars)
        ],
        [shape.box for shape in shapes if shape.kind in (Kind.ROUNDED, Kind.ANGULAR)],
    )


def _of_path(path: Drawn, count: int, matrix: Matrix) -> Iterator[Shape]:
    filling, stroking, thickness = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    pdfium.FPDFPath_GetDrawMode(path.handle, filling, stroking)
    fill = colour_of(pdfium.FPDFPageObj_GetFillColor, path.handle) if filling.value else None
    stroke = colour_of(pdfium.FPDFPageObj_GetStrokeColor, path.handle) if stroking.value else None
    if not (fill or stroke):
        return
    if stroke:
        pdfium.FPDFPageObj_GetStrokeWidth(path.handle, thickness)
    pen = thickness.value * math.sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
    outlines = list(_outlines(path.handle, count, matrix))
    if fill and _is_frame(outlines):
        outlines, fill, stroke = outlines[:1], None, fill
    for outline in outlines:
        yield from _of_outline(outline, path.order, fill, stroke, pen)


def _of_outline(
    outline: _Outline, order: int, fill: Colour | None, stroke: Colour | None, pen: float
) -> Iterator[Shape]:
    box, is_square_cut = outline.box, not (outline.curved or outline.slants)
    if _is_thin(box) and (is_square_cut or max(width(box), height(box)) > 4 * THICKEST_RULE):
        if pen > THICKEST_RULE:  # a broad stroke paints a rectangle
            left, top, right, bottom = grown(box, pen / 2)
            box = (
                Box(box.left, top, box.right, bottom)
                if width(box) > height(box)
                else Box(left, box.top, right, box.bottom)
            )
            yield Shape(Kind.RECTANGLE, box, order, stroke, None, outline.points)
        else:
            yield Shape(Kind.RULE, box, order, fill, stroke, outline.points)
        return
    if stroke:
        for side in outline.sides:
            if is_square_cut or max(width(side), height(side)) >= _SHORTEST_SIDE:
                yield Shape(Kind.RULE, side, order, None, stroke)
    is_rectangle = is_square_cut and len(outline.sides) in ((3, 4) if fill else (4,))
    kind = Kind.RECTANGLE if is_rectangle else Kind.ROUNDED if outline.curved else Kind.ANGULAR
    if pen > _BROAD_PEN and not (fill or is_rectangle):  # a scribble may cover text
        box, fill = grown(box, pen / 2), stroke
    if is_rectangle or fill or not is_square_cut:
        yield Shape(kind, box, order, fill, stroke, outline.points, outline.is_tick)


def _outlines(handle: Any, count: int, matrix: Matrix) -> Iterator[_Outline]:
    a, b, c, d, e, f = matrix
    points: list[tuple[float, float, int]] = []
    for at in range(count):
        segment = pdfium.FPDFPath_GetPathSegment(handle, at)
        (x, y), kind = point_of(segment), pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO:
            if len(points) > 1:
                yield _outline(points)
            points = []
        points.append((a * x + c * y + e, b * x + d * y + f, kind))
    if len(points) > 1:
        yield _outline(points)


def _outline(points: list[tuple[float, float, int]]) -> _Outline:
    sides, curved, slants = [], False, False
    for (x, y, _), (next_x, next_y, kind) in zip(points, points[1:]):
        is_upright, is_level = abs(x - next_x) <= _LEVEL, abs(y - next_y) <= _LEVEL
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            curved = True
        elif is_upright != is_level:
            sides.append(Box(min(x, next_x), min(y, next_y), max(x, next_x), max(y, next_y)))
        elif not is_level:
            slants = True
    across, down, _ = zip(*points)
    rising = down if across[0] < across[-1] else down[::-1]
    is_tick = len(points) == 3 and rising[2] + 1 < rising[0] < rising[1] - 1
    return _Outline(Box(min(across), min(down), max(across), max(down)), len(points), sides, curved, slants, is_tick)


def _is_frame(outlines: Sequence[_Outline]) -> bool:
    """A border that is painted as an outline with a hole just inside it."""
    if len(outlines) != 2 or _is_thin(outlines[0].box) or len(outlines[0].sides) < 3:
        return False
    return all(abs(one - other) <= THICKEST_RULE for one, other in zip(outlines[0].box, outlines[1].box))


def _is_thin(box: Box) -> bool:
    return min(width(box), height(box)) <= THICKEST_RULE
