"""One walk through what a page draws, forms within forms included."""

from __future__ import annotations

import ctypes
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ..tables.geometry import Box
from . import fonts
from .model import Colour, Font, Matrix, Source, product, transformed
from .pages import Page

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)
_INKLESS_MODES = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)
_MOST_CLIP_POINTS = 40  # of a clipping path that is measured


class Text(NamedTuple):
    """A text object, in the file's own coordinates."""

    source: Source
    x: float  # of the start of its baseline
    y: float
    angle: float  # in quarter turns, anticlockwise
    size: float


class Drawn(NamedTuple):
    """Any other object."""

    handle: Any
    kind: int
    order: int
    outer: Matrix  # of the forms that it is in
    clip: Box | None


class Objects:
    def __init__(self, page: Page) -> None:
        self.texts: dict[bytes, Text] = {}  # by the object's address
        self.drawn: list[Drawn] = []
        self._fonts: dict[bytes, tuple[Font, bool]] = {}
        self._clips: dict[tuple[bytes, Matrix], Box | None] = {}
        count = pdfium.FPDFPage_CountObjects(page.handle)
        self._walk((pdfium.FPDFPage_GetObject(page.handle, at) for at in range(count)), IDENTITY, None, False, -1)

    def _walk(self, handles: Iterator[Any], outer: Matrix, outer_clip: Box | None, optional: bool, form: int) -> None:
        for handle in handles:
            kind, order = pdfium.FPDFPageObj_GetType(handle), len(self.texts) + len(self.drawn)
            clip = self._clip(handle, outer, outer_clip)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts[bytes(handle)] = self._text(handle, order, outer, clip, optional, form)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                count = pdfium.FPDFFormObj_CountObjects(handle)
                inner = (pdfium.FPDFFormObj_GetObject(handle, at) for at in range(count))
                self._walk(inner, product(matrix_of(handle), outer), clip, optional or _is_optional(handle, -1), order)
            else:
                self.drawn.append(Drawn(handle, kind, order, outer, clip))

    def _text(self, handle: Any, order: int, outer: Matrix, clip: Box | None, optional: bool, form: int) -> Text:
        font_handle = pdfium.FPDFTextObj_GetFont(handle)
        if (key := bytes(font_handle)) not in self._fonts:
            self._fonts[key] = fonts.described(font_handle), bool(pdfium.FPDFFont_GetIsEmbedded(font_handle))
        font, is_embedded = self._fonts[key]
        mode = pdfium.FPDFTextObj_GetTextRenderMode(handle)
        if not is_embedded and _keep_inkless(handle, mode):
            form = -1  # it does not show on this machine, and so says nothing of its group
        is_outline = mode == pdfium.FPDF_TEXTRENDERMODE_STROKE
        colour = colour_of(pdfium.FPDFPageObj_GetStrokeColor if is_outline else pdfium.FPDFPageObj_GetFillColor, handle)
        if mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE:
            font = font._replace(bold=True)
        a, b, c, d, x, y = matrix_of(handle) if outer is IDENTITY else product(matrix_of(handle), outer)
        pdfium.FPDFTextObj_GetFontSize(handle, _NUMBER)
        size = _NUMBER.value
        tag = pdfium.FPDFPageObj_GetMarkedContentID(handle)
        inkless, optional = colour is None or mode in _INKLESS_MODES, optional or _is_optional(handle, tag)
        source = Source(order, font, colour or (0, 0, 0), inkless, clip, optional, tag, handle, form)
        angle = math.atan2(b * size, a * size) / (math.pi / 2)
        return Text(source, x, y, angle, abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1))

    def _clip(self, handle: Any, outer: Matrix, found: Box | None) -> Box | None:
        """The box outside which nothing of the object shows."""
        clip = pdfium.FPDFPageObj_GetClipPath(handle)
        for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
            key = bytes(pdfium.FPDFClipPath_GetPathSegment(clip, path, 0)), outer  # objects share their paths
            if key not in self._clips:
                self._clips[key] = _clip_box(clip, path, outer)
            if box := self._clips[key]:
                found = common(found, box) if found else box
        return found


# PDFium writes its answers into these.
_NUMBER, _OTHER_NUMBER = ctypes.c_float(), ctypes.c_float()
_MATRIX = pdfium.FS_MATRIX()
_MATRIX_VALUES = memoryview(_MATRIX).cast("B").cast("f")
_RED, _GREEN, _BLUE, _ALPHA = (ctypes.c_uint() for _ in range(4))
_EDGES = tuple(ctypes.c_float() for _ in range(4))


def matrix_of(handle: Any) -> Matrix:
    pdfium.FPDFPageObj_GetMatrix(handle, _MATRIX)
    a, b, c, d, e, f = _MATRIX_VALUES
    return a, b, c, d, e, f


def bounds_of(handle: Any) -> Box:
    pdfium.FPDFPageObj_GetBounds(handle, *_EDGES)
    return Box(*[edge.value for edge in _EDGES])


def point_of(segment: Any) -> tuple[float, float]:
    pdfium.FPDFPathSegment_GetPoint(segment, _NUMBER, _OTHER_NUMBER)
    return _NUMBER.value, _OTHER_NUMBER.value


def colour_of(getter: Any, handle: Any) -> Colour | None:
    """As it shows on white paper, or None if it is wholly transparent."""
    if not getter(handle, _RED, _GREEN, _BLUE, _ALPHA):
        return 0, 0, 0
    red, green, blue, alpha = _RED.value, _GREEN.value, _BLUE.value, _ALPHA.value
    if alpha == 255:
        return red, green, blue
    paper = 255 - alpha
    return (paper + red * alpha // 255, paper + green * alpha // 255, paper + blue * alpha // 255) if alpha else None


def common(one: Box, other: Box) -> Box:
    """Its edges cross if the two do not overlap."""
    return Box(max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3]))


def _clip_box(clip: Any, path: int, outer: Matrix) -> Box | None:
    count = pdfium.FPDFClipPath_CountPathSegments(clip, path)
    if not 0 < count <= _MOST_CLIP_POINTS:
        return None
    across, down = zip(*(point_of(pdfium.FPDFClipPath_GetPathSegment(clip, path, at)) for at in range(count)))
    return transformed(Box(min(across), min(down), max(across), max(down)), outer)


def _is_optional(handle: Any, tag: int) -> bool:
    """Whether it is marked by more than its tag. That is how a layer's content is marked."""
    count = pdfium.FPDFPageObj_CountMarks(handle)
    if count <= (tag >= 0):
        return False
    name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
    return any(
        pdfium.FPDFPageObjMark_GetName(pdfium.FPDFPageObj_GetMark(handle, at), name, ctypes.sizeof(name), length)
        and bytes(name) == "OC\0".encode("utf-16-le")
        for at in range(count)
    )


def _keep_inkless(handle: Any, mode: int) -> bool:
    """PDFium leaves text that has no width out of a page's text, without a word.

    That is all the text in a font which neither the file nor this machine has: often Chinese or Japanese on Linux.
    An outline gives it a width, which stays when the outline is taken off again. Returns whether that was needed.
    """
    left, _, right, _ = bounds_of(handle)
    if right - left < 0.01:
        pdfium.FPDFTextObj_SetTextRenderMode(handle, pdfium.FPDF_TEXTRENDERMODE_STROKE)
        pdfium.FPDFPageObj_SetStrokeWidth(handle, 1)
        pdfium.FPDFPageObj_Transform(handle, *IDENTITY)  # which measures it again
        pdfium.FPDFTextObj_SetTextRenderMode(handle, mode)
    return right - left < 0.01
