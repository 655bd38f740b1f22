"""An open PDF, its pages and their pixels."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ...reading import DamagedError, LockedError
from ..tables.geometry import Box
from .model import Frame, height, transformed, width

TRUNCATED = "The PDF is truncated: its end is missing. Download or save it again."
_LONGEST_PART = 3000  # pixels

pdfium.FPDF_InitLibrary()


class Pixels(NamedTuple):
    width: int
    height: int
    data: bytes  # row by row, grey or RGB

    def within(self, box: Box) -> bytes:
        """The grey pixels of a box, which is given in pixels."""
        left, right = max(0, round(box.left)), min(self.width, max(round(box.right), round(box.left) + 1))
        rows = range(max(0, round(box.top)), min(self.height, max(round(box.bottom), round(box.top) + 1)))
        return b"".join([self.data[row * self.width + left : row * self.width + max(left, right)] for row in rows])


@contextmanager
def open_pdf(source: Path) -> Iterator[Pdf]:
    handle = pdfium.FPDF_LoadDocument(os.fsencode(source), None)
    if not handle:
        raise _refusal(source, pdfium.FPDF_GetLastError())
    pdf = Pdf(source, handle)
    try:
        if not pdf.pages:
            raise DamagedError("The PDF has no pages. Export it again.")
        yield pdf
    finally:
        if "form" in vars(pdf):
            pdfium.FPDFDOC_ExitFormFillEnvironment(pdf.form)
        pdfium.FPDF_CloseDocument(handle)


def _lacks_end(source: Path) -> bool:
    with source.open("rb") as file:
        end, ending = source.stat().st_size, b""
        while end and len(ending) < 1024:  # some programs pad a file with zeros
            start = file.seek(max(0, end - 65536))
            end, ending = start, (file.read(end - start) + ending).rstrip(b"\0")
    return ending.rfind(b"%%EOF") <= ending.rfind(b"endobj")


def _refusal(source: Path, code: int) -> Exception:
    if code == pdfium.FPDF_ERR_PASSWORD:
        return LockedError("The PDF needs a password. Save a copy without one, and convert that.")
    if code == pdfium.FPDF_ERR_SECURITY:
        return LockedError(
            "The PDF is locked by a certificate or a rights system. Save an open copy, and convert that."
        )
    if _lacks_end(source):
        return DamagedError(TRUNCATED)
    return DamagedError("The PDF is damaged: its structure cannot be read. Download or save it again.")


class Pdf:
    def __init__(self, source: Path, handle: Any) -> None:
        self.source, self.handle = source, handle
        self.pages: int = pdfium.FPDF_GetPageCount(handle)

    def is_truncated(self) -> bool:
        """PDFium opens what is left of a file without complaint, if the list of pages came first."""
        return not pdfium.FPDF_DocumentHasValidCrossReferenceTable(self.handle) and _lacks_end(self.source)

    def is_dynamic_form(self) -> bool:
        """An XFA form, whose pages hold only a notice to open it in Adobe Reader."""
        return bool(pdfium.FPDF_GetFormType(self.handle) == pdfium.FORMTYPE_XFA_FULL)

    @cached_property
    def form(self) -> Any:
        self._callbacks = pdfium.FPDF_FORMFILLINFO(version=2)  # PDFium keeps the pointer
        return pdfium.FPDFDOC_InitFormFillEnvironment(self.handle, self._callbacks)

    @contextmanager
    def page(self, number: int) -> Iterator[Page | None]:
        """None for a page that is listed but cannot be loaded."""
        handle = pdfium.FPDF_LoadPage(self.handle, number - 1)
        if not handle:
            yield None
            return
        page = Page(self, handle)
        try:
            yield page
        finally:
            pdfium.FPDF_ClosePage(handle)


class Page:
    def __init__(self, pdf: Pdf, handle: Any) -> None:
        self.pdf, self.handle = pdf, handle
        edges = pdfium.FS_RECTF()
        pdfium.FPDF_GetPageBoundingBox(handle, edges)
        box = Box(edges.left, edges.bottom, max(edges.right, edges.left + 1), max(edges.top, edges.bottom + 1))
        self.frame = Frame(box, pdfium.FPDFPage_GetRotation(handle) % 4)  # as a viewer shows it

    @contextmanager
    def without(self, objects: Sequence[Any]) -> Iterator[None]:
        for handle in objects:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        try:
            yield
        finally:
            for handle in objects:
                pdfium.FPDFPageObj_SetIsActive(handle, True)

    def render(self, longest_side: int, *, colour: bool = False) -> Pixels:
        """In colour as a viewer shows it, or in grey without its annotations."""
        whole = self.frame.box
        flags = pdfium.FPDF_ANNOT | pdfium.FPDF_REVERSE_BYTE_ORDER if colour else 0
        return self._render(self.frame, whole, longest_side / max(whole), 3 if colour else 1, flags)

    def render_part(self, frame: Frame, part: Box, scale: float) -> Callable[[Box], bytes]:
        """Returns a function that gives the grey pixels of any box in `part`. Annotations are drawn too."""
        scale = min(scale, _LONGEST_PART / max(1, width(part), height(part)))
        pixels = self._render(frame, part, scale, 1, pdfium.FPDF_ANNOT)
        return lambda box: pixels.within(transformed(box, (scale, 0, 0, scale, -scale * part.left, -scale * part.top)))

    def _render(self, frame: Frame, part: Box, scale: float, depth: int, flags: int) -> Pixels:
        across, down = max(2, round(width(part) * scale)), max(2, round(height(part) * scale))
        buffer = ctypes.create_string_buffer(across * down * depth)
        ctypes.memset(buffer, 0xFF, len(buffer))
        layout = pdfium.FPDFBitmap_BGR if depth == 3 else pdfium.FPDFBitmap_Gray
        bitmap = pdfium.FPDFBitmap_CreateEx(across, down, layout, buffer, across * depth)
        place = [round(length * scale) for length in (-part.left, -part.top, frame.box.right, frame.box.bottom)]
        pdfium.FPDF_RenderPageBitmap(bitmap, self.handle, *place, (frame.turn - self.frame.turn) % 4, flags)
        if depth == 3 and pdfium.FPDF_GetFormType(self.pdf.handle):  # only this call draws the fields of a form
            pdfium.FORM_OnAfterLoadPage(self.handle, self.pdf.form)
            pdfium.FPDF_FFLDraw(self.pdf.form, bitmap, self.handle, *place, 0, flags)
            pdfium.FORM_OnBeforeClosePage(self.handle, self.pdf.form)
        pdfium.FPDFBitmap_Destroy(bitmap)
        return Pixels(across, down, buffer.raw)


def wide_string(function: Any, *arguments: object) -> str:
    """The result of a function that is called once for its size in bytes, and again to fill a buffer with UTF-16."""
    return _filled(function, *arguments).decode("utf-16-le", "replace").rstrip("\0")


def narrow_string(function: Any, *arguments: object) -> str:
    return _filled(function, *arguments).decode("utf-8", "replace").rstrip("\0")


def _filled(function: Any, *arguments: object) -> bytes:
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, function.argtypes[-2]), len(buffer))
    return buffer.raw
