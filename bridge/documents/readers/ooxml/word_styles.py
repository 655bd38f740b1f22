"""What a Word document's styles and numbering mean: headings, emphasis, and the numbers that clauses are cited by."""

from __future__ import annotations

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer
from ..markdown import markup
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
    marks: int = 0


class Styles:
    def __init__(self, document: Part) -> None:
        self._defined = {
            attribute(style, "styleId"): style
            for part in document.linked("styles")
            for style in part.xml().iterfind("style")
        }
        self._resolved: dict[str, Style] = {}

    def of_paragraph(self, settings: Element | None) -> Style:
        if settings is None:
            return Style()
        return _adjusted(self._named(attribute(settings.find("pStyle"), "val")), settings)

    def marks(self, settings: Element, marks: int) -> int:
        """The marks of a run that has these settings, and otherwise `marks`."""
        for setting in settings:
            tag = setting.tag
            if tag in _SWITCHES:
                off = attribute(setting, "val") in ("0", "false", "off")
                marks = marks & ~_SWITCHES[tag] if off else marks | _SWITCHES[tag]
            elif tag == "rStyle":
                marks |= self._named(attribute(setting, "val")).marks
            elif tag == "vertAlign":
                marks |= _SHIFTS.get(attribute(setting, "val"), 0)
        return marks

    def _named(self, name: str) -> Style:
        if name not in self._resolved:
            self._resolved[name] = Style()  # a style may be based on itself
            defined = self._defined.get(name, Element("style"))
            style = self._named(attribute(defined.find("basedOn"), "val"))
            if (settings := defined.find("pPr")) is not None:
                style = _adjusted(style, settings)
            if (settings := defined.find("rPr")) is not None:
                style = style._replace(marks=self.marks(settings, style.marks))
            if titled := re.fullmatch(r"(?i)heading ?([1-9])|title", attribute(defined.find("name"), "val", name)):
                style = style._replace(heading=int(titled[1] or 1))
            self._resolved[name] = style
        return self._resolved[name]


def _adjusted(style: Style, settings: Element) -> Style:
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
