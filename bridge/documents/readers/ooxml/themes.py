"""A theme's colours, and the colours and fills of drawings, which refer to them."""

from __future__ import annotations

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from ..containers.elements import integer
from ..markdown import colours

Palette = Mapping[str, str]  # colours by their names in the theme

_USUAL_ROLES = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"}
_FILLS = ("solidFill", "noFill", "gradFill", "blipFill", "pattFill", "grpFill")
_PLAIN_FILL = 1  # the first of the fill styles of a theme is one solid colour
_WHOLE = 100_000  # shares are in thousandths of a percent


def palette(theme: Element | None, roles: Mapping[str, str] = _USUAL_ROLES) -> Palette:
    """`roles` says which colours are for backgrounds and for text. A dark presentation swaps them."""
    own = {each.tag: colour(each, {}) for each in ([] if theme is None else theme.iterfind("*/clrScheme/*"))}
    return own | {role: own.get(name, colours.UNKNOWN) for role, name in roles.items()}


def colour(holder: Element, named: Palette) -> str:
    if not len(holder):
        return colours.UNKNOWN
    element = holder[0]
    value = element.get("lastClr") or element.get("val", "?")
    base = named.get(value, colours.UNKNOWN) if element.tag == "schemeClr" else colours.parse(value)
    changes = {each.tag: integer(each, "val", _WHOLE // 2) / _WHOLE for each in element}
    if changes.get("alpha") == 0:
        return ""
    if changes.pop("alpha", 1) != 1 or changes.keys() - {"lumMod", "lumOff"}:
        return colours.UNKNOWN
    return colours.lightened(base, changes.get("lumMod", 1), changes.get("lumOff", 0)) if changes else base


def fill(properties: Element | None, named: Palette) -> str | None:
    """ "" for no fill, and None where the properties leave it to a style."""
    chosen = next((each for each in ([] if properties is None else properties) if each.tag in _FILLS), None)
    if chosen is None:
        return None
    return colour(chosen, named) if chosen.tag == "solidFill" else "" if chosen.tag == "noFill" else colours.UNKNOWN


def shape_fill(shape: Element, named: Palette) -> str:
    own = fill(shape.find("spPr"), named)
    if own is not None:
        return own
    style = shape.find("style/fillRef")
    styled = integer(style, "idx") if shape.tag != "cxnSp" else 0
    if style is not None and styled == _PLAIN_FILL:
        return colour(style, named)
    return colours.UNKNOWN if styled or shape.tag in ("pic", "graphicFrame") else ""
