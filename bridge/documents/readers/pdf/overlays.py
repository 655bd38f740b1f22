"""What lies on a page rather than in it: form values, comments and links. No text extractor returns these."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import NamedTuple

from .library import filled, pdfium, wide_string
from .pages import Box, Page

LINK, POPUP, FILE, WIDGET = 2, 16, 17, 20
MARKED_TEXT = {9: "Highlight", 10: "Underline", 11: "Underline", 12: "Strike-out", 28: "Marked for redaction"}
DRAWN = {4: "Line", 5: "Box", 6: "Circle", 7: "Shape", 8: "Line", 13: "Stamp", 15: "Handwriting"}
WRITTEN = {1: "Note", 3: "Text box", 14: "Insertion"}
BUTTON, CHECKBOX, RADIO, COMBO, LIST, SIGNATURE = 1, 2, 3, 4, 5, 7


class Overlays(NamedTuple):
    markdown: str = ""
    drawn_on: bool = False
    files: tuple[int, ...] = ()  # the indices of those that hold a file


def read(page: Page) -> Overlays:
    fields, comments, links, files, drawn_on = [], [], [], [], False
    for index, annotation in enumerate(_annotations(page)):
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind == LINK:
            links.append(_address(page, annotation))
        elif kind == WIDGET:
            fields.append(_field(page, annotation))
        elif kind == FILE:
            files.append(index)
        elif kind != POPUP:
            comments.append(_comment(page, annotation, kind))
            drawn_on |= kind in DRAWN
    lists = (_list("Form values", fields), _list("Annotations", comments), _list("Links", links))
    return Overlays("\n\n".join(filter(None, lists)), drawn_on, tuple(files))


def _annotations(page: Page) -> Iterator[int]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.handle)):
        annotation = pdfium.FPDFPage_GetAnnot(page.handle, index)
        try:
            yield annotation
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)


def _list(title: str, entries: list[str]) -> str:
    lines = [f"- {' '.join(entry.split())}" for entry in dict.fromkeys(entries) if entry]
    return "\n".join([f"**{title}**", *lines]) if lines else ""


def _address(page: Page, annotation: int) -> str:
    """Where a link leads, unless the page prints that."""
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
    if not action:
        return ""
    address = filled(pdfium.FPDFAction_GetURIPath, page.pdf.handle, action).decode("utf-8", "replace").rstrip("\0")
    if address.removeprefix("mailto:").rpartition("://")[2].rstrip("/") in page.text.replace("\n", ""):
        return ""
    return f"[{page.text_in(_box(annotation))[:80]}]({address})"


def _field(page: Page, annotation: int) -> str:
    form = page.pdf.form
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    name = wide_string(pdfium.FPDFAnnot_GetFormFieldName, form, annotation) or _entry(annotation, b"T")
    if not (value := _value(form, annotation, kind)):
        return ""
    if label := wide_string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, annotation):
        return f"{label}: {value}"
    # A field's own name is often a code such as f1_07, so what is printed beside it helps to place it.
    beside = _printed_beside(page, _box(annotation), to_the_right=kind in (CHECKBOX, RADIO))
    return f"{name}: {value}" if beside.strip(" :") in name else f'{name} (beside "{beside}"): {value}'


def _printed_beside(page: Page, box: Box, *, to_the_right: bool) -> str:
    """The nearest few words on the same line, or else above."""
    left, bottom, right, top = box
    if to_the_right:
        words = page.text_in((right, bottom, page.width, top)).split()[:5]
    else:
        words = page.text_in((0, bottom, left, top)).replace(" .", "").split()[-5:]
    return " ".join(words or page.text_in((left, top, right, top + 12)).split()[:5])


def _value(form: int | None, annotation: int, kind: int) -> str:
    if kind in (BUTTON, SIGNATURE):
        return ""
    value = wide_string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation) or _entry(annotation, b"V")
    if kind in (CHECKBOX, RADIO):
        state = _entry(annotation, b"AS") or value
        if state in ("", "Off"):
            return "not checked" if kind == CHECKBOX else ""
        return "checked" if state in ("Yes", "On") else f"checked ({state})"
    if kind in (COMBO, LIST):
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, at)]
        return ", ".join(wide_string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, at) for at in chosen) or value
    return value.strip()


def _comment(page: Page, annotation: int, kind: int) -> str:
    said, author = _entry(annotation, b"Contents").strip(), _entry(annotation, b"T").strip()
    marked = " ".join(map(page.text_in, _marked_boxes(annotation))).strip() if kind in MARKED_TEXT else ""
    if not (said or marked):
        return ""
    label = (MARKED_TEXT | DRAWN | WRITTEN).get(kind, "Note")
    return label + (f" by {author}" if author else "") + (f' on "{marked}"' if marked else "") + (said and f": {said}")


def _entry(annotation: int, key: bytes) -> str:
    return wide_string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _box(annotation: int) -> Box:
    corners = (ctypes.c_float * 4)()
    pdfium.FPDFAnnot_GetRect(annotation, corners)
    return _around(corners[:])


def _marked_boxes(annotation: int) -> Iterator[Box]:
    corners = (ctypes.c_float * 8)()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        left, bottom, right, top = _around(corners[:])
        margin = (top - bottom) / 4  # a mark overlaps the lines above and below
        yield left + 1, bottom + margin, right - 1, top - margin


def _around(points: list[float]) -> Box:
    return min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])
