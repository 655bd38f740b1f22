"""Finds the black rectangles that float over Word's text and Excel's cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer
from ..css import points
from ..markdown import colours
from ..markdown.black_boxes import BlackBox
from ..workbooks.addresses import LAST_COLUMN
from ..workbooks.black_boxes import CHARACTER_WIDTH, Edge, Grid
from ..workbooks.sheets import Sheet
from . import themes
from .drawings import UNITS_PER_POINT, Part

RECTANGLES = ("rect", "roundRect")
_USUAL_PALETTE = dict.fromkeys(("dk1", "tx1"), colours.BLACK)


def in_paragraph(paragraph: Element) -> Iterator[BlackBox]:
    """Those in front of the text. Word ties a shape to the paragraph beside its top, wherever it is measured from."""
    for anchor in paragraph.iter("anchor"):
        is_in_front = anchor.find("wrapNone") is not None and anchor.get("behindDoc") not in ("1", "true")
        if is_in_front and _is_black(anchor.find("graphic/graphicData/wsp"), _USUAL_PALETTE):
            is_tied = attribute(anchor.find("positionV"), "relativeFrom") in ("paragraph", "line")
            top = _length(anchor, "positionV/posOffset") if is_tied else None
            width, height = (integer(anchor.find("extent"), side) / UNITS_PER_POINT for side in ("cx", "cy"))
            yield BlackBox(top, width, height, anchor.find(".//t") is not None)
    for shape in (each for drawing in paragraph.iter("pict") for each in drawing if each.tag in ("rect", "roundrect")):
        style = dict(re.findall(r"([\w-]+):([^;]*)", shape.get("style", "")))
        is_in_front = style.get("position") == "absolute" and not style.get("z-index", "").startswith("-")
        is_opaque = shape.get("filled", "t").startswith("t") and shape.find("fill[@opacity]") is None
        is_black = colours.alike(colours.parse(shape.get("fillcolor", "").partition(" ")[0]), colours.BLACK)
        if is_in_front and is_opaque and is_black and attribute(shape.find("wrap"), "type", "none") == "none":
            top, width, height = (points(style.get(name, "")) for name in ("margin-top", "width", "height"))
            is_tied = style.get("mso-position-vertical-relative", "text") in ("text", "line")
            yield BlackBox(top if is_tied else None, width, height, shape.find(".//t") is not None)


class OverCells:
    def __init__(self, sheet: Part) -> None:
        anchors = (anchor for drawing in sheet.linked("drawing") for anchor in drawing.xml())
        self._anchors = [
            each for each in anchors if each.find("from") is not None and _is_black(each.find("sp"), sheet.palette)
        ]
        self._grid = Grid()

    def note_heights(self, rows: Iterable[Element]) -> None:
        if self._anchors:
            self._grid.rows.sizes |= {integer(row, "r") - 1: _number(row.get("ht")) for row in rows if row.get("ht")}

    def cover(self, sheet: Sheet, root: Element) -> None:
        if not self._anchors:
            return
        rows, columns, usual = self._grid.rows, self._grid.columns, root.find("sheetFormatPr")
        rows.usual = _number(attribute(usual, "defaultRowHeight")) or rows.usual
        columns.usual = _number(attribute(usual, "defaultColWidth")) * CHARACTER_WIDTH or columns.usual
        for each in root.iterfind("cols/col[@width]"):
            numbers = range(integer(each, "min") - 1, min(integer(each, "max"), LAST_COLUMN))
            columns.sizes |= dict.fromkeys(numbers, _number(each.get("width")) * CHARACTER_WIDTH)
        for anchor in self._anchors:
            (left, right), (top, bottom) = _edges(anchor, "col", "cx"), _edges(anchor, "row", "cy")
            self._grid.cover(sheet, left, top, right, bottom)


def _edges(anchor: Element, way: str, side: str) -> tuple[Edge, Edge]:
    """An anchor has two corners, or one and a size."""
    start, end = (
        Edge(int(anchor.findtext(f"{corner}/{way}", "0")), _length(anchor, f"{corner}/{way}Off"))
        for corner in ("from", "to")
    )
    if anchor.find("to") is None:
        return start, Edge(start.cell, start.offset + integer(anchor.find("ext"), side) / UNITS_PER_POINT)
    return start, end


def _is_black(shape: Element | None, palette: themes.Palette) -> bool:
    if shape is None or attribute(shape.find("spPr/prstGeom"), "prst") not in RECTANGLES:
        return False
    return colours.alike(themes.shape_fill(shape, palette), colours.BLACK)


def _length(parent: Element, path: str) -> float:
    return _number(parent.findtext(path)) / UNITS_PER_POINT


def _number(text: str | None) -> float:
    return points(f"{text}pt")
