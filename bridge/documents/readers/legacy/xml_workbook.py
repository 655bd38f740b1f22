"""Excel 2003's XML workbook, which business software often exports under the ending .xls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..collector import Collector
from ..containers.elements import attribute, integer, is_set, without_namespaces
from ..markdown import colours, markup
from ..markdown.markup import Look, Run
from ..reading import CUT_SHORT, DamagedError, Reading
from ..workbooks.addresses import LAST_COLUMN
from ..workbooks.sheets import Content, Sheet, Style
from ..workbooks.workbook import reading_of

_NAMED_FORMATS = {"Fixed": "0.00", "Standard": "#,##0.00", "Percent": "0.00%", "Scientific": "0.00E+00"}
_MARKS = {"S": markup.STRUCK, "Sup": markup.RAISED, "Sub": markup.LOWERED}
_SHIFTS = {"Superscript": markup.RAISED, "Subscript": markup.LOWERED}


def read(source: Path) -> Reading:
    try:
        book = without_namespaces(fromstring(source.read_bytes().lstrip()))
    except ParseError as error:
        raise DamagedError(CUT_SHORT) from error
    styles = defaultdict(Style, {attribute(each, "ID"): _style(each) for each in book.iter("Style")})
    names = [
        (attribute(each, "Name"), attribute(each, "RefersTo").removeprefix("=")) for each in book.iter("NamedRange")
    ]
    return reading_of((_sheet(each, styles) for each in book.iterfind("Worksheet")), Collector(), names=names)


def _style(style: Element) -> Style:
    code, font = attribute(style.find("NumberFormat"), "Format"), style.find("Font")
    marks = markup.STRUCK * is_set(font, "StrikeThrough") | _SHIFTS.get(attribute(font, "VerticalAlign"), 0)
    colour, fill = (colours.parse(attribute(each, "Color")) for each in (font, style.find("Interior")))
    # Other named formats follow the reader's region.
    return Style(
        _NAMED_FORMATS.get(code, code if "0" in code else ""), Look(marks, attribute(font, "FontName"), colour, fill)
    )


def _sheet(worksheet: Element, styles: dict[str, Style]) -> Sheet:
    sheet = Sheet(attribute(worksheet, "Name"), "Hidden" in worksheet.findtext("WorksheetOptions/Visible", ""))
    for number, row in _placed(worksheet.iterfind("Table/Row"), "Span"):
        cells = {at: cell for at, cell in _placed(row.iterfind("Cell"), "MergeAcross") if 0 <= at < LAST_COLUMN}
        styled = [
            (at, cell, styles[attribute(cell, "StyleID") or attribute(row, "StyleID")]) for at, cell in cells.items()
        ]
        sheet.add_row(number, [(at, _content(sheet, cell, style), style) for at, cell, style in styled])
        if is_set(row, "Hidden"):
            sheet.hidden_rows.add(number)
        for column, cell in cells.items():
            if formula := attribute(cell, "Formula"):
                sheet.add_formula(number, column, formula.removeprefix("="))
            down, across = integer(cell, "MergeDown"), integer(cell, "MergeAcross")
            if down or across:
                sheet.merged.append((range(number, number + down + 1), range(column, column + across + 1)))
            for comment in cell.iterfind("Comment"):
                sheet.add_comment(number, column, attribute(comment, "Author"), "".join(comment.itertext()))
    return sheet


def _placed(elements: Iterator[Element], spanning: str) -> Iterator[tuple[int, Element]]:
    last = 0
    for element in elements:
        last = integer(element, "Index", last + 1)
        yield last - 1, element
        last += integer(element, spanning)


def _runs(parent: Element, look: Look) -> Iterator[Run]:
    yield parent.text or "", look
    for element in parent:
        own = look._replace(
            font=attribute(element, "Face", look.font), colour=colours.parse(attribute(element, "Color")) or look.colour
        )
        yield from _runs(element, own.plus(_MARKS.get(element.tag, 0)))
        yield element.tail or "", look


def _content(sheet: Sheet, cell: Element, style: Style) -> Content:
    data = cell.find("Data")
    if data is not None and len(data):
        return list(_runs(data, style.look))
    text, kind = "" if data is None else "".join(data.itertext()).strip(), attribute(data, "Type")
    if data is None and (formula := attribute(cell, "Formula")):
        sheet.uncomputed = True
        return formula
    if kind == "Number":
        with suppress(ValueError):
            return float(text)
    if kind == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    return text.removesuffix(".000").removesuffix("T00:00:00") if kind == "DateTime" else text
