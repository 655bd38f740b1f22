"""An Excel workbook's cell styles: number formats, fonts and fills."""

from __future__ import annotations

from contextlib import suppress
from xml.etree.ElementTree import Element

from ..containers.elements import integer
from ..markdown import colours, markup
from ..markdown.markup import Look
from ..workbooks.number_formats import BUILT_IN
from ..workbooks.sheets import Style
from .drawings import Part

_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
_SHIFTS = {"superscript": markup.RAISED, "subscript": markup.LOWERED}
_FIXED_COLOURS = 8  # the palette's first, after which it has 56 that a workbook can change


class CellStyles:
    def __init__(self, book: Part, from_1904: bool) -> None:
        self._palette, self._from_1904 = book.palette, from_1904
        self._root = next((part.xml() for part in book.linked("styles")), Element("styleSheet"))
        self._indexed = [each.get("rgb", "") for each in self._root.iterfind("colors/indexedColors/rgbColor")]
        own_codes = {integer(each, "numFmtId"): each.get("formatCode", "") for each in self._root.iterfind("numFmts/*")}
        self._codes = BUILT_IN | own_codes
        self._fonts, self._fills, self._formats = (
            dict(enumerate(self._root.iterfind(f"{name}/*"))) for name in ("fonts", "fills", "cellXfs")
        )

    def style(self, number: str, page: str) -> Style:
        defined = self._formats.get(int(number) if number.isdigit() else 0)
        look = self.font(self._fonts.get(integer(defined, "fontId"), Element("font")))
        look = look._replace(fill=self._fill(self._fills.get(integer(defined, "fillId"), Element("fill"))), page=page)
        return Style(self._codes.get(integer(defined, "numFmtId"), ""), look, self._from_1904)

    def font(self, font: Element) -> Look:
        """From a style's font or a run's."""
        settings = {each.tag.rpartition("}")[2]: each for each in font}
        value = {name: each.get("val", "1") for name, each in settings.items()}
        marks = markup.STRUCK * (value.get("strike") in ("1", "true")) | _SHIFTS.get(value.get("vertAlign", ""), 0)
        with suppress(KeyError, ValueError):
            marks |= markup.TINY * (0 < float(value["sz"]) <= markup.LARGEST_TINY_POINTS)
        return Look(
            marks, value.get("name") or value.get("rFont", ""), self._colour(settings.get("color")) or colours.BLACK
        )

    def _fill(self, fill: Element) -> str:
        pattern = fill.find("patternFill")
        if pattern is None:
            return colours.UNKNOWN if len(fill) else ""
        kind = pattern.get("patternType", "none")
        if kind == "solid" and pattern.find("fgColor") is None:
            return colours.BLACK
        return "" if kind == "none" else (kind == "solid" and self._colour(pattern.find("fgColor"))) or colours.UNKNOWN

    def _colour(self, colour: Element | None) -> str:
        if colour is None or "auto" in colour.attrib:
            return ""
        if "theme" in colour.attrib:
            base = self._palette.get(dict(enumerate(_THEME)).get(integer(colour, "theme"), ""), colours.UNKNOWN)
        else:
            base = colours.parse(colour.get("rgb", "")[-6:]) or self._by_index(integer(colour, "indexed", -1))
        try:
            tint = float(colour.get("tint", "0"))
        except ValueError:
            return colours.UNKNOWN
        return colours.lightened(base, 1 - abs(tint), max(tint, 0)) if tint else base

    def _by_index(self, index: int) -> str:
        if 0 <= index < len(self._indexed):
            return colours.parse(self._indexed[index][-6:])
        if index in (0, 1, 8, 9):  # most styles need only these, which saves importing xlrd
            return colours.WHITE if index % 2 else colours.BLACK
        if not 0 <= index < _FIXED_COLOURS + 56:
            return ""
        from xlrd.formatting import excel_default_palette_b8 as usual

        return colours.of_bytes(bytes(usual[index - _FIXED_COLOURS if index >= _FIXED_COLOURS else index]))
