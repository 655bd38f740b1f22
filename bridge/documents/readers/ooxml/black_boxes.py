"""Finds the black rectangles that float over Word's text and Excel's cells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer
from ..css import points
from ..markdown import colours
from ..markdown.black_boxes import LEAST_COVER, BlackBox
from ..workbooks.addresses import LAST_COLUMN
from ..workbooks.sheets import USUAL_WIDTH, Sheet
from . import themes
from .drawings import UNITS_PER_POINT, Part

RECTANGLES = ("rect", "roundRect")
_USUAL_PALETTE = dict.fromkeys(("dk1", "tx1"), colours.BLACK)
_USUAL_HEIGHT, _CHARACTER_WIDTH = 15, 5.25  # of a row, and of the unit of a column's width, in points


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
        self._heights: dict[int, float] = {}

    def note_heights(self, rows: Iterable[Element]) -> None:
        if self._anchors:
            self._heights |= {integer(row, "r") - 1: points(f"{row.get('ht')}pt") for row in rows if row.get("ht")}

    def cover(self, sheet: Sheet, root: Element) -> None:
        widths = {
            column: points(f"{each.get('width', USUAL_WIDTH)}pt")
            for each in (root.iterfind("cols/col") if self._anchors else ())
            for column in range(integer(each, "min") - 1, min(integer(each, "max"), LAST_COLUMN))
        }
        in_points = {column: width * _CHARACTER_WIDTH for column, width in widths.items()}
        for anchor in self._anchors:
            rows = _reached(anchor, "row", self._heights, _USUAL_HEIGHT)
            sheet.cover(rows, _reached(anchor, "col", in_points, USUAL_WIDTH * _CHARACTER_WIDTH), widths)


def _reached(anchor: Element, way: str, sizes: dict[int, float], usual: float) -> range:
    """The rows or columns that a shape lies over by enough to hide something."""
    first, offset = int(anchor.findtext(f"from/{way}", "0")), _length(anchor, f"from/{way}Off")
    if anchor.find("to") is None:
        last, rest = first, offset + integer(anchor.find("ext"), "cy" if way == "row" else "cx") / UNITS_PER_POINT
        while rest > sizes.get(last, usual) and last - first < LAST_COLUMN:
            last, rest = last + 1, rest - sizes.get(last, usual)
    else:
        last, rest = int(anchor.findtext(f"to/{way}", "0")), _length(anchor, f"to/{way}Off")
    if first == last:
        return range(first, first + (rest - offset > LEAST_COVER))
    return range(first + (sizes.get(first, usual) - offset <= LEAST_COVER), last + (rest > LEAST_COVER))


def _is_black(shape: Element | None, palette: themes.Palette) -> bool:
    if shape is None or attribute(shape.find("spPr/prstGeom"), "prst") not in RECTANGLES:
        return False
    return colours.alike(themes.shape_fill(shape, palette), colours.BLACK)


def _length(parent: Element, path: str) -> float:
    return points(f"{parent.findtext(path, '0')}pt") / UNITS_PER_POINT
