"""The groups of an RTF file that are not text: its tables of fonts and styles, pictures and embedded objects."""

from __future__ import annotations

import re
import struct

from ...formats import COMPOUND
from ..collector import PAGE_AREA, Collector, Figure
from ..markdown import colours, markup
from ..markdown.black_boxes import BlackBox
from ..markdown.symbols import is_symbolic, symbol

TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    r"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n\0]+)",
    re.DOTALL,
)
_NESTING = re.compile(r"\\bin(\d+) ?|\\.|[{}]", re.DOTALL)
_CHARACTER_SETS = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"}
_CHARACTER_SETS |= {
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
_LONGEST_LETTERING = 2000
_TWIPS_PER_POINT = 20
_RECTANGLES, _OPAQUE, _NO_WRAPPING, _FROM_PARAGRAPH = (1, 2), 0x10000, 3, 2  # values of a shape's properties
_AS_BY_DEFAULT = 25  # a form field with this value has its default


def group_end(text: str, at: int) -> int:
    """The place after the brace that closes the group that `at` is in."""
    depth = 1
    while depth and (found := _NESTING.search(text, at)):
        at = found.end() + int(found[1] or 0)
        depth += {"{": 1, "}": -1}.get(found[0], 0)
    return len(text) if depth else at


def _group(text: str, name: str) -> str:
    start = text.find("{\\" + name)
    return "" if start < 0 else text[start : group_end(text, start + 1)]


def _number(text: str, word: str, default: int = 0) -> int:
    found = re.search(rf"\\{word}(-?\d+)", text)
    return int(found[1]) if found else default


def _colour(entry: str) -> str:
    parts = [_number(entry, name, -1) for name in ("red", "green", "blue")]
    return colours.of_bytes(bytes(parts)) if all(0 <= part <= 255 for part in parts) else ""


class Tables:
    def __init__(self, text: str) -> None:
        self._encoding = "mac_roman" if "\\mac" in text[:30] else f"cp{_number(text[:2000], 'ansicpg') or 1252}"
        self._default = _number(text[:2000], "deff")
        self._encodings: dict[int, str] = {}
        self._symbolic: dict[int, str] = {}
        for number, font in re.findall(r"\\f(\d+)([^;]*);", _group(text, "fonttbl")):
            self._encodings[int(number)] = _CHARACTER_SETS.get(_number(font, "fcharset"), self._encoding)
            if is_symbolic(name := re.sub(r"\{[^}]*\}|\\\w+", "", font).strip()):
                self._symbolic[int(number)] = name
        self.colours = dict(enumerate(map(_colour, _group(text, "colortbl").split(";"))))
        names = re.findall(r"\{([^{}]*);\s*\}", _group(text, "*\\revtbl"))
        self.authors = {number: self._name(name) for number, name in enumerate(names)}
        behind = text.count("\\shpfblwtxt1") > text.count("PowerPlusWaterMark") or "\\background" in text
        self.page = colours.UNKNOWN if behind else colours.WHITE
        styles = re.findall(r"(?i)\\s(\d+)[^;]*?heading (\d);", _group(text, "stylesheet"))
        self.headings = {int(number): int(level) for number, level in styles}

    def decode(self, raw: str, font: int) -> str:
        if font in self._symbolic:
            return "".join(symbol(self._symbolic[font], ord(each)) for each in raw)
        encoding = self._encodings.get(self._default if font < 0 else font, self._encoding)
        try:
            return raw.encode("latin-1").decode(encoding, "replace")
        except LookupError:
            return raw

    def _name(self, written: str) -> str:
        written = re.sub(r"\\'([0-9a-fA-F]{2})", lambda code: chr(int(code[1], 16)), written)
        pieces = re.split(r"\\u(-?\d+) ?.?", re.sub(r"\\uc\d ?", "", written))
        return "".join(chr(int(each) % 0x10000) if at % 2 else self.decode(each, -1) for at, each in enumerate(pieces))

    def lettering(self, group: str) -> str:
        """The text of a shape's property, if it is WordArt, which is what a watermark is made of."""
        found = re.search(r"\\sn gtextUNICODE\s*\}\s*\{\\sv ([^{}]*)", group[:_LONGEST_LETTERING])
        return self._name(found[1]) if found else ""

    def character(self, code: int, font: int) -> str:
        return symbol(self._symbolic[font], code) if font in self._symbolic and code >> 8 == 0xF0 else chr(code)


def black_boxes(text: str) -> list[BlackBox]:
    """The shape whose group `text` begins in, if it is a black rectangle in front of the text."""
    group, has_text, _ = text[: group_end(text, 0)].partition("\\shptxt")
    said = {name: int(value) for name, value in re.findall(r"\\sn (\w+)\s*\}\s*\{\\sv (-?\d{1,10})\s*\}", group)}
    is_solid = said.get("fFilled", 1) and not said.get("fillType") and said.get("fillOpacity", _OPAQUE) == _OPAQUE
    fill = colours.of_bytes((said.get("fillColor", -1) & 0xFFFFFF).to_bytes(3, "little"))
    is_in_front = _number(group, "shpwr") == _NO_WRAPPING and not said.get(
        "fBehindDocument", _number(group, "shpfblwtxt")
    )
    if not (said.get("shapeType") in _RECTANGLES and is_solid and is_in_front and colours.alike(fill, colours.BLACK)):
        return []
    left, top, right, bottom = (
        _number(group, f"shp{side}") / _TWIPS_PER_POINT for side in ("left", "top", "right", "bottom")
    )
    is_tied = said.get("posrelv", _FROM_PARAGRAPH) >= _FROM_PARAGRAPH and not re.search(r"\\shpby(page|margin)", group)
    return [BlackBox(top if is_tied else None, right - left, bottom - top, bool(has_text))]


def _picture(group: str, collector: Collector) -> str:
    """From a picture's group, or a shape's property that holds one."""
    start = group.find("\\pict")
    if start < 0:
        return ""
    group = group[start : group_end(group, start)]
    width, height = (
        (_number(group, f"pic{side}goal") or _number(group, f"pic{side}") * 15)
        * _number(group, f"picscale{axis}", 100)
        / 100
        for side, axis in ("wx", "hy")
    )
    share = width * height / _TWIPS_PER_POINT**2 / PAGE_AREA
    metafile = "\\wmetafile" in group or "\\emfblip" in group
    return collector.picture(Figure(hash(group), lambda: _data(group), share, metafile))


def _embedded_object(group: str, collector: Collector) -> str:
    """After a version come the names of the object's class, topic and item, and then its bytes, each with a length."""
    from ..containers.embedded import embed, embed_packaged

    fields: list[bytes] = []
    data, at = _data(group), 8
    while len(fields) < 4 and at + 4 <= len(data):
        (length,) = struct.unpack_from("<I", data, at)
        fields.append(data[at + 4 : at + 4 + length])
        at += 4 + length
    native = fields[3] if len(fields) == 4 else b""
    return embed(collector, "object", native) if native.startswith(COMPOUND) else embed_packaged(collector, native)


def _form_value(group: str, collector: Collector) -> str:
    """A tick box or a drop-down list keeps its value in the field. A text field's is in the text."""
    value = _number(group, "ffres", _AS_BY_DEFAULT)
    value = _number(group, "ffdefres") if value == _AS_BY_DEFAULT else value
    if _number(group, "fftype") == 1:
        return markup.box(value)
    return "".join(re.findall(r"\\ffl ([^}]*)", group)[value : value + 1])


def _equation(group: str, collector: Collector) -> str:
    collector.note("Its equations are only marked. Save it as DOCX to have them read.")
    return "[Equation]"


def _data(group: str) -> bytes:
    if binary := re.search(r"\\bin(\d+) ?", group):
        return group[binary.end() : binary.end() + int(binary[1])].encode("latin-1")
    digits = re.sub(r"[^0-9a-fA-F]+", "", re.sub(r"\\[a-z]+-?\d*", "", group[:-1].rpartition("}")[2]))
    return bytes.fromhex(digits[: len(digits) // 2 * 2])


# What gives the text that stands for each kind of group.
PARTS = {"pict": _picture, "sp": _picture, "objdata": _embedded_object, "formfield": _form_value, "mmath": _equation}
