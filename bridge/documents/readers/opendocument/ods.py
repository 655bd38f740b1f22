"""OpenDocument spreadsheets. Each cell holds the text that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import Collector
from ..containers.elements import attribute, integer, outermost, take_finished, without_namespaces
from ..containers.package import Package
from ..markdown import markup
from ..markdown.sheets import LAST_COLUMN, Sheet, reading_of
from ..reading import Reading
from .content import CONTENT, SHAPES, Content, shared_styles
from .styles import Styles

_VALUES = ("value", "date-value", "time-value", "boolean-value", "string-value")


def read(source: Path) -> Reading:
    collector = Collector()
    with Package(source) as package:
        return reading_of(_sheets(package, collector), collector)


def _sheets(package: Package, collector: Collector) -> Iterator[Sheet]:
    shared = shared_styles(package)
    content = sheet = None
    for root, whole in package.growing(CONTENT):
        book = root.find("{*}body/{*}spreadsheet")
        if book is None:
            continue
        if content is None:
            styles = Styles(shared, *map(without_namespaces, root.iterfind("{*}automatic-styles")))
            content = Content(package, collector, styles)
        for table in book.findall("{*}table"):
            finished = whole or table is not book[-1]
            sheet = sheet or Sheet(attribute(table, "name"), content.styles.setting(table, "display") == "false")
            for element in take_finished(table, finished):
                _add(sheet, without_namespaces(element), content)
            if finished:
                book.remove(table)
                sheet.remarks += _margins(shared, table, content)
                yield sheet
                sheet = None


def _margins(shared: Element, table: Element, content: Content) -> list[str]:
    masters = [
        each for each in shared.iter("master-page") if attribute(each, "name") == content.styles.master_page(table)
    ]
    for field in (each for master in masters for each in master.iter()):
        if field.tag in ("sheet-name", "title", "file-name", "date", "time"):
            field.text = ""  # what a field stores is only a sample
    return [*content.margins(masters, "header"), *content.margins(masters, "footer")]


def _add(sheet: Sheet, element: Element, content: Content) -> None:
    if element.tag == "table-row":
        _add_row(sheet, element, content)
    elif element.tag == "table-column":
        first, sheet.last_column = (
            sheet.last_column + 1,
            sheet.last_column + integer(element, "number-columns-repeated", 1),
        )
        if attribute(element, "visibility") == "collapse":
            sheet.hidden_columns.update(range(first, min(sheet.last_column + 1, LAST_COLUMN)))
    elif element.tag == "shapes":
        sheet.below.append(content.story(element))
    else:
        for each in outermost(element, ("table-row", "table-column")):
            _add(sheet, each, content)


def _add_row(sheet: Sheet, row: Element, content: Content) -> None:
    first = sheet.last_row + 1
    sheet.last_row += integer(row, "number-rows-repeated", 1)
    texts: list[str] = []
    annotations = []
    column = 0
    for cell in row:
        repeats = integer(cell, "number-columns-repeated", 1)
        if text := _shown(sheet, cell, content):
            texts += [""] * (min(column, LAST_COLUMN) - len(texts))
            texts += [text] * min(repeats, LAST_COLUMN - len(texts))
        for each in cell:
            if each.tag == "annotation":
                annotations.append((column, each))
            elif each.tag in SHAPES:
                sheet.below.append(content.story([each]))
        column += repeats
    for number in range(first, sheet.last_row + 1) if texts else ():
        sheet.add_row(number, texts)
        if attribute(row, "visibility") in ("collapse", "filter"):
            sheet.hidden_rows.add(number)
    for column, each in annotations:
        sheet.add_comment(first, column, each.findtext("creator", ""), content.story(each))


def _shown(sheet: Sheet, cell: Element, content: Content) -> str:
    if len(cell) == 1 and cell[0].tag == "p" and not len(cell[0]) and cell[0].text:
        return cell[0].text.strip()
    if text := markup.join(content.blocks(cell.iterfind("p"))):
        return text
    formula = attribute(cell, "formula")
    if formula and not len(cell) and not attribute(cell, "value-type"):
        sheet.uncomputed = True
        return "=" + re.sub(r"\[\.?|(?<=:)\.|\]", "", formula.partition("=")[2])
    return next(filter(None, (attribute(cell, name) for name in _VALUES)), "")
