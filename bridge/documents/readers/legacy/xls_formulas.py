"""The formulas of Excel 97-2003, which are stored as tokens with each operator after its operands.

xlrd has a decompiler, but it drops brackets that matter: A1-(B1-C1) comes out as A1-B1-C1.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence

import xlrd

from ..workbooks.addresses import column_name
from ..workbooks.number_formats import general

UNREAD = "(a formula that could not be read)"
_OPERATORS = dict(enumerate(["+", "-", "*", "/", "^", "&", "<", "<=", "=", ">=", ">", "<>", " ", ",", ":"], 0x03))
_AROUND = {0x12: "+{}", 0x13: "-{}", 0x14: "{}%", 0x15: "({})"}
_MISSING, _TEXT, _ATTRIBUTE, _ERROR, _TRUTH, _INTEGER, _NUMBER = 0x16, 0x17, 0x19, 0x1C, 0x1D, 0x1E, 0x1F
_FUNCTION, _VARIADIC, _NAME, _OUTER_NAME = 0x21, 0x22, 0x23, 0x39
_HINTS = {0x26: 6, 0x27: 6, 0x28: 6, 0x29: 2}  # they only help Excel to calculate; with their sizes
_DELETED = {0x2A: 4, 0x2B: 8, 0x3C: 6, 0x3D: 10}
_CELLS, _AREAS, _WITH_SHEET, _BY_OFFSET = (0x24, 0x2C, 0x3A), (0x25, 0x2D, 0x3B), (0x3A, 0x3B), (0x2C, 0x2D)
_SUM, _CHOOSE, _ADD_IN = 0x10, 0x04, 255
_ROW_MOVES, _COLUMN_MOVES = 0x8000, 0x4000
_OWN_BOOK, _ADD_INS = b"\x01\x04", b"\x01\x3a"


class Formulas:
    def __init__(self, book: xlrd.Book, sheets: Sequence[str], books: Sequence[bytes], sheet_ranges: bytes) -> None:
        """A formula names a sheet by its place in `sheet_ranges`, whose entries name one of `books` in turn."""
        self._book, self._sheets, self._books, self._sheet_ranges = book, sheets, books, sheet_ranges

    def text(self, tokens: bytes, row: int = 0, column: int = 0, is_shared: bool = False) -> str:
        stack: list[str] = []
        at = 0
        try:
            while at < len(tokens) and self._book.biff_version >= 80:
                kind = tokens[at] if tokens[at] < 0x20 else tokens[at] & 0x1F | 0x20  # without its class of value
                if kind in _CELLS or kind in _AREAS:
                    offsets = (row, column) if kind in _BY_OFFSET or (is_shared and kind in _WITH_SHEET) else (0, 0)
                    at += 1 + self._reference(kind, tokens[at + 1 : at + 11], offsets, stack)
                else:
                    at += 1 + (self._operand(kind, tokens[at + 1 :], stack) or _operator(kind, tokens[at + 1 :], stack))
        except (LookupError, struct.error):
            return UNREAD
        return stack[0] if len(stack) == 1 else UNREAD

    def _operand(self, kind: int, data: bytes, stack: list[str]) -> int:
        """Gives how many bytes it took, which is 0 for a token of another kind."""
        if kind == _TEXT:
            size = data[0] * (2 if data[1] & 1 else 1)
            text = data[2 : 2 + size].decode("utf-16-le" if data[1] & 1 else "latin-1", "replace")
            text, size = '"' + text.replace('"', '""') + '"', size + 2
        elif kind in (_ERROR, _TRUTH):
            text, size = xlrd.error_text_from_code[data[0]] if kind == _ERROR else ("FALSE", "TRUE")[data[0]], 1
        elif kind in (_INTEGER, _NUMBER):
            form = "<H" if kind == _INTEGER else "<d"
            text, size = general(struct.unpack_from(form, data)[0]), struct.calcsize(form)
        elif kind == _NAME:
            text, size = self._name(data), 4
        elif kind == _OUTER_NAME:
            is_own = self._sheet_range(data)[0] == _OWN_BOOK
            is_add_in = self._sheet_range(data)[0] == _ADD_INS
            names = self._book.addin_func_names if is_add_in else []
            text, size = self._name(data[2:]) if is_own else names[struct.unpack_from("<H", data, 2)[0] - 1], 6
        elif kind in _DELETED:
            text, size = "#REF!", _DELETED[kind]
        else:
            return 0
        stack.append(text)
        return size

    def _name(self, data: bytes) -> str:
        return str(self._book.name_obj_list[struct.unpack_from("<H", data)[0] - 1].name).removeprefix("_xlfn.")

    def _reference(self, kind: int, data: bytes, offsets: tuple[int, int], stack: list[str]) -> int:
        start, count = 2 * (kind in _WITH_SHEET), 1 + (kind in _AREAS)
        numbers = struct.unpack_from(f"<{2 * count}H", data, start)
        corners = (_address(row, column, *offsets) for row, column in zip(numbers[:count], numbers[count:]))
        stack.append((self._sheet(data) if start else "") + ":".join(corners))
        return start + 4 * count

    def _sheet_range(self, data: bytes) -> tuple[bytes, int, int]:
        book, first, last = struct.unpack_from("<3H", self._sheet_ranges, 2 + 6 * struct.unpack_from("<H", data)[0])
        return self._books[book][2:4], first, last

    def _sheet(self, data: bytes) -> str:
        book, first, last = self._sheet_range(data)
        if book != _OWN_BOOK:
            return "[another workbook]!"
        if max(first, last) >= len(self._sheets):
            return "#REF!"
        name = ":".join(dict.fromkeys([self._sheets[first], self._sheets[last]]))
        return f"{name}!" if re.fullmatch(r"[\w:]+", name) else "'" + name.replace("'", "''") + "'!"


def _operator(kind: int, data: bytes, stack: list[str]) -> int:
    """Gives how many bytes it took."""
    if kind in _OPERATORS:
        right = stack.pop()
        stack[-1] += _OPERATORS[kind] + right
    elif kind in _AROUND:
        stack[-1] = _AROUND[kind].format(stack[-1])
    elif kind == _MISSING:
        stack.append("")
    elif kind == _ATTRIBUTE:
        if data[0] & _SUM:
            stack[-1] = f"SUM({stack[-1]})"
        return 3 + (2 * int.from_bytes(data[1:3], "little") + 2 if data[0] & _CHOOSE else 0)
    elif kind in (_FUNCTION, _VARIADIC):
        number = struct.unpack_from("<H", data, kind == _VARIADIC)[0]
        count = data[0] & 0x7F if kind == _VARIADIC else xlrd.formula.func_defs[number][1]
        arguments = [stack.pop() for _ in range(count)][::-1]
        name = arguments.pop(0) if number == _ADD_IN else xlrd.formula.func_defs[number][0]
        stack.append(f"{name}({','.join(arguments)})")
        return 2 + (kind == _VARIADIC)
    else:
        return _HINTS[kind]
    return 0


def _address(row: int, column: int, rows: int, columns: int) -> str:
    """The column's number also says which of the two move when the formula is copied. An offset wraps around."""
    letters = column_name((column + columns) % 0x100) if column & _COLUMN_MOVES else "$" + column_name(column % 0x100)
    return letters + (str((row + rows) % 0x10000 + 1) if column & _ROW_MOVES else f"${row + 1}")
