"""What lies on a page rather than in it: form fields, comments and links."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ..tables.geometry import Box
from .pages import Page, narrow_string, wide_string

_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_VALUELESS = (pdfium.FPDF_FORMFIELD_PUSHBUTTON, pdfium.FPDF_FORMFIELD_SIGNATURE)


class Annotation(NamedTuple):
    position: int  # among the page's
    kind: int  # one of PDFium's FPDF_ANNOT_*
    boxes: list[Box]  # in the file's own coordinates: each line that it marks, or else its outline
    shows: bool
    text: str = ""  # a comment's words, a link's address or a field's value
    name: str = ""  # of a comment's author, or of a field
    label: str = ""  # a field's description
    ticked: bool | None = None  # for a tick box or a radio button


def annotations_of(page: Page) -> list[Annotation]:
    found = []
    for position in range(pdfium.FPDFPage_GetAnnotCount(page.handle)):
        handle = pdfium.FPDFPage_GetAnnot(page.handle, position)
        try:
            shows = not pdfium.FPDFAnnot_GetFlags(handle) & _UNSEEN
            plain = Annotation(position, pdfium.FPDFAnnot_GetSubtype(handle), list(_boxes(handle)), shows)
            found.append(_described(page, handle, plain))
        finally:
            pdfium.FPDFPage_CloseAnnot(handle)
    return found


def _described(page: Page, handle: Any, annotation: Annotation) -> Annotation:
    if annotation.kind == pdfium.FPDF_ANNOT_LINK:
        action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(handle))
        return annotation._replace(text=narrow_string(pdfium.FPDFAction_GetURIPath, page.pdf.handle, action))
    if annotation.kind == pdfium.FPDF_ANNOT_WIDGET:
        return _field(page.pdf.form, handle, annotation)
    return annotation._replace(text=_entry(handle, b"Contents").strip(), name=_entry(handle, b"T").strip())


def _field(form: Any, handle: Any, annotation: Annotation) -> Annotation:
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, handle)
    value = wide_string(pdfium.FPDFAnnot_GetFormFieldValue, form, handle) or _entry(handle, b"V")
    ticked = None
    if kind in _BOXES:
        state = _entry(handle, b"AS") or (value if pdfium.FPDFAnnot_IsChecked(form, handle) else "")
        ticked = state not in ("", "Off")
        unticked = "not checked" if kind == pdfium.FPDF_FORMFIELD_CHECKBOX else ""
        value = unticked if not ticked else "checked" if state in ("Yes", "On") else f"checked ({state})"
    elif kind in _CHOICES:
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, handle))
        chosen = [at for at in options if pdfium.FPDFAnnot_IsOptionSelected(form, handle, at)]
        value = ", ".join(wide_string(pdfium.FPDFAnnot_GetOptionLabel, form, handle, at) for at in chosen) or value
    return annotation._replace(
        text="" if kind in _VALUELESS else value.strip(),
        name=wide_string(pdfium.FPDFAnnot_GetFormFieldName, form, handle) or _entry(handle, b"T"),
        label=wide_string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, handle),
        ticked=ticked,
    )


def _entry(handle: Any, key: bytes) -> str:
    return wide_string(pdfium.FPDFAnnot_GetStringValue, handle, key)


def _boxes(handle: Any) -> Iterator[Box]:
    count = pdfium.FPDFAnnot_CountAttachmentPoints(handle)
    for at in range(count):
        pdfium.FPDFAnnot_GetAttachmentPoints(handle, at, corners := pdfium.FS_QUADPOINTSF())
        yield _around(corners)
    if not count:
        pdfium.FPDFAnnot_GetRect(handle, edges := pdfium.FS_RECTF())
        yield _around(edges)


def _around(points: ctypes.Structure) -> Box:
    values = memoryview(bytes(points)).cast("f")
    return Box(min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2]))
