"""One sheet's cells, as a reader of any format hands them over. Rows and columns count from 0."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Union

from ..markdown import colours, markup, symbols, tables
from ..markdown.markup import Look, Run
from ..reading import DamagedError
from .addresses import LAST_COLUMN, address, moved
from .number_formats import exact_formatter, formatter

MAX_CHARACTERS = 200_000_000  # of one sheet's values
# A sheet past both of these is about 100,000 tokens or more. That is better computed from than read.
LARGE_CHARACTERS, LARGE_ROWS = 250_000, 200
MAX_FORMULAS = 100_000  # in one sheet, where a formula that is filled down counts once
CELL_AREA = 48 * 15  # square points, at the usual width and height
AS_THE_CELL = Look()  # for a run without a font of its own
_SEPARATOR = "\0"


class Formatted(NamedTuple):
    """A number that the file stores together with the text that it shows."""

    shown: str
    exact: str


Content = Union[str, float, Formatted, list[Run]]


class Style:
    def __init__(self, code: str = "", look: Look = markup.PLAIN, from_1904: bool = False) -> None:
        """`code` is a number format. Bold and italic are dropped: in a sheet they are layout."""
        if code == ";;;":  # it shows neither numbers nor text
            code, look = "", look.plus(markup.HIDDEN)
        self.shown, self.exact = formatter(code, from_1904), exact_formatter(code, from_1904)
        if re.search(r"(?i)\[(red|blue|green|yellow|cyan|magenta|black|white|color)", code.partition(";")[0]):
            look = look._replace(colour="")  # the format's colour goes before the font's
        self.look = look.switched(markup.EMPHASIS, False)
        self.is_marked = bool(markup.marks_of(self.look)) or symbols.is_symbolic(look.font)
        self.is_filled = colours.is_known(look.fill)

    def marked(self, text: str) -> str:
        return markup.inline([(text, self.look)])


class Formula(NamedTuple):
    text: str  # as it reads in its first row
    first_row: int
    last_row: int  # that it is filled down to


class Sheet:
    def __init__(self, name: str, hidden: bool = False) -> None:
        self.name, self.hidden = name, hidden
        self.is_large = False
        self.last_row = -1
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.merged: list[tuple[range, range]] = []  # rows and columns
        self.fills: dict[int, dict[int, str]] = {}  # of empty cells, by row and column
        self.filled_texts: Counter[tuple[int, str]] = Counter()  # how many cells with text have a column and a fill
        self.formulas: defaultdict[int, list[Formula]] = defaultdict(list)  # by column
        self.formulas_left = MAX_FORMULAS
        self.uncomputed = False  # some cells show a formula
        self.below: list[str] = []  # charts, text boxes, pictures
        self.remarks: list[str] = []  # comments, headers and footers
        self._shown: dict[int, list[str]] = {}
        self._exact: dict[int, bytes] = {}  # a row's cells in one string take a fifth of the memory
        self._size = 0

    def add_row(self, number: int, cells: Iterable[tuple[int, Content, Style]]) -> None:
        """Each cell is its column, its content and its style. This is the inner loop of a large workbook."""
        shown, exact = self._shown.get(number, []), self.exact_row(number)
        is_large, fills = self.is_large, dict[int, str]()
        for column, content, style in cells:
            if style.is_filled:
                fills[column] = style.look.fill
            if isinstance(content, float):
                value = style.exact(content)
                text = value if is_large else style.shown(content)
            elif isinstance(content, str):
                text = value = content
            else:
                text, value = _rich(content, style)
            if not (text or value) or column > LAST_COLUMN:
                continue
            if style.is_marked and not isinstance(content, list):
                text, value = style.marked(text), style.marked(value)
            if column == len(exact) == len(shown):
                shown.append(text)
                exact.append(value)
            else:
                _put(shown, column, text)
                _put(exact, column, value)
        if fills:
            self._add_fills(number, fills, exact)
        if exact:
            self._store(number, shown, exact)

    def add_formula(self, row: int, column: int, text: str) -> None:
        known = self.formulas[column]
        if known and (last := known[-1]).last_row == row - 1 and moved(last.text, row - last.first_row, 0) == text:
            known[-1] = Formula(last.text, last.first_row, row)
        else:
            self.formulas_left -= 1
            known += [Formula(text, row, row)] * (self.formulas_left >= 0)

    def add_comment(self, row: int, column: int, author: str, text: str, kind: str = "Comment") -> None:
        about = f"{address(row, column)} {markup.quoted(self.cell(row, column))}".strip()
        self.remarks.append(markup.comment(author, text.removeprefix(f"{author}:").strip() or text, about, kind))

    def add_tick_box(self, row: int, column: int, ticked: object, label: str) -> None:
        """A form's control floats over the sheet, and is put into the cell where it begins."""
        parts = self.cell(row, column), markup.box(ticked), markup.one_line(label)
        self.put(row, min(column, LAST_COLUMN), " ".join(filter(None, parts)))

    def add_link(self, row: int, column: int, target: str) -> None:
        if text := self.cell(row, column):
            self.put(row, column, markup.link(text, target))

    def numbers(self) -> list[int]:
        """Of the rows that hold something."""
        return sorted(self._exact if self.is_large else self._shown)

    def row(self, number: int) -> list[str]:
        """As the sheet shows it, or for a large sheet as exact values."""
        return self.exact_row(number) if self.is_large else self._shown.get(number, [])

    def exact_row(self, number: int) -> list[str]:
        packed = self._exact.get(number)
        return packed.decode().split(_SEPARATOR) if packed else []

    def cell(self, row: int, column: int) -> str:
        return "".join(self.row(row)[column : column + 1])

    def put(self, number: int, column: int, text: str) -> None:
        _put(cells := self.row(number), column, text)
        self._store(number, cells, cells)

    def _add_fills(self, number: int, fills: dict[int, str], texts: list[str]) -> None:
        self.filled_texts.update(each for each in fills.items() if each[0] < len(texts) and texts[each[0]])
        if standing_out := tables.telling_fills(texts, fills if texts else {-1: "", **fills}):
            self.fills[number] = standing_out

    def _store(self, number: int, shown: list[str], exact: list[str]) -> None:
        packed = _SEPARATOR.join(exact)
        if packed.count(_SEPARATOR) >= len(exact):
            packed = _SEPARATOR.join(value.replace(_SEPARATOR, "") for value in exact)
        self._size -= len(self._exact.get(number, b""))
        self._exact[number] = stored = packed.encode("utf-8", "replace")
        self._size += len(stored)
        if self._size > MAX_CHARACTERS:
            raise DamagedError(f"A sheet is past the limit of {MAX_CHARACTERS:,} characters. Query it by script.")
        if self._size > LARGE_CHARACTERS and len(self._exact) > LARGE_ROWS and not self.is_large:
            self.is_large, self._shown = True, {}
        if not self.is_large and any(shown):
            self._shown[number] = shown


def _rich(content: Formatted | list[Run], style: Style) -> tuple[str, str]:
    if isinstance(content, Formatted):
        return content
    text = markup.inline(_in_cell(content, style.look))
    return text, text


def _in_cell(runs: list[Run], cell: Look) -> Iterator[Run]:
    """A run with a font of its own does not take the cell's font, but it does lie on the cell's fill."""
    for text, look in runs:
        own = look.switched(markup.EMPHASIS, False)._replace(fill=cell.fill, page=cell.page)
        yield text, cell if look is AS_THE_CELL else own


def _put(cells: list[str], column: int, text: str) -> None:
    cells += [""] * (column + 1 - len(cells))
    cells[column] = text


def page_margin(label: str, coded: str) -> list[str]:
    """A printed header or footer, without Excel's codes for fonts, alignment and page numbers."""
    codes = r'&(?:"[^"]*"|K\w\w[\w+-]\w{3}|\d+|[A-Z&])'
    text = re.sub(codes, lambda code: {"&&": "&", "&L": " ", "&C": " ", "&R": " "}.get(code[0], ""), coded)
    return markup.margins(label, [markup.one_line(text)])
