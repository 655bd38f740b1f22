"""Sheets of any format as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ..collector import Collector, has_text
from ..reading import DamagedError, Reading
from . import markup

MAX_CHARACTERS = 100_000_000  # of one sheet's Markdown
LAST_COLUMN = 16_384
CELL_AREA = 48 * 15  # square points, at the usual width and height
_MAX_TITLE_ROWS = 8


class Sheet:
    def __init__(self, name: str, hidden: bool = False) -> None:
        self.name, self.hidden = name, hidden
        self.rows: dict[int, list[str]] = {}  # rows and columns count from 0
        self.last_row = self.last_column = -1
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.uncomputed = False  # some cells show a formula
        self.below: list[str] = []  # charts, text boxes, pictures
        self.remarks: list[str] = []  # comments, headers and footers
        self._size = 0

    def add_row(self, number: int, cells: list[str]) -> None:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows[number] = cells
            self._size += 3 * len(cells) + sum(map(len, cells))
            if self._size > MAX_CHARACTERS:
                raise DamagedError(f"A sheet is past the limit of {MAX_CHARACTERS:,} characters. Query it by script.")

    def shown_at(self, row: int, column: int) -> str:
        cells = self.rows.get(row, ())
        return cells[column] if column < len(cells) else ""

    def add_comment(self, row: int, column: int, author: str, text: str, kind: str = "Comment") -> None:
        about = f"{column_name(column)}{row + 1} {markup.quoted(self.shown_at(row, column))}".strip()
        self.remarks.append(markup.comment(author, text.removeprefix(f"{author}:").strip() or text, about, kind))

    def add_link(self, row: int, column: int, address: str) -> None:
        if text := self.shown_at(row, column):
            self.rows[row][column] = markup.link(text, address)


@cache
def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


@cache
def column_number(name: str) -> int:
    if not name.isalpha():
        raise ValueError("not a column's name")
    return (26 * (column_number(name[:-1]) + 1) if len(name) > 1 else 0) + ord(name[-1].upper()) - 65


def position(address: str) -> tuple[int, int]:
    """The row and column of "B7", or of the first cell of "B7:C9"."""
    found = re.match(r"\$?([A-Z]{1,3})\$?(\d+)", address)
    return (int(found[2]) - 1, column_number(found[1])) if found else (0, 0)


def page_margin(label: str, coded: str) -> list[str]:
    """A printed header or footer, without Excel's codes for fonts, alignment and page numbers."""
    codes = r'&(?:"[^"]*"|K\w\w[\w+-]\w{3}|\d+|[A-Z&])'
    text = re.sub(codes, lambda code: {"&&": "&", "&L": " ", "&C": " ", "&R": " "}.get(code[0], ""), coded)
    return markup.margins(label, [markup.one_line(text)])


def reading_of(sheets: Iterable[Sheet], collector: Collector, after: Sequence[str] = ()) -> Reading:
    """Takes one sheet at a time, so that only its cells are in memory and its pictures are weighed alone."""
    blocks = []
    worded = False
    for sheet in sheets:
        content = markup.join([*_tables(sheet), *sheet.below])
        pictorial = collector.weigh(content)
        worded = worded or has_text(content) or any(sheet.remarks)
        state = " (hidden)" if sheet.hidden else ""
        state += " (mainly pictures)" if pictorial else "" if content or any(sheet.remarks) else " (empty)"
        blocks += [markup.heading(2, f"Sheet: {sheet.name}{state}"), content, *sheet.remarks]
        if sheet.hidden or sheet.hidden_rows & sheet.rows.keys():
            collector.note("Hidden sheets, rows and columns are included, and marked as hidden.")
        if sheet.uncomputed:
            collector.lose("Some formulas have no stored result, so their cells show the formula and not a value.")
    return collector.reading(markup.join([*blocks, *after]) if worded or after else "")


def _tables(sheet: Sheet) -> Iterator[str]:
    """Empty rows and columns are left out, and a title above the header stands above the table."""
    numbers = sorted(sheet.rows)
    if not sheet.uncomputed:
        titles = _title_rows(sheet, numbers)
        for number in numbers[:titles]:
            yield markup.paragraph(sheet.rows[number][-1]) + " (hidden row)" * (number in sheet.hidden_rows)
        numbers = numbers[titles:]
    if numbers:
        yield "\n".join(_lines(sheet, numbers))


def _title_rows(sheet: Sheet, numbers: list[int]) -> int:
    """Leading rows of one cell, above a row that could be a header: one whose cells are mostly words."""
    for count, number in enumerate(numbers[: _MAX_TITLE_ROWS + 1]):
        filled = [text for text in sheet.rows[number] if text]
        if len(filled) > 1:
            return count if len(filled) > 2 or all(any(map(str.isalpha, text)) for text in filled) else 0
    return 0


def _lines(sheet: Sheet, numbers: list[int]) -> Iterator[str]:
    used = _used_columns([sheet.rows[number] for number in numbers])
    gapless = used[-1] == len(used) - 1
    # A formula means nothing without the addresses that it names.
    framed = sheet.uncomputed
    width = len(used) + framed
    if framed:
        yield markup.table_head(["", *_flag_hidden([column_name(column) for column in used], used, sheet)], width)
    for number in numbers:
        row = sheet.rows[number]
        cells = list(map(markup.cell, row if gapless else (row[column] for column in used if column < len(row))))
        if number in sheet.hidden_rows:
            cells[-1] += " (hidden row)"
        if framed:
            yield markup.table_row([str(number + 1), *cells], width)
        elif number == numbers[0]:
            yield markup.table_head(_flag_hidden(cells + [""] * (width - len(cells)), used, sheet), width)
        else:
            yield markup.table_row(cells, width)


def _used_columns(rows: list[list[str]]) -> list[int]:
    width = max(map(len, rows))
    used: set[int] = set()
    for row in rows:
        used.update(column for column, text in enumerate(row) if text)
        if len(used) == width:
            break
    return sorted(used)


def _flag_hidden(cells: list[str], columns: list[int], sheet: Sheet) -> list[str]:
    return [
        f"{text} (hidden column)".strip() if at in sheet.hidden_columns else text for text, at in zip(cells, columns)
    ]
