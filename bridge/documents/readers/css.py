"""The part of CSS that changes what text means: what is struck, raised, hidden or set in a symbol font."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from .markdown import colours, markup
from .markdown.markup import Look

Declarations = dict[str, str]

_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75, "": 0.75}
_OFF_THE_PAGE = re.compile(r"-\d{4,}[a-z]*|-\d{3}r?em")
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_SIMPLE_SELECTOR = re.compile(r"[\w-]*(?:[.#][\w-]+)?")
_SHIFTS = {"super": markup.RAISED, "sub": markup.LOWERED}
_ATTRIBUTES = {"color": "color", "text": "color", "bgcolor": "background", "face": "font-family"}


def points(length: str) -> float:
    """A length as CSS and OpenDocument write it. 0 for one that is not absolute."""
    found = re.fullmatch(r"\s*(-?\d*\.?\d+)\s*([a-z]*)\s*", length)
    return float(found[1]) * _POINTS.get(found[2], 0) if found else 0


class StyleSheet:
    """It follows rules for a tag, a class or an id. Where other rules set colours, those colours count as unknown."""

    def __init__(self, text: str) -> None:
        self._rules: dict[str, tuple[int, Declarations]] = {}
        passed_over: set[str] = set()
        for order, (selectors, body) in enumerate(_rules(text)):
            declared = _declarations(body)
            for selector in map(str.strip, selectors.split(",")):
                if _SIMPLE_SELECTOR.fullmatch(selector):
                    self._rules[selector] = order, self._rules.get(selector, (0, {}))[1] | declared
                elif ":" not in selector:
                    passed_over.update(declared)
        self.page = colours.UNKNOWN if "background" in passed_over else colours.WHITE
        for _, declared in self._rules.values():
            declared.update({"color": "unknown"} if "color" in passed_over & declared.keys() else {})
            if "display" in passed_over:
                declared.pop("display", None)

    def of(self, element: Element) -> Declarations:
        found = {name: element.attrib[key] for key, name in _ATTRIBUTES.items() if key in element.attrib}
        if element.get("background"):
            found["background"] = "url()"
        if self._rules:
            classes = [
                f"{tag}.{name}" for name in element.get("class", "").lower().split() for tag in ("", element.tag)
            ]
            for selectors in [element.tag], classes, [f"#{element.get('id', '').lower()}"]:
                for _, declared in sorted((self._rules[each] for each in selectors if each in self._rules), key=_order):
                    found |= declared
        return found | _declarations(element.get("style", "")) if "style" in element.attrib else found


def styled(look: Look, declared: Declarations, is_block: bool) -> Look:
    if not declared:
        return look
    value = defaultdict(str, declared)
    look = look.plus(
        markup.STRUCK * ("line-through" in value["text-decoration"] + value["text-decoration-line"])
        | markup.HIDDEN * _is_unseen(value)
        | (0 if is_block else _SHIFTS.get(value["vertical-align"], 0))
    )
    if size := value["font-size"]:
        look = look.switched(markup.TINY, _ZERO.fullmatch(size) or 0 < points(size) <= markup.LARGEST_TINY_POINTS)
    if value["font-family"]:
        look = look._replace(font=value["font-family"].partition(",")[0])
    if fill := colours.parse(value["background"]):
        look = look._replace(fill="", page=fill) if is_block else look.filled(fill)
    if value["color"] not in ("", "inherit"):
        look = look._replace(colour=colours.parse(value["color"]))
    return look


def fill_of(declared: Declarations) -> str:
    return colours.parse(declared.get("background", ""))


def _is_unseen(value: Declarations) -> bool:
    return bool(
        value["display"] == "none"
        or value["visibility"] in ("hidden", "collapse")
        or (value["color"] == "transparent" and not value["background"])
        or _ZERO.fullmatch(value["opacity"])
        or (value["overflow"] == "hidden" and any(_ZERO.fullmatch(value[side]) for side in ("height", "max-height")))
        or any(_OFF_THE_PAGE.fullmatch(value[side]) for side in ("left", "top", "text-indent", "margin-left"))
    )


def _order(rule: tuple[int, Declarations]) -> int:
    return rule[0]


def _rules(text: str) -> Iterator[tuple[str, str]]:
    """Selectors and their declarations, without those inside @media and the like, which hold only at times."""
    depth, selectors, start = 0, "", 0
    text = re.sub(r"(?s)/\*.*?(?:\*/|\Z)|<!--|-->", "", text).lower()
    for brace in re.finditer(r"[{}]", text):
        if brace[0] == "{" and not depth:
            selectors, start = text[start : brace.start()].rpartition(";")[2].strip(), brace.end()
        depth = depth + 1 if brace[0] == "{" else max(depth - 1, 0)
        if not depth:
            if selectors and not selectors.startswith("@"):
                yield selectors, text[start : brace.start()]
            selectors, start = "", brace.end()


def _declarations(text: str) -> Declarations:
    found: Declarations = {}
    for declaration in text.lower().replace("!important", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        found["background" if name == "background-color" else name] = value
    if found.get("background-image", "none") != "none":
        found["background"] = found["background-image"]
    return found
