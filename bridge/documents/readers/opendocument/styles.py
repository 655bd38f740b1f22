"""An OpenDocument file's styles: emphasis, what is hidden, and how lists and headings are numbered."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer
from ..css import points
from ..markdown import colours, markup
from ..markdown.markup import Look
from ..markdown.numbering import BULLET, Level, List, Numbering

OUTLINE = "#outline"
_OF_TEXT = {"background-color": "highlight", "opacity": "text-opacity"}  # paragraphs and shapes have these too
_MAX_ANCESTORS = 20  # a style may be its own parent
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text", "table-cell": "table-cell"}


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._defined = {attribute(style, "name"): style for root in roots for style in root.iter("style")}
        self._by_family = {
            (attribute(style, "family"), attribute(style, "name")): style
            for root in roots
            for style in root.iter("style")
        }
        self._settings: dict[tuple[str, str], defaultdict[str, str]] = {}
        self._styled = cache(self._apply)
        self._fonts = {
            attribute(each, "name"): attribute(each, "font-family") for root in roots for each in root.iter("font-face")
        }
        lists = {attribute(each, "name"): each for root in roots for each in root.iter("list-style")}
        lists |= [(OUTLINE, each) for root in roots for each in root.iter("outline-style")]
        self.numbering = Numbering({name: List(name, dict(map(_level, each))) for name, each in lists.items()})

    def setting(self, element: Element, name: str) -> str:
        """What the element's style, or one that it inherits from, says of one property."""
        return self.settings(_FAMILIES.get(element.tag, ""), attribute(element, "style-name"))[name]

    def settings(self, family: str, name: str) -> defaultdict[str, str]:
        """All properties by their local names."""
        if (key := (family, name)) not in self._settings:
            found = self._settings[key] = defaultdict(str)
            for generation in range(_MAX_ANCESTORS):
                if (style := self._by_family.get((family, name), self._defined.get(name))) is None:
                    break
                for properties in style:
                    for setting, value in properties.items():
                        local = setting.rpartition("}")[2]
                        own_name = _OF_TEXT.get(local, local) if properties.tag == "text-properties" else local
                        if not (generation and local in ("font-weight", "font-style") and family == "paragraph"):
                            found.setdefault(own_name, value)
                family, name = attribute(style, "family"), attribute(style, "parent-style-name")
        return self._settings[key]

    def master_page(self, element: Element) -> str:
        return attribute(self._defined.get(attribute(element, "style-name")), "master-page-name")

    def look(self, element: Element, outer: Look, style_name: str = "") -> Look:
        name = style_name or attribute(element, "style-name")
        if not name:
            return outer
        return self._styled(_FAMILIES.get(element.tag, ""), name, outer)

    def _apply(self, family: str, name: str, outer: Look) -> Look:
        said = self.settings(family, name)
        look = outer.filled(colours.parse(said["background-color"])).filled(colours.parse(said["highlight"]))
        shift = said["text-position"]
        switches = {
            "font-weight": (markup.BOLD, said["font-weight"] == "bold"),
            "font-style": (markup.ITALIC, said["font-style"] == "italic"),
            "display": (markup.HIDDEN, said["display"] == "none"),
            "font-size": (markup.TINY, 0 < points(said["font-size"]) <= markup.LARGEST_TINY_POINTS),
        }
        for setting, (mark, on) in switches.items():
            look = look.switched(mark, on) if said[setting] else look
        if lines := {said["text-line-through-style"], said["text-line-through-type"]} - {""}:
            look = look.switched(markup.STRUCK, "none" not in lines)
        if shift:
            look = look.switched(markup.LOWERED, shift.startswith(("sub", "-")))
            look = look.switched(markup.RAISED, shift.startswith(("super", *"123456789")))
        is_automatic = said["use-window-font-color"] == "true" or said["text-outline"] == "true"
        return look._replace(
            font=self._fonts.get(said["font-name"], said["font-name"]) or said["font-family"] or look.font,
            colour="" if is_automatic else colours.parse(said["color"]) or look.colour,
        )

    def fill(self, shape: Element) -> str:
        """Of a shape or a page. "" if what lies behind it shows through."""
        kind = self.setting(shape, "fill")
        if shape.tag == "g" or any(each.tag in ("image", "object", "table") for each in shape):
            return colours.UNKNOWN
        if kind == "solid" and self.setting(shape, "opacity") in ("", "100%"):
            return colours.parse(self.setting(shape, "fill-color")) or colours.UNKNOWN
        is_bare = kind == "none" or (not kind and shape.tag in ("page", "master-page", "frame"))
        return "" if is_bare or shape.tag in ("line", "connector") else colours.UNKNOWN


def _level(style: Element) -> tuple[int, Level]:
    level = integer(style, "level", 1)
    if style.tag.endswith(("bullet", "image")):
        return level - 1, Level("", BULLET)
    shown = range(max(level - integer(style, "display-levels", 1), 0) + 1, level + 1)
    numerals = attribute(style, "num-format")
    form = attribute(style, "num-prefix") + ".".join(f"%{at}" for at in shown) + attribute(style, "num-suffix")
    form = re.sub(r"%(\d+)%", r"%\1", attribute(style, "num-list-format")) or form  # LibreOffice's fuller form
    return level - 1, Level(form if numerals else "", numerals, integer(style, "start-value", 1))
