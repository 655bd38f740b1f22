"""Addresses of cells such as B7, and how they change when a formula is copied. Rows and columns count from 0."""

from __future__ import annotations

import re
from functools import cache, lru_cache

LAST_COLUMN = 16_384

# Quoted text and the column names of tables are matched first, so that nothing inside them is taken for an address.
_REFERENCE = re.compile(
    r""""[^"]*"|'[^']*'|\[[^\]]*\]|(?<![\w.$])"""
    r"(\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w(!\[])"
)


@cache
def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


@cache
def column_number(name: str) -> int:
    if not name.isalpha():
        raise ValueError("not a column's name")
    return (26 * (column_number(name[:-1]) + 1) if len(name) > 1 else 0) + ord(name[-1].upper()) - 65


def address(row: int, column: int) -> str:
    return f"{column_name(column)}{row + 1}"


def position(reference: str) -> tuple[int, int]:
    """The row and column of "B7", or of the first cell of "B7:C9"."""
    found = re.match(r"\$?([A-Z]{1,3})\$?(\d+)", reference)
    return (int(found[2]) - 1, column_number(found[1])) if found else (0, 0)


def area(reference: str) -> tuple[range, range]:
    """The rows and columns of "B7:C9"."""
    (top, left), (bottom, right) = position(reference), position(reference.rpartition(":")[2])
    return range(top, bottom + 1), range(left, right + 1)


def moved(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads when copied that far."""
    return "".join([str(part + rows) if isinstance(part, int) else part for part in _moved_sideways(formula, columns)])


@lru_cache(maxsize=1024)
def _moved_sideways(formula: str, columns: int) -> list[str | int]:
    """In parts, of which the numbers are rows that move. A long column copies one formula many times."""
    parts: list[str | int] = []
    done = 0
    for found in _REFERENCE.finditer(formula):
        if found[1]:
            parts.append(formula[done : found.start()])
            for piece in re.findall(r"\$?[A-Z]+|\$?\d+|:", found[1]):
                moves = column_name(max(column_number(piece) + columns, 0)) if piece.isalpha() else piece
                parts.append(int(piece) if piece.isdigit() else moves)
            done = found.end()
    return [*parts, formula[done:]]
