"""The cells of an Excel sheet as it shows them. This is the inner loop of a large workbook."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from xml.etree.ElementTree import Element

from ..collector import FIGURE_SHARE, Figure
from ..containers.elements import attribute, integer, take_finished
from ..markdown import colours
from ..markdown.markup import Run
from ..workbooks.addresses import area, column_number, moved
from ..workbooks.sheets import AS_THE_CELL, Content, Sheet, Style
from .cell_styles import CellStyles
from .drawings import Part

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_FUTURE_PREFIX = re.compile(r"_xl(?:fn|ws|pm)\.")  # the file has these before newer functions; Excel shows none


def unescaped(text: str) -> str:
    """Excel writes a control character as _x000D_, and a line break as both CR and LF or as LF alone."""
    if "_x" not in text:
        return text
    return re.sub(r"\r\n?", "\n", _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))


def plain_text(element: Element) -> str:
    """The text of a string's runs, without the reading aids that Japanese Excel keeps beside them."""
    texts = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
    return unescaped("".join(each.text or "" for each in texts)).strip()


def formula_text(stored: str) -> str:
    return (_FUTURE_PREFIX.sub("", stored) if "_xl" in stored else stored).removeprefix("=")


class Cells:
    def __init__(self, book: Part, from_1904: bool, never_calculated: bool) -> None:
        self._book = book
        self._never_calculated = never_calculated
        self._styles = CellStyles(book, from_1904)
        self._style = cache(self._styles.style)
        self._strings = [
            self._string(each)
            for part in book.linked("sharedStrings")
            for root, whole in part.package.growing(part.name)
            for each in take_finished(root, whole)
        ]
        self._shared: dict[str, tuple[str, int, int]] = {}  # a formula, and the row and column that it is written for

    def add_rows(self, sheet: Sheet, rows: list[Element], painted: list[range]) -> None:
        """`painted` are the rows that a table's style gives a colour, on which white text can be read."""
        for row in rows:
            sheet.last_row = number = int(row.get("r") or sheet.last_row + 2) - 1
            if row.get("hidden") in ("1", "true"):
                sheet.hidden_rows.add(number)
            page = colours.UNKNOWN if painted and any(number in each for each in painted) else colours.WHITE
            sheet.add_row(number, self._cells(sheet, row, number, page))

    def _cells(self, sheet: Sheet, row: Element, number: int, page: str) -> Iterator[tuple[int, Content, Style]]:
        namespace = row.tag[:-3]
        value_tag, formula_tag = namespace + "v", namespace + "f"
        column = -1
        for cell in row:
            address = cell.get("r")
            column = column_number(address.rstrip("0123456789")) if address else column + 1
            value, formula = cell.findtext(value_tag), cell.find(formula_tag)
            content = self._content(cell, value) if len(cell) else ""
            if formula is not None and (source := self._formula(formula, number, column)):
                sheet.add_formula(number, column, source)
                if not self._has_result(cell, value):
                    sheet.uncomputed, content = True, "=" + source
            yield column, content, self._style(cell.get("s", "0"), page)

    def _string(self, element: Element) -> str | list[Run]:
        if len(element) == 1 and not len(element[0]):
            return unescaped(element[0].text or "").strip()
        if element.find("{*}r/{*}rPr") is None:
            return plain_text(element)
        runs = [(unescaped(each.text or ""), AS_THE_CELL) for each in element.iterfind("{*}t")]
        for run in element.iterfind("{*}r"):
            font = run.find("{*}rPr")
            runs.append((unescaped(run.findtext("{*}t", "")), AS_THE_CELL if font is None else self._styles.font(font)))
        return runs

    def _content(self, cell: Element, value: str | None) -> Content:
        kind = cell.get("t", "n")
        if not value:
            inline = cell[-1] if cell[-1].tag.endswith("}is") else cell.find("{*}is")
            return "" if inline is None else self._string(inline)
        try:
            if kind == "s":
                return self._strings[int(value)]
            if kind == "n":
                return float(value)
        except ValueError:
            return value.strip()
        except IndexError:
            self._book.collector.lose("The text of some cells is missing from the file. They show #MISSING.")
            return "#MISSING"
        if kind == "b":
            return "FALSE" if value in ("0", "false") else "TRUE"
        if kind == "e" and cell.get("vm"):
            return self._pictures_in_cells or value
        return value.removesuffix("T00:00:00") if kind == "d" else unescaped(value).strip()

    def _formula(self, formula: Element, row: int, column: int) -> str:
        group = formula.get("si")
        if formula.text:
            text = formula_text(formula.text)
            if group:
                self._shared[group] = text, row, column
            return text
        if formula.get("t") == "dataTable":
            return f"TABLE({','.join(filter(None, map(formula.get, ('r1', 'r2'))))})"
        if group not in self._shared:
            return ""
        text, first_row, first_column = self._shared[group]
        return moved(text, row - first_row, column - first_column)

    def _has_result(self, cell: Element, value: str | None) -> bool:
        """A library that cannot calculate stores nothing, or a 0."""
        if self._never_calculated:
            return value not in (None, "", "0")
        return bool(value) or (value == "" and cell.get("t") == "str")

    @cached_property
    def _pictures_in_cells(self) -> str:
        """Such a cell stores an error, for older versions of Excel."""
        images = [image for part in self._book.linked("richValueRel") for image in part.linked("image")]
        for image in images:
            self._book.collector.picture(Figure(image.name, image.package.later(image.name), FIGURE_SHARE))
        return "[Picture]" if images else ""


def painted_rows(sheet: Part) -> list[range]:
    """The header and totals of each table that has a style, and all rows if the style is dark or the user's own."""
    found = []
    for table in (part.xml() for part in sheet.linked("table")):
        rows, style = area(table.get("ref", ""))[0], attribute(table.find("tableStyleInfo"), "name")
        if re.match("TableStyle(Light|Medium)", style):
            found += [rows[:1], rows[len(rows) - integer(table, "totalsRowCount") :]]
        elif style:
            found.append(rows)
    return found
