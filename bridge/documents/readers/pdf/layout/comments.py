"""Lists a page's form values, comments and links after its text."""

from __future__ import annotations

from collections.abc import Sequence

import pypdfium2_raw as pdfium

from ...markdown import markup
from ..content import pieces
from ..content.annotations import Annotation
from ..content.model import Rows, Sheet, holds_middle, transformed
from ..tables.geometry import Box
from . import inline

MARKING = {
    pdfium.FPDF_ANNOT_HIGHLIGHT: "Highlight",
    pdfium.FPDF_ANNOT_UNDERLINE: "Underline",
    pdfium.FPDF_ANNOT_SQUIGGLY: "Underline",
    pdfium.FPDF_ANNOT_STRIKEOUT: "Strike-out",
}
DRAWING = {
    pdfium.FPDF_ANNOT_LINE: "Line",
    pdfium.FPDF_ANNOT_SQUARE: "Box",
    pdfium.FPDF_ANNOT_CIRCLE: "Circle",
    pdfium.FPDF_ANNOT_POLYGON: "Shape",
    pdfium.FPDF_ANNOT_POLYLINE: "Line",
    pdfium.FPDF_ANNOT_STAMP: "Stamp",
    pdfium.FPDF_ANNOT_INK: "Handwriting",
}
_LABELS = MARKING | DRAWING | {pdfium.FPDF_ANNOT_FREETEXT: "Text box", pdfium.FPDF_ANNOT_CARET: "Insertion"}
_NO_COMMENT = (pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_FILEATTACHMENT)
_LONGEST_LINK_TEXT = 80


def markdown(annotations: Sequence[Annotation], sheet: Sheet, writer: inline.Writer) -> list[str]:
    wanted = [each for each in annotations if (each.text or each.kind in MARKING) and each.kind not in _NO_COMMENT]
    if not wanted:
        return []
    page = _Printed(sheet, writer)
    fields, comments, links = [], [], []
    for annotation in wanted:
        if page.is_covered(annotation):  # a link's address or a highlight's note often repeats the text
            continue
        if annotation.kind == pdfium.FPDF_ANNOT_LINK:
            links.append(_link(annotation, page))
        elif annotation.kind == pdfium.FPDF_ANNOT_WIDGET:
            fields.append(f"{annotation.label or annotation.name}: {annotation.text}")
        else:
            comments.append(_comment(annotation, page))
    return [_list("Form values", fields), _list("Annotations", comments), _list("Links", links)]


class _Printed:
    def __init__(self, sheet: Sheet, writer: inline.Writer) -> None:
        self._pieces, self._writer, self._matrix = Rows(sheet.pieces), writer, sheet.frame.matrix
        self.letters = "".join([piece.text for piece in sheet.pieces])

    def boxes(self, annotation: Annotation) -> list[Box]:
        return [transformed(box, self._matrix) for box in annotation.boxes]

    def is_covered(self, annotation: Annotation) -> bool:
        near = (
            piece
            for box in self.boxes(annotation)
            for piece in self._pieces.overlapping(box)
            if holds_middle(box, piece.box)
        )
        return any(piece.marks & markup.COVERED for piece in near)

    def text_in(self, box: Box) -> str:
        parts = (part for piece in self._pieces.overlapping(box) for part in piece.cut(box.left, box.right))
        inside = sorted(
            (part for part in parts if holds_middle(box, part.box)), key=lambda part: (part.source.order, part.left)
        )
        return self._writer.text([pieces.words(inside)], without=~(markup.HIDDEN | markup.COVERED))


def _list(title: str, entries: list[str]) -> str:
    lines = [f"- {markup.one_line(entry)}" for entry in dict.fromkeys(entries) if entry]
    return "\n".join([f"**{title}**", *lines]) if lines else ""


def _link(link: Annotation, page: _Printed) -> str:
    """Where it leads, unless the page prints that."""
    if link.text.removeprefix("mailto:").rpartition("://")[2].rstrip("/") in page.letters:
        return ""
    return f"[{' '.join(map(page.text_in, page.boxes(link)))[:_LONGEST_LINK_TEXT]}]({link.text})"


def _comment(comment: Annotation, page: _Printed) -> str:
    marked = " ".join(map(page.text_in, page.boxes(comment))).strip() if comment.kind in MARKING else ""
    if not (comment.text or marked):
        return ""
    by, on = f" by {comment.name}" * bool(comment.name), f' on "{marked}"' * bool(marked)
    return _LABELS.get(comment.kind, "Note") + by + on + f": {comment.text}" * bool(comment.text)
