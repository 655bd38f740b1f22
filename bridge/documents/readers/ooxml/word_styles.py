"""What a Word document's styles and numbering mean: headings, emphasis, and the numbers that clauses are cited by."""

from __future__ import annotations

import re
from functools import reduce
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer, is_set
from ..markdown import colours, markup
from ..markdown.markup import Look
from ..markdown.numbering import BULLET, Level, List, Numbering
from .drawings import Part

_SWITCHES = {
    "b": markup.BOLD,
    "i": markup.ITALIC,
    "strike": markup.STRUCK,
    "dstrike": markup.STRUCK,
    "vanish": markup.HIDDEN,
}
_SHIFTS = {"superscript": markup.RAISED, "subscript": markup.LOWERED}
_NUMERALS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_NUMERALS |= {"bullet": BULLET, "none": ""}
_BODY_LEVEL = 9


class Style(NamedTuple):
    heading: int = 0
    numbering: str = ""
    depth: int = 0
    fill: str = ""
    run_settings: tuple[Element, ...] = ()  # its bases' and then its own
    shades_cells: bool = False


class Styles:
    def __init__(self, document: Part) -> None:
        self._defined = {
            attribute(style, "styleId"): style
            for part in document.linked("styles")
            for style in part.xml().iterfind("style")
        }
        self._resolved: dict[str, Style] = {}
        self._looks: dict[tuple[Style, Look], Look] = {}
        usual = (
            key
            for key, each in self._defined.items()
            if is_set(each, "default") and attribute(each, "type") == "paragraph"
        )
        self._usual = next(usual, "")

    def of_paragraph(self, settings: Element | None) -> Style:
        if settings is None:
            return self._named(self._usual)
        return _adjusted(self._named(attribute(settings.find("pStyle"), "val", self._usual)), settings)

    def of_table(self, table: Element) -> Style:
        return self._named(attribute(table.find("tblPr/tblStyle"), "val"))

    def in_paragraph(self, style: Style, look: Look) -> Look:
        """A paragraph style's bold and italic are left out, since they only mark it as a heading or a quotation."""
        if not style.run_settings:
            return look.filled(style.fill)
        if (key := (style, look)) not in self._looks:
            styled = reduce(self.of_run, style.run_settings, look.filled(style.fill))
            self._looks[key] = styled.switched(markup.EMPHASIS, False)
        return self._looks[key]

    def of_run(self, look: Look, settings: Element) -> Look:
        """The look of a run that has these settings, and otherwise `look`."""
        marks, font, colour, fill = look[:4]
        highlight = ""
        for setting in settings:
            tag, value = setting.tag, attribute(setting, "val")
            if tag in _SWITCHES:
                marks = marks & ~_SWITCHES[tag] if value in ("0", "false", "off") else marks | _SWITCHES[tag]
            elif tag == "rStyle":
                marks, font, colour, fill = reduce(self.of_run, self._named(value).run_settings, look)[:4]
            elif tag in ("vertAlign", "position", "sz"):
                marks = _placed(marks, tag, value)
            elif tag == "rFonts":
                font = "" if attribute(setting, "asciiTheme") else attribute(setting, "ascii") or font
            elif tag in ("color", "textFill", "outline"):
                colour = colours.parse(value) if tag == "color" else colours.UNKNOWN
            elif tag == "highlight":
                highlight = colours.WORD_COLOURS.get(value.lower(), "")
            elif tag == "shd":
                fill = shading(setting) or fill
        # Word turns automatic text white on dark shading, but not on a dark highlight.
        return Look(marks, font, colour or (highlight and colours.BLACK), highlight or fill, *look[4:])

    def _named(self, name: str) -> Style:
        if name not in self._resolved:
            self._resolved[name] = Style()  # a style may be based on itself
            defined = self._defined.get(name, Element("style"))
            style = self._named(attribute(defined.find("basedOn"), "val"))
            if (settings := defined.find("pPr")) is not None:
                style = _adjusted(style, settings)
            if (settings := defined.find("rPr")) is not None:
                style = style._replace(run_settings=(*style.run_settings, settings))
            if any(map(shading, defined.iter("shd"))):
                style = style._replace(shades_cells=True)
            if titled := re.fullmatch(r"(?i)heading ?([1-9])|title", attribute(defined.find("name"), "val", name)):
                style = style._replace(heading=int(titled[1] or 1))
            self._resolved[name] = style
        return self._resolved[name]


def shading(element: Element | None) -> str:
    pattern = attribute(element, "val", "clear")
    if pattern == "solid":
        return colours.parse(attribute(element, "color")) or colours.BLACK
    return (
        colours.parse(attribute(element, "fill")) if pattern == "clear" else "" if pattern == "nil" else colours.UNKNOWN
    )


def _placed(marks: int, tag: str, value: str) -> int:
    """With what a run's size and its place on the line say. Both are in half points."""
    amount = int(value) if value.removeprefix("-").isdecimal() else 0
    if tag == "sz":
        return marks & ~markup.TINY | markup.TINY * (0 < amount <= 2 * markup.LARGEST_TINY_POINTS)
    if tag == "position":
        return marks | markup.RAISED * (amount >= markup.LEAST_RAISE_POINTS * 2)
    return marks & ~(markup.RAISED | markup.LOWERED) | _SHIFTS.get(value, 0)


def _adjusted(style: Style, settings: Element) -> Style:
    if (shaded := settings.find("shd")) is not None:
        style = style._replace(fill=shading(shaded))
    if (outline := settings.find("outlineLvl")) is not None:
        level = integer(outline, "val", _BODY_LEVEL)
        style = style._replace(heading=level + 1 if 0 <= level < _BODY_LEVEL else 0)
    if (listed := settings.find("numPr")) is not None:
        numbering = attribute(listed.find("numId"), "val", style.numbering)
        style = style._replace(
            numbering=numbering, depth=min(max(integer(listed.find("ilvl"), "val", style.depth), 0), 8)
        )
    return style


def numbering(document: Part) -> Numbering:
    root = next((part.xml() for part in document.linked("numbering")), Element("numbering"))
    schemes = {attribute(each, "abstractNumId"): each for each in root.iterfind("abstractNum")}
    by_style = {attribute(link, "val"): key for key, each in schemes.items() for link in each.iterfind("styleLink")}
    levels = {key: _levels(each) for key, each in schemes.items()}
    lists = {}
    for listing in root.iterfind("num"):
        scheme = attribute(listing.find("abstractNumId"), "val")
        scheme = by_style.get(attribute(schemes.get(scheme, listing).find("numStyleLink"), "val"), scheme)
        restarts = {
            integer(override, "ilvl"): integer(override.find("startOverride"), "val")
            for override in listing.iterfind("lvlOverride[startOverride]")
        }
        lists[attribute(listing, "numId")] = List(scheme, levels.get(scheme, {}) | _levels(listing), restarts)
    return Numbering(lists)


def _levels(parent: Element) -> dict[int, Level]:
    return {
        integer(each, "ilvl"): Level(
            attribute(each.find("lvlText"), "val"),
            _NUMERALS.get(attribute(each.find(".//numFmt"), "val"), "1"),
            integer(each.find("start"), "val"),
            each.find("isLgl") is not None,
        )
        for each in parent.iter("lvl")
    }
