"""Office equations as LaTeX. Their bare text would turn a half into 12."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from ..containers.elements import attribute
from ..markdown.markup import PLAIN, inline

# Each %s takes the child of the name that follows.
_FORMS = {
    "f": (r"\frac{%s}{%s}", "num", "den"),
    "sSup": ("{%s}^{%s}", "e", "sup"),
    "sSub": ("{%s}_{%s}", "e", "sub"),
    "sSubSup": ("{%s}_{%s}^{%s}", "e", "sub", "sup"),
    "sPre": ("{}_{%s}^{%s}{%s}", "sub", "sup", "e"),
    "rad": (r"\sqrt[%s]{%s}", "deg", "e"),
    "func": ("%s{ %s}", "fName", "e"),
    "limLow": ("{%s}_{%s}", "e", "lim"),
    "limUpp": ("{%s}^{%s}", "e", "lim"),
    "bar": (r"\overline{%s}", "e"),
    "nary": ("_{%s}^{%s} %s", "sub", "sup", "e"),
}


def equation(element: Element) -> str:
    text = _latex(element).replace("_{}", "").replace("^{}", "").replace(r"\sqrt[]", r"\sqrt").strip()
    return f"${text}$" if text else ""


def _latex(element: Element | None) -> str:
    if element is None:
        return ""
    tag = element.tag
    if tag in ("t", "delText"):
        return element.text or ""
    if tag == "f" and _setting(element, "type", "") == "noBar":
        return rf"{{{_latex(element.find('num'))} \atop {_latex(element.find('den'))}}}"
    if tag in _FORMS:
        form, *names = _FORMS[tag]
        sign = _setting(element, "chr", "∫") if tag == "nary" else ""
        return sign + form % tuple(_latex(element.find(name)) for name in names)
    if tag == "d":
        inside = _setting(element, "sepChr", "|").join(map(_latex, element.findall("e")))
        return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
    if tag in ("m", "eqArr"):
        rows = [" & ".join(map(_latex, row.findall("e"))) for row in element.findall("mr")]
        lines = r" \\ ".join(rows or map(_latex, element.findall("e")))
        return rf"\begin{{matrix}}{lines}\end{{matrix}}" if rows else lines
    text = "".join(map(_latex, element))
    if tag in ("ins", "del") and text:
        return inline([(text, PLAIN.changed(tag, attribute(element, "author"), attribute(element, "date")))])
    return text + _setting(element, "chr", "\u0302") if tag == "acc" else text


def _setting(element: Element, name: str, default: str) -> str:
    return attribute(element.find(f"{element.tag}Pr/{name}"), "val", default).replace("{", r"\{").replace("}", r"\}")
