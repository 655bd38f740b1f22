"""The cells of an Excel sheet as it shows them. This is the inner loop of a large workbook."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from ..collector import FIGURE_SHARE, Figure
from ..containers.elements import integer, take_finished
from ..markdown.number_formats import BUILT_IN, formatter, general
from ..markdown.sheets import LAST_COLUMN, Sheet, column_name, column_number
from .drawings import Part

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_REFERENCE = re.compile(r""""[^"]*"|'[^']*'|(?<![\w.])(\$?)([A-Z]{1,3})(\$?)(\d+)(?![\w(!])""")


def rich_text(element: Element) -> str:
    """The text of a string's runs, without the reading aids that Japanese Excel keeps beside them."""
    if len(element) == 1 and not len(element[0]):
        text = element[0].text or ""
    else:
        texts = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
        text = "".join(each.text or "" for each in texts)
    return (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text).strip()


def moved(formula: str, rows: int, columns: int) -> str:
    """The formula as it reads when copied that far."""

    def move(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]
        column = found[2] if found[1] else column_name(max(column_number(found[2]) + columns, 0))
        return f"{found[1]}{column}{found[3]}{found[4] if found[3] else int(found[4]) + rows}"

    return _REFERENCE.sub(move, formula)


class Cells:
    def __init__(self, book: Part, from_1904: bool, never_calculated: bool) -> None:
        self._book = book
        self._never_calculated = never_calculated
        self._strings = [text for part in book.linked("sharedStrings") for text in _strings(part)]
        self._formats = {
            str(number): formatter(code, from_1904)
            for part in book.linked("styles")
            for number, code in enumerate(_format_codes(part.xml()))
        }
        self._shared: dict[str, tuple[str, int, int]] = {}  # a formula, and the row and column that it is written for

    def add_rows(self, sheet: Sheet, rows: list[Element]) -> None:
        for row in rows:
            sheet.last_row = number = int(row.get("r") or sheet.last_row + 2) - 1
            if row.get("hidden") in ("1", "true"):
                sheet.hidden_rows.add(number)
            namespace = row.tag[:-3]
            value_tag, formula_tag = namespace + "v", namespace + "f"
            texts: list[str] = sheet.rows.get(number, [])
            column = -1
            for cell in row:
                address = cell.get("r")
                column = column_number(address.rstrip("0123456789")) if address else column + 1
                if not len(cell) or column > LAST_COLUMN:
                    continue
                value, formula = cell.findtext(value_tag), cell.find(formula_tag)
                text = self._shown(cell, value)
                if formula is not None:
                    text = self._calculated(sheet, cell, formula, value, text, number, column)
                if column == len(texts):
                    texts.append(text)
                elif text:
                    texts += [""] * (column + 1 - len(texts))
                    texts[column] = text
            sheet.add_row(number, texts)

    def _shown(self, cell: Element, value: str | None) -> str:
        kind = cell.get("t", "n")
        if not value:
            return "".join(map(rich_text, cell.iterfind("{*}is"))) if kind == "inlineStr" else ""
        try:
            if kind == "s":
                return self._strings[int(value)]
            if kind == "n":
                return self._formats.get(cell.get("s", "0"), general)(float(value))
        except ValueError:
            return value.strip()
        except IndexError:
            self._book.collector.lose("The text of some cells is missing from the file. They show #MISSING.")
            return "#MISSING"
        if kind == "b":
            return "FALSE" if value in ("0", "false") else "TRUE"
        if kind == "e" and cell.get("vm"):
            return self._pictures_in_cells or value
        return value.removesuffix("T00:00:00") if kind == "d" else value.strip()

    def _calculated(
        self, sheet: Sheet, cell: Element, formula: Element, value: str | None, text: str, row: int, column: int
    ) -> str:
        group = formula.get("si")
        if group and formula.text:
            self._shared[group] = formula.text, row, column
        # A library that cannot calculate stores nothing, or a 0.
        stored = value not in (None, "") or (value == "" and cell.get("t") == "str" and not self._never_calculated)
        if stored and not (self._never_calculated and value == "0"):
            return text
        source = formula.text
        if not source and group in self._shared:
            source, first_row, first_column = self._shared[group]
            source = moved(source, row - first_row, column - first_column)
        if not source:
            return text
        sheet.uncomputed = True
        return "=" + source.removeprefix("=")

    @cached_property
    def _pictures_in_cells(self) -> str:
        """Such a cell stores an error, for older versions of Excel."""
        images = [image for part in self._book.linked("richValueRel") for image in part.linked("image")]
        for image in images:
            self._book.collector.picture(Figure(image.name, image.package.later(image.name), FIGURE_SHARE))
        return "[Picture]" if images else ""


def _strings(part: Part) -> Iterator[str]:
    for root, whole in part.package.growing(part.name):
        yield from map(rich_text, take_finished(root, whole))


def _format_codes(styles: Element) -> Iterator[str]:
    codes = BUILT_IN | {integer(each, "numFmtId"): each.get("formatCode", "") for each in styles.iterfind("numFmts/*")}
    return (codes.get(integer(style, "numFmtId"), "General") for style in styles.iterfind("cellXfs/xf"))
