"""Text with a line through it, whether the line is drawn on the page or added as an annotation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import pypdfium2_raw as pdfium

from ...markdown import markup
from ..content.annotations import Annotation
from ..content.model import Kind, Piece, Rows, Shape, Sheet, around, brightness, grown, height, transformed, width
from ..tables.geometry import Box

# As shares of the size of the type.
_LOWEST, _HIGHEST = 0.12, 0.5  # above the baseline
_OVERHANG = 1.5
_LEAST_TEXT = 0.25  # of the length of a line that runs on past the text, as through a table's whole row
_PALE = 215
_THICKEST_BAR, _TALLEST_STROKE = 4.5, 9.0  # points. A stroke may wave, or slant as one made by hand does.


def mark(sheet: Sheet, annotations: Sequence[Annotation]) -> Sheet:
    """The lines that strike something leave the sheet's shapes, so that they are not taken for a table's."""
    pieces = Rows(sheet.pieces)
    backgrounds = Rows(shape for shape in sheet.shapes if shape.fill and shape.kind is not Kind.RULE)
    strikes = [(box, _level_with(box, pieces)) for box in _added(annotations, sheet)]
    used: set[int] = set()
    for parts in _lines(sheet.shapes):
        line = parts[0]._replace(box=around(part.box for part in parts))
        crossed = [piece for piece in _level_with(line.box, pieces) if _is_crossed(piece, line, backgrounds)]
        if crossed and _follows(line.box, crossed):
            strikes.append((line.box, crossed))
            used.update(map(id, parts))
    if not strikes:
        return sheet
    crossing: dict[int, list[Box]] = {}
    for box, crossed in strikes:
        for piece in crossed:
            crossing.setdefault(id(piece), []).append(box)
    marked = [part for piece in sheet.pieces for part in _struck(piece, crossing.get(id(piece), []))]
    return sheet._replace(pieces=marked, shapes=[shape for shape in sheet.shapes if id(shape) not in used])


def _added(annotations: Sequence[Annotation], sheet: Sheet) -> Iterator[Box]:
    for annotation in annotations:
        if annotation.shows and annotation.kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            yield from (transformed(box, sheet.frame.matrix) for box in annotation.boxes)


def _lines(shapes: Sequence[Shape]) -> Iterator[list[Shape]]:
    """Level lines, each as its dots or dashes if it has any."""
    lines: list[list[Shape]] = []
    for shape in filter(_is_flat, shapes):
        last = lines[-1][-1] if lines else None
        if (
            last
            and (last.order, last.box.top) == (shape.order, shape.box.top)
            and 0 <= shape.box.left - last.box.right < 4
        ):
            lines[-1].append(shape)
        else:
            lines.append([shape])
    return (line for line in lines if line[-1].box.right - line[0].box.left > 2 * max(1, height(line[0].box)))


def _is_flat(shape: Shape) -> bool:
    colour, thickness = shape.stroke or shape.fill, height(shape.box)
    if thickness > _TALLEST_STROKE or not shape.points or not colour or brightness(colour) > _PALE:
        return False
    return thickness <= _THICKEST_BAR or (not shape.fill and shape.kind is not Kind.RECTANGLE)


def _level_with(line: Box, pieces: Rows[Piece]) -> list[Piece]:
    level = (line.top + line.bottom) / 2
    return pieces.overlapping(Box(line.left, level - 0.1, line.right, level + 0.1))


def _is_crossed(piece: Piece, line: Shape, backgrounds: Rows[Shape]) -> bool:
    """A label that interrupts a line has a patch of its own between the two."""
    level = (line.box.top + line.box.bottom) / 2
    return (
        _LOWEST < (piece.baseline - level) / piece.size < _HIGHEST
        and height(line.box) < (0.45 if line.fill else 0.9) * piece.size
        and not piece.source.font.mathematical
        and not any(
            line.order < patch.order < piece.source.order and patch.box.top < level < patch.box.bottom
            for patch in backgrounds.overlapping(grown(piece.box, -1))
        )
    )


def _follows(line: Box, pieces: Sequence[Piece]) -> bool:
    """Whether the line begins and ends with the text, or at least runs through much of it."""
    left, right = min(piece.left for piece in pieces), max(piece.right for piece in pieces)
    margin = _OVERHANG * max(piece.size for piece in pieces)
    if left - margin < line.left and line.right < right + margin:
        return True
    return sum(piece.right - piece.left for piece in pieces) > _LEAST_TEXT * width(line) and len(pieces) > 1


def _struck(piece: Piece, lines: Sequence[Box]) -> list[Piece]:
    parts = [piece]
    for line in lines:
        parts = [smaller for part in parts for smaller in part.cut(line.left, line.right)]
        for part in parts:
            if line.left <= (part.left + part.right) / 2 <= line.right:
                part.marks |= markup.STRUCK
    return parts
