"""Text that is in the file but that a reader of the page cannot see.

Geometry names the suspects, and pixels decide: a suspect is unseen if the page looks the same without it.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from operator import sub

import pypdfium2_raw as pdfium

from ...markdown import markup
from ..content.annotations import Annotation
from ..content.model import (
    WHITE,
    Colour,
    Kind,
    Piece,
    Rows,
    Shape,
    Sheet,
    around,
    contains,
    grown,
    height,
    holds_middle,
    transformed,
    width,
)
from ..content.pages import Page
from ..content.sheets import Content
from ..tables.geometry import Box

BLOCK = "█"  # stands for covered text, which leaves the model here
_ALIKE = 40  # of 255 in each colour: near enough to the background to need a look
_FAINTEST = 16  # of 255 in brightness: a smaller change cannot be read
_DARK = 90
_PAPER = 235
_SCALE = 1.5  # pixels to a point
_TALLEST_BAR = 4  # lines: a pale box that is taller is part of the design, and redacts nothing
_MOST_GROUPS = 50  # on a page, that are tried
_PAINTING = (
    pdfium.FPDF_ANNOT_FREETEXT,
    pdfium.FPDF_ANNOT_LINE,
    pdfium.FPDF_ANNOT_SQUARE,
    pdfium.FPDF_ANNOT_CIRCLE,
    pdfium.FPDF_ANNOT_POLYGON,
    pdfium.FPDF_ANNOT_HIGHLIGHT,
    pdfium.FPDF_ANNOT_STAMP,
    pdfium.FPDF_ANNOT_INK,
)


def is_invisible_layer(sheet: Sheet) -> bool:
    """Whether most of the text is invisible over a picture of itself, as OCR leaves it."""
    inkless, most = [piece for piece in sheet.pieces if piece.source.inkless], len(sheet.pieces) / 2
    pictures = Rows(shape for shape in sheet.shapes if shape.kind in (Kind.IMAGE, Kind.ROUNDED))
    return len(inkless) > most and sum(bool(pictures.overlapping(piece.box)) for piece in inkless) > most


def mark_blackened(page: Page, content: Content, sheet: Sheet) -> Sheet:
    """For an OCR layer that still holds what was blacked out in the scan itself."""
    with page.without(content.text_objects):
        pixels = page.render_part(sheet.frame, sheet.frame.box, 1)
    dark = [max(pixels(_inner(piece)), default=255) < _DARK for piece in sheet.pieces]
    # The stem of a narrow letter is all dark too, so a short word counts only beside another.
    beside = [before or after for before, after in zip([False, *dark], [*dark[1:], False])]
    return sheet._replace(
        pieces=[
            _blanked(piece) if is_dark and (has_neighbour or len(piece.text) > 1) else piece
            for piece, is_dark, has_neighbour in zip(sheet.pieces, dark, beside)
        ]
    )


def mark(page: Page, content: Content, sheet: Sheet, annotations: Sequence[Annotation], *, is_ocr: bool) -> Sheet:
    """An OCR layer is unseen by design, so only what is covered in it is marked."""
    painted = [shape for shape in sheet.shapes if _paints(shape, sheet, is_ocr=is_ocr)]
    painted += [Shape(Kind.IMAGE, box, sys.maxsize) for box in _boxes_of(annotations, _PAINTING, sheet)]
    pieces = _redacted(sheet.pieces, list(_boxes_of(annotations, (pdfium.FPDF_ANNOT_REDACT,), sheet)))
    covers, paper = Rows(painted), sheet.frame.box
    windows = {clip: transformed(clip, sheet.frame.matrix) for clip in {piece.source.clip for piece in pieces} if clip}
    pale = {colour for colour in {piece.source.colour for piece in pieces} if _alike(colour, WHITE)}
    switched_off = _switched_off(page, sheet) if not is_ocr else set()
    cut: list[Piece] = []
    suspects: list[Piece] = []
    for piece in pieces:
        source, core = piece.source, _core(piece)
        window = windows[source.clip] if source.clip else paper
        near = covers.overlapping(core) if painted else []
        if not holds_middle(paper, core) or (piece.size < markup.LARGEST_TINY_POINTS and source.font.name):
            piece.marks |= markup.HIDDEN
        if source.form in switched_off:
            piece.source = source = source._replace(optional=True)
        if near or source.inkless or source.optional or source.colour in pale or not contains(window, core):
            parts, doubted = _suspected(piece, near, window, is_ocr=is_ocr)
            cut += parts
            suspects += [part for part in doubted if not part.marks]
        else:
            cut.append(piece)
    # A label on a box, such as REDACTED, would show in the place of the text under it, so the two are tried apart.
    under = {id(piece.source) for piece in suspects if _is_under_a_shape(piece, covers)}
    for is_under in True, False:
        if group := [piece for piece in suspects if (id(piece.source) in under) is is_under]:
            _confirm(page, content, sheet, group, covers, is_ocr=is_ocr)
    return sheet._replace(pieces=[_blanked(piece) if piece.marks & markup.COVERED else piece for piece in cut])


def set_apart(sheet: Sheet) -> tuple[Sheet, Sheet]:
    """Hidden text that is off the page or shares its place with other text would break the lines that show."""
    hidden = [piece for piece in sheet.pieces if piece.marks & markup.HIDDEN]
    if not hidden:
        return sheet, sheet._replace(pieces=[])
    showing = Rows(piece for piece in sheet.pieces if not piece.marks & markup.HIDDEN)
    astray = {
        piece.source.order
        for piece in hidden
        if not holds_middle(sheet.frame.box, piece.box) or showing.overlapping(grown(_core(piece), -0.1 * piece.size))
    }
    kept: list[Piece] = []
    apart: list[Piece] = []
    for piece in sheet.pieces:
        if not piece.marks & markup.HIDDEN or piece.source.order not in astray:
            kept.append(piece)
        elif kept and kept[-1].source is piece.source:  # the end of a cell's text, which its border cuts off
            last, edge = kept[-1], kept[-1].right
            glyphs = [(" " * piece.spaced + piece.text, edge, edge)]
            kept.append(Piece(glyphs, last.baseline, last.size, last.source, spaced=False, marks=piece.marks))
        else:
            apart.append(piece)
    return sheet._replace(pieces=kept), sheet._replace(pieces=apart)


def _switched_off(page: Page, sheet: Sheet) -> set[int]:
    """PDFium does not say which groups are in a layer that is off, so a word of each is tried."""
    tried = {piece.source.form: piece for piece in sheet.pieces if piece.source.form >= 0 and piece.text.isalnum()}
    found = set()
    for form, piece in list(tried.items())[:_MOST_GROUPS]:
        with page.without([piece.source.handle]):
            without_it = page.render_part(sheet.frame, piece.box, _SCALE)(piece.box)
        if without_it == page.render_part(sheet.frame, piece.box, _SCALE)(piece.box):
            found.add(form)
    return found


def _paints(shape: Shape, sheet: Sheet, *, is_ocr: bool) -> bool:
    if shape.kind is Kind.IMAGE:
        return not is_ocr or height(shape.box) < height(sheet.frame.box) / 4
    return shape.kind is not Kind.RULE and bool(shape.fill)


def _boxes_of(annotations: Sequence[Annotation], kinds: tuple[int, ...], sheet: Sheet) -> Iterator[Box]:
    for annotation in annotations:
        if annotation.kind in kinds and annotation.shows:
            yield from (transformed(box, sheet.frame.matrix) for box in annotation.boxes)


def _redacted(pieces: list[Piece], boxes: Sequence[Box]) -> list[Piece]:
    """A redaction that was marked and never applied says as plainly as a black box what is not to be read."""
    for box in boxes:
        pieces = [part for piece in pieces for part in piece.cut(box.left, box.right)]
        for piece in pieces:
            piece.marks |= markup.COVERED * holds_middle(box, _core(piece))
    return pieces


def _suspected(piece: Piece, near: list[Shape], window: Box, *, is_ocr: bool) -> tuple[list[Piece], list[Piece]]:
    """The piece, cut at the edges of what may hide it, and those of the parts that may be hidden."""
    source, middle = piece.source, piece.baseline - 0.3 * piece.size
    if source.inkless and any(
        shape.kind is Kind.ROUNDED and contains(grown(piece.box, 2), shape.box) for shape in near
    ):
        # Its letters are drawn as outlines, and it is there to be searched. Only a box over it can hide them.
        source = source._replace(inkless=False)
        near = [shape for shape in near if not contains(grown(piece.box, 2), shape.box) and shape.order > source.order]
    near = [shape for shape in near if shape.box.top <= middle <= shape.box.bottom]
    hiding = [shape.box for shape in near if shape.order > source.order or source.inkless or _blends(piece, shape)]
    parts = [piece]
    for box in window, *hiding:
        if piece.left < box.left or box.right < piece.right:
            parts = [smaller for part in parts for smaller in part.cut(box.left, box.right)]
    is_on_paper = not any(shape.kind is Kind.RECTANGLE and holds_middle(shape.box, piece.box) for shape in near)
    if not is_ocr and (source.inkless or source.optional or (is_on_paper and _alike(source.colour, WHITE))):
        return parts, parts
    return parts, [
        part
        for part in parts
        if not holds_middle(window, _core(part)) or any(holds_middle(box, _core(part)) for box in hiding)
    ]


def _is_under_a_shape(piece: Piece, covers: Rows[Shape]) -> bool:
    return any(shape.order > piece.source.order for shape in covers.overlapping(_core(piece)))


def _blends(piece: Piece, behind: Shape) -> bool:
    return _alike(piece.source.colour, behind.fill) if behind.fill else height(behind.box) < _TALLEST_BAR * piece.size


def _confirm(
    page: Page, content: Content, sheet: Sheet, suspects: list[Piece], covers: Rows[Shape], *, is_ocr: bool
) -> None:
    region = grown(around(piece.box for piece in suspects), 1)
    kept = {id(piece.source.handle) for piece in suspects} | set(map(id, content.repeats))
    with page.without([handle for handle in content.text_objects if id(handle) not in kept]):
        with_them = page.render_part(sheet.frame, region, _SCALE)
    with page.without(content.text_objects):
        without_them = page.render_part(sheet.frame, region, _SCALE)
    for piece in suspects:
        before, after = with_them(_inner(piece)), without_them(_inner(piece))
        if not after or (before != after and max(map(abs, map(sub, before, after))) > _FAINTEST):
            continue
        if _is_redacted(piece, sorted(after), covers.overlapping(_core(piece)), is_ocr=is_ocr):
            piece.marks |= markup.COVERED
        elif not is_ocr:
            piece.marks |= markup.HIDDEN


def _is_redacted(piece: Piece, shades: Sequence[int], near: Sequence[Shape], *, is_ocr: bool) -> bool:
    """For unseen text: whether it is under something dark or a coloured bar, or lost in a dark box behind it."""
    shade = shades[len(shades) // 2]
    if is_ocr and shades[len(shades) * 9 // 10] >= shade + _FAINTEST:  # the scan's own letters show there
        return False
    for shape in near:
        is_over, is_bar = shape.order > piece.source.order, height(shape.box) < _TALLEST_BAR * piece.size
        if (shade < _DARK and (is_over or is_bar or is_ocr or _blends(piece, shape))) or (
            shade < _PAPER and is_over and is_bar
        ):
            return True
    return False


def _blanked(piece: Piece) -> Piece:
    glyph = BLOCK, piece.left, piece.right
    return Piece([glyph], piece.baseline, piece.size, piece.source, piece.spaced, markup.COVERED)


def _core(piece: Piece) -> Box:
    """The band that small letters fill."""
    return Box(piece.left, piece.baseline - 0.55 * piece.size, piece.right, piece.baseline - 0.05 * piece.size)


def _inner(piece: Piece) -> Box:
    """Where its ink is sure to be, without its ends: a glyph at the edge of a box may peep out."""
    box = _core(piece) if any(map(str.isalnum, piece.text)) else piece.box
    inset = min(0.15 * piece.size, width(box) / 3)
    return box._replace(left=box.left + inset, right=box.right - inset)


def _alike(one: Colour, other: Colour) -> bool:
    return abs(one[0] - other[0]) <= _ALIKE and abs(one[1] - other[1]) <= _ALIKE and abs(one[2] - other[2]) <= _ALIKE
