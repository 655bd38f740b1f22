"""Files inside a PDF: attached to it, pinned to a page, or the parts of a portfolio."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ..reading import Member
from .content.pages import Pdf, open_pdf, wide_string


class Place(NamedTuple):
    page: int  # 0 for the document's own list
    position: int


def members(pdf: Pdf, pinned: list[Place]) -> list[Member]:
    attached = [Place(0, position) for position in range(pdfium.FPDFDoc_GetAttachmentCount(pdf.handle))]
    found = []
    for place in attached + pinned:
        with _attachment(pdf, place) as handle:
            if handle:
                name = wide_string(pdfium.FPDFAttachment_GetName, handle)
                found.append(Member(name, _size(handle), partial(_content, pdf.source, place)))
    return found


@contextmanager
def _attachment(pdf: Pdf, place: Place) -> Iterator[Any]:
    if not place.page:
        yield pdfium.FPDFDoc_GetAttachment(pdf.handle, place.position)
        return
    with pdf.page(place.page) as page:
        annotation = pdfium.FPDFPage_GetAnnot(page and page.handle, place.position)
        yield pdfium.FPDFAnnot_GetFileAttachment(annotation)
        pdfium.FPDFPage_CloseAnnot(annotation)


def _size(handle: Any) -> int:
    size = ctypes.c_ulong()
    pdfium.FPDFAttachment_GetFile(handle, None, 0, ctypes.byref(size))
    return size.value


def _content(source: Path, place: Place) -> bytes:
    with open_pdf(source) as pdf, _attachment(pdf, place) as handle:
        buffer = ctypes.create_string_buffer(_size(handle))
        pdfium.FPDFAttachment_GetFile(handle, buffer, len(buffer), ctypes.byref(ctypes.c_ulong()))
        return buffer.raw
