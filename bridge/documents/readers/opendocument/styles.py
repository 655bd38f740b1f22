"""An OpenDocument file's styles: emphasis, what is hidden, and how lists and headings are numbered."""

from __future__ import annotations

import re
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, integer
from ..markdown import markup
from ..markdown.numbering import BULLET, Level, List, Numbering

OUTLINE = "#outline"


class Styles:
    def __init__(self, *roots: Element) -> None:
        self._defined = {attribute(style, "name"): style for root in roots for style in root.iter("style")}
        self._marks: dict[str, int] = {"": 0}
        lists = {attribute(each, "name"): each for root in roots for each in root.iter("list-style")}
        lists |= [(OUTLINE, each) for root in roots for each in root.iter("outline-style")]
        self.numbering = Numbering({name: List(name, dict(map(_level, each))) for name, each in lists.items()})

    def setting(self, element: Element, name: str) -> str:
        """What the element's own style says of one property."""
        style = self._defined.get(attribute(element, "style-name"), ())
        return next(filter(None, (attribute(properties, name) for properties in style)), "")

    def master_page(self, element: Element) -> str:
        return attribute(self._defined.get(attribute(element, "style-name")), "master-page-name")

    def marks(self, element: Element) -> int:
        name = attribute(element, "style-name")
        if name not in self._marks:
            shift = self.setting(element, "text-position")
            self._marks[name] = (
                markup.BOLD * (self.setting(element, "font-weight") == "bold")
                | markup.ITALIC * (self.setting(element, "font-style") == "italic")
                | markup.STRUCK * (self.setting(element, "text-line-through-style") not in ("", "none"))
                | markup.HIDDEN * (self.setting(element, "display") == "none")
                | markup.LOWERED * shift.startswith(("sub", "-"))
                | markup.RAISED * shift.startswith(("super", *"123456789"))
            )
        return self._marks[name]


def _level(style: Element) -> tuple[int, Level]:
    level = integer(style, "level", 1)
    if style.tag.endswith(("bullet", "image")):
        return level - 1, Level("", BULLET)
    shown = range(max(level - integer(style, "display-levels", 1), 0) + 1, level + 1)
    numerals = attribute(style, "num-format")
    form = attribute(style, "num-prefix") + ".".join(f"%{at}" for at in shown) + attribute(style, "num-suffix")
    form = re.sub(r"%(\d+)%", r"%\1", attribute(style, "num-list-format")) or form  # LibreOffice's fuller form
    return level - 1, Level(form if numerals else "", numerals, integer(style, "start-value", 1))
