"""A Word 97-2003 file's tables of styles, lists, fonts and authors."""

from __future__ import annotations

import re

from ..markdown.markup import box
from ..markdown.numbering import BULLET, Level, List, Numbering
from .doc_storage import Settings, Storage, number, settings

OUTLINE_LEVEL = 0x2640
_STYLES, _FONTS, _AUTHORS, _LISTS, _EDITORS, _LIST_USES = 1, 15, 36, 73, 51, 74
_NUMERALS = {1: "I", 2: "i", 3: "A", 4: "a", 22: "01", 23: BULLET, 255: ""}
_HEADINGS = {level: level - 1 for level in range(1, 10)} | {62: 0}  # Word's own styles by number; 62 is Title
_OF_PARAGRAPHS, _OF_CHARACTERS = 1, 2
_RESTARTS, _REFORMATS = 0x10, 0x20
_AS_BY_DEFAULT = 25  # a form field with this value has its default


def _string(data: bytes, at: int) -> tuple[str, int]:
    end = at + 2 + 2 * number(data, at, 2)
    return data[at + 2 : end].decode("utf-16-le", "replace"), end


def styles(storage: Storage) -> dict[int, Settings]:
    """What each style of paragraphs or characters sets, with what it inherits."""
    table = storage.table(_STYLES)
    own: dict[int, Settings] = {}
    bases, at = {}, 2 + number(table, 0, 2)
    for index in range(number(table, 2, 2)):
        style = table[at + 2 : at + 2 + number(table, at, 2)]
        at += 2 + len(style) + len(style) % 2
        if (kind := number(style, 2, 2) & 15) in (_OF_PARAGRAPHS, _OF_CHARACTERS):
            start, own[index] = _string(style, number(table, 4, 2))[1] + 2, {}
            if kind == _OF_PARAGRAPHS:
                size = number(style, start, 2)
                own[index] = dict(settings(style[start + 4 : start + 2 + size]))
                start += 2 + size + size % 2
            own[index] |= settings(style[start + 2 : start + 2 + number(style, start, 2)])
            bases[index] = number(style, 2, 2) >> 4
            if (level := _HEADINGS.get(number(style, 0, 2) & 0xFFF)) is not None:
                own[index][OUTLINE_LEVEL] = bytes([level])

    def inherited(index: int, depth: int) -> Settings:
        return inherited(bases[index], depth + 1) | own[index] if index in own and depth < 12 else {}

    return {index: inherited(index, 0) for index in own}


def numbering(storage: Storage) -> Numbering:
    data, (start, size) = storage.tables, storage.place(_LISTS)
    count = number(data, start, 2) if size else 0
    schemes: dict[int, dict[int, Level]] = {}
    at = start + 2 + 28 * count
    for head in range(start + 2, min(at, len(data) - 28), 28):
        levels = schemes[number(data, head)] = {}
        for depth in range(1 if data[head + 26] & 1 else 9):
            levels[depth], at = _level(data, at)
    uses, lists = storage.table(_LIST_USES), {}
    at = 4 + 16 * number(uses)
    for index, head in enumerate(range(4, min(at, len(uses) - 15), 16), 1):
        levels, restarts = dict(schemes.get(number(uses, head), {})), {}
        at += 4
        for _ in range(uses[head + 12]):
            first, flags, at = number(uses, at), number(uses, at + 4), at + 8
            if flags & _REFORMATS:
                levels[flags & 15], at = _level(uses, at)
                first = levels[flags & 15].start
            if flags & _RESTARTS:
                restarts[flags & 15] = first
        lists[str(index)] = List(str(number(uses, head)), levels, restarts)
    return Numbering(lists)


def _level(data: bytes, at: int) -> tuple[Level, int]:
    form, end = _string(data, at + 28 + number(data, at + 24, 1) + number(data, at + 25, 1))
    form = re.sub("[\0-\x08]", lambda place: f"%{ord(place[0]) + 1}", form)
    return Level(
        form, _NUMERALS.get(number(data, at + 4, 1), "1"), number(data, at), bool(number(data, at + 5, 1) & 4)
    ), end


def fonts(storage: Storage) -> dict[int, str]:
    names: dict[int, str] = {}
    table, at = storage.table(_FONTS), 4
    while at < len(table):
        names[len(names)] = table[at + 40 : at + 1 + table[at]].decode("utf-16-le", "replace").partition("\0")[0]
        at += 1 + table[at]
    return names


def authors(storage: Storage, of_changes: bool = False) -> dict[int, str]:
    """Of comments, or of tracked changes. The table of the latter has a head of six bytes."""
    names: dict[int, str] = {}
    table, at = storage.table(_EDITORS if of_changes else _AUTHORS), 6 * of_changes
    while at < len(table):
        names[len(names)], at = _string(table, at)
    return names


def form_value(field: bytes) -> str:
    if not field.startswith(b"\xff\xff\xff\xff"):
        return ""
    kind, value = number(field, 4, 1) & 3, number(field, 4, 1) >> 2 & 31
    at = _string(field, 10)[1] + 2  # after its name
    value = number(field, at, 2) if value == _AS_BY_DEFAULT else value
    if kind != 2:
        return box(value) if kind == 1 else ""
    at, choice = field.find(b"\xff\xff", at + 2) + 6, ""
    for _ in range(min(value, 25) + 1):
        choice, at = _string(field, at)
    return choice
