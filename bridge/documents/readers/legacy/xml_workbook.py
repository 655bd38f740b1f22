"""Excel 2003's XML workbook, which business software often exports under the ending .xls."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..collector import Collector
from ..containers.elements import attribute, integer, is_set, without_namespaces
from ..markdown.number_formats import formatter
from ..markdown.sheets import LAST_COLUMN, Sheet, reading_of
from ..reading import CUT_SHORT, DamagedError, Reading

_NAMED_FORMATS = {"Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%", "Scientific": "0.00E+00"}


def read(source: Path) -> Reading:
    try:
        book = without_namespaces(fromstring(source.read_bytes().lstrip()))
    except ParseError as error:
        raise DamagedError(CUT_SHORT) from error
    codes = {attribute(style, "ID"): attribute(style.find("NumberFormat"), "Format") for style in book.iter("Style")}
    # Other named formats follow the reader's region.
    codes = {name: _NAMED_FORMATS.get(code, code if "0" in code else "") for name, code in codes.items()}
    return reading_of((_sheet(each, codes) for each in book.iterfind("Worksheet")), Collector())


def _sheet(worksheet: Element, codes: dict[str, str]) -> Sheet:
    sheet = Sheet(attribute(worksheet, "Name"), "Hidden" in worksheet.findtext("WorksheetOptions/Visible", ""))
    for number, row in _placed(worksheet.iterfind("Table/Row"), "Span"):
        cells = {at: cell for at, cell in _placed(row.iterfind("Cell"), "MergeAcross") if 0 <= at < LAST_COLUMN}
        sheet.add_row(number, [_shown(sheet, cells.get(at), codes) for at in range(max(cells, default=-1) + 1)])
        if is_set(row, "Hidden"):
            sheet.hidden_rows.add(number)
        for column, cell in cells.items():
            for comment in cell.iterfind("Comment"):
                sheet.add_comment(number, column, attribute(comment, "Author"), "".join(comment.itertext()))
    return sheet


def _placed(elements: Iterator[Element], spanning: str) -> Iterator[tuple[int, Element]]:
    last = 0
    for element in elements:
        last = integer(element, "Index", last + 1)
        yield last - 1, element
        last += integer(element, spanning)


def _shown(sheet: Sheet, cell: Element | None, codes: dict[str, str]) -> str:
    data = None if cell is None else cell.find("Data")
    text, kind = "" if data is None else "".join(data.itertext()).strip(), attribute(data, "Type")
    if data is None and (formula := attribute(cell, "Formula")):
        sheet.uncomputed = True
        return formula
    if kind == "Number":
        with suppress(ValueError):
            return formatter(codes.get(attribute(cell, "StyleID"), ""))(float(text))
    if kind == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    return text.removesuffix(".000").removesuffix("T00:00:00") if kind == "DateTime" else text
