"""Text with a line through it, whether the line is drawn on the page or added as an annotation."""

from __future__ import annotations

from collections.abc import Sequence

import pypdfium2_raw as pdfium

from ...markdown import markup
from ..content.annotations import Annotation
from ..content.model import Kind, Piece, Rows, Shape, Sheet, brightness, grown, height, transformed, width
from ..tables.geometry import Box

# As shares of the size of the type.
_LOWEST, _HIGHEST = 0.12, 0.5  # above the baseline
_OVERHANG = 1.5
_LEAST_TEXT = 0.25  # of the length of a line that runs on past the text, as through a table's whole row
_PALE = 215


def mark(sheet: Sheet, annotations: Sequence[Annotation]) -> Sheet:
    """The lines that strike something leave the sheet's shapes, so that they are not taken for a table's."""
    lines = [(shape.box, shape) for shape in sheet.shapes if _may_strike(shape)]
    added = [
        transformed(box, sheet.frame.matrix)
        for annotation in annotations
        if annotation.shows and annotation.kind in (pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_LINE)
        for box in annotation.boxes
        if annotation.kind == pdfium.FPDF_ANNOT_STRIKEOUT or abs(box.top - box.bottom) < 8
    ]
    if not (lines or added):
        return sheet
    pieces, crossing, used = Rows(sheet.pieces), dict[int, list[Box]](), set[int]()
    backgrounds = Rows(shape for shape in sheet.shapes if shape.fill and shape.kind is not Kind.RULE)
    for box, shape in [*lines, *((box, None) for box in added)]:
        level = (box.top + box.bottom) / 2
        near = pieces.overlapping(Box(box.left, level - 0.1, box.right, level + 0.1))
        if shape:
            near = [piece for piece in near if _is_crossed(piece, shape, backgrounds)]
        if near and (not shape or _follows(box, near)):
            used.add(id(shape))
            for piece in near:
                crossing.setdefault(id(piece), []).append(box)
    marked = (
        [part for piece in sheet.pieces for part in _struck(piece, crossing.get(id(piece), []))]
        if crossing
        else sheet.pieces
    )
    return sheet._replace(pieces=marked, shapes=[shape for shape in sheet.shapes if id(shape) not in used])


def _may_strike(shape: Shape) -> bool:
    colour = shape.stroke or shape.fill
    if not colour or brightness(colour) > _PALE or width(shape.box) < max(2, 2 * height(shape.box)):
        return False
    return (shape.kind is Kind.RULE and shape.points > 0) or (
        shape.kind is Kind.ANGULAR and shape.points == 2 and height(shape.box) < 10
    )


def _is_crossed(piece: Piece, line: Shape, backgrounds: Rows[Shape]) -> bool:
    """A label that interrupts a line has a patch of its own between the two."""
    level = (line.box.top + line.box.bottom) / 2
    return (
        _LOWEST < (piece.baseline - level) / piece.size < _HIGHEST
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
