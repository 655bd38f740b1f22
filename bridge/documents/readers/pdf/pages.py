"""An open PDF and its pages, as PDFium sees them: their plain text, what is drawn on them, and their pixels."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..reading import DamagedError, LockedError
from .library import pdfium

PASSWORD_ERROR, SECURITY_ERROR = 4, 5
TEXT, PATH, IMAGE, SHADING, FORM = range(1, 6)
STROKED, INVISIBLE = 1, 3
XFA_FULL = 2
SAMPLES = 40
TRUNCATED = "The PDF is truncated: its end is missing. Download or save it again."

Box = tuple[float, float, float, float]  # left, bottom, right, top


class Drawing(NamedTuple):
    """What a page is made of."""

    texts: list[int]  # handles of its text objects
    image_share: float  # of the page's area
    segments: int  # of its paths, rules and boxes aside
    shapes: int  # everything that is not text


class Pixels(NamedTuple):
    width: int
    height: int
    data: bytes  # row by row, grey or RGB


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
    if code == PASSWORD_ERROR:
        return LockedError("The PDF needs a password. Save a copy without one, and convert that.")
    if code == SECURITY_ERROR:
        return LockedError(
            "The PDF is locked by a certificate or a rights system. Save an open copy, and convert that."
        )
    if _lacks_end(source):
        return DamagedError(TRUNCATED)
    return DamagedError("The PDF is damaged: its structure cannot be read. Download or save it again.")


class Pdf:
    def __init__(self, source: Path, handle: int) -> None:
        self.source, self.handle = source, handle
        self.pages: int = pdfium.FPDF_GetPageCount(handle)

    def is_truncated(self) -> bool:
        """PDFium opens what is left of a file without complaint, if the list of pages came first."""
        return not pdfium.FPDF_DocumentHasValidCrossReferenceTable(self.handle) and _lacks_end(self.source)

    def is_dynamic_form(self) -> bool:
        """An XFA form, whose pages hold only a notice to open it in Adobe Reader."""
        return bool(pdfium.FPDF_GetFormType(self.handle) == XFA_FULL)

    @cached_property
    def form(self) -> int | None:
        # FPDF_FORMFILLINFO: version 2, no callbacks. PDFium keeps the pointer.
        self._callbacks = (ctypes.c_int * 256)(2)
        handle: int | None = pdfium.FPDFDOC_InitFormFillEnvironment(self.handle, self._callbacks)
        return handle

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
            if "_characters" in vars(page):
                pdfium.FPDFText_ClosePage(page._characters)
            pdfium.FPDF_ClosePage(handle)


class Page:
    def __init__(self, pdf: Pdf, handle: int) -> None:
        self.pdf, self.handle = pdf, handle
        self.width: float = max(1.0, pdfium.FPDF_GetPageWidthF(handle))
        self.height: float = max(1.0, pdfium.FPDF_GetPageHeightF(handle))

    @cached_property
    def _characters(self) -> int:
        _keep_inkless(self.drawing.texts)
        return int(pdfium.FPDFText_LoadPage(self.handle))

    @cached_property
    def text(self) -> str:
        """In the order of drawing. U+FFFE stands for a hyphen that ends a line, and for that line's end."""
        count = pdfium.FPDFText_CountChars(self._characters)
        buffer = ctypes.create_string_buffer(4 * max(0, count) + 2)
        written = pdfium.FPDFText_GetText(self._characters, 0, count, buffer)
        return buffer.raw[: 2 * max(0, written - 1)].decode("utf-16-le", "replace").replace("\r\n", "\n")

    def text_in(self, box: Box) -> str:
        left, bottom, right, top = box
        buffer = ctypes.create_string_buffer(8192)
        written = pdfium.FPDFText_GetBoundedText(self._characters, left, top, right, bottom, buffer, len(buffer) // 2)
        return " ".join(buffer.raw[: 2 * written].decode("utf-16-le", "replace").rstrip("\0").split())

    def letters(self) -> Iterator[tuple[str, Box]]:
        box = (ctypes.c_float * 4)()
        for at in range(pdfium.FPDFText_CountChars(self._characters)):
            letter = chr(min(pdfium.FPDFText_GetUnicode(self._characters, at), 0xFFFF))
            if not letter.isspace() and pdfium.FPDFText_GetLooseCharBox(self._characters, at, box):
                yield letter, (box[0], box[3], box[2], box[1])

    def unmapped_share(self) -> float:
        """Of the glyphs whose font does not say which character they are, so that the text has a guess."""
        sample = _spread(pdfium.FPDFText_CountChars(self._characters))
        return sum(pdfium.FPDFText_HasUnicodeMapError(self._characters, at) == 1 for at in sample) / (len(sample) or 1)

    def invisible_share(self) -> float:
        sample = _spread(pdfium.FPDFText_CountChars(self._characters))
        runs = [run for at in sample if (run := pdfium.FPDFText_GetTextObject(self._characters, at))]
        return sum(pdfium.FPDFTextObj_GetTextRenderMode(run) == INVISIBLE for run in runs) / (len(runs) or 1)

    @cached_property
    def drawing(self) -> Drawing:
        texts: list[int] = []
        area, segments, shapes = 0.0, 0, 0
        groups = [(_children(self.handle, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject), 1.0)]
        for members, scale in groups:
            for member, kind in zip(members, map(pdfium.FPDFPageObj_GetType, members)):
                if kind == TEXT:
                    texts.append(member)
                elif kind == FORM:
                    inner = _children(member, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject)
                    groups.append((inner, scale * _area_scale(member)))
                else:
                    shapes += 1
                    if kind == IMAGE:
                        area += scale * _area_scale(member)
                    elif kind == PATH and (count := pdfium.FPDFPath_CountSegments(member)) > 5:
                        segments += count
        return Drawing(texts, min(1.0, area / (self.width * self.height)), segments, shapes)

    @contextmanager
    def without_text(self) -> Iterator[None]:
        for handle in self.drawing.texts:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        try:
            yield
        finally:
            for handle in self.drawing.texts:
                pdfium.FPDFPageObj_SetIsActive(handle, True)

    def render(self, longest_side: int, *, colour: bool = False) -> Pixels:
        """In colour as a viewer shows it, or in grey without its annotations."""
        scale = longest_side / max(self.width, self.height)
        width, height = max(2, round(self.width * scale)), max(2, round(self.height * scale))
        with_annotations, as_rgb = 0x01, 0x10
        depth, layout, flags = (3, 2, with_annotations | as_rgb) if colour else (1, 1, 0)
        buffer = ctypes.create_string_buffer(width * height * depth)
        ctypes.memset(buffer, 0xFF, len(buffer))
        bitmap = pdfium.FPDFBitmap_CreateEx(width, height, layout, buffer, width * depth)
        pdfium.FPDF_RenderPageBitmap(bitmap, self.handle, 0, 0, width, height, 0, flags)
        pdfium.FPDFBitmap_Destroy(bitmap)
        return Pixels(width, height, buffer.raw)


def _keep_inkless(texts: list[int]) -> None:
    """PDFium leaves text that has no width out of a page's text, without a word.

    That is all the text in a font which neither the file nor this machine has: often Chinese or Japanese on Linux.
    An outline gives it a width, which stays when the outline is taken off again.
    """
    edges = [ctypes.c_float() for _ in range(4)]
    left, _, right, _ = edges
    to_left, to_bottom, to_right, to_top = map(ctypes.addressof, edges)
    for text in texts:
        pdfium.FPDFPageObj_GetBounds(text, to_left, to_bottom, to_right, to_top)
        if right.value - left.value < 0.01 and not pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text)):
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
            pdfium.FPDFTextObj_SetTextRenderMode(text, STROKED)
            pdfium.FPDFPageObj_SetStrokeWidth(text, 1)
            pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # which measures it again
            pdfium.FPDFTextObj_SetTextRenderMode(text, mode)


def _spread(count: int) -> range:
    return range(0, count, count // SAMPLES + 1) if count > 0 else range(0)


def _children(parent: int, count: Callable[[int], int], child: Callable[[int, int], int]) -> list[int]:
    return [child(parent, index) for index in range(count(parent))]


def _area_scale(handle: int) -> float:
    """How much an object's matrix magnifies areas. An image is a unit square, so this is its area."""
    matrix = (ctypes.c_float * 6)()
    pdfium.FPDFPageObj_GetMatrix(handle, matrix)
    return float(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
