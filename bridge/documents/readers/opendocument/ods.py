"""OpenDocument spreadsheets. Each cell holds the text that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import Collector
from ..containers.elements import attribute, integer, is_set, outermost, take_finished, without_namespaces
from ..containers.package import Package
from ..css import points
from ..markdown import markup
from ..reading import Reading
from ..workbooks.addresses import LAST_COLUMN
from ..workbooks.black_boxes import Edge, Grid
from ..workbooks.sheets import Formatted, Sheet, Style
from ..workbooks.workbook import reading_of
from .content import CONTENT, SHAPES, Content, shared_styles
from .styles import Styles

_MOST_FILLED_REPEATS = 400  # more empty cells than this in a run are a coloured background
_VALUES = ("value", "date-value", "time-value", "boolean-value", "string-value")


def read(source: Path) -> Reading:
    collector = Collector()
    with Package(source) as package:
        names: list[tuple[str, str]] = []
        return reading_of(_sheets(package, collector, names), collector, names=names)


def _sheets(package: Package, collector: Collector, names: list[tuple[str, str]]) -> Iterator[Sheet]:
    """Adds the defined names, which follow the sheets, to `names`."""
    shared = shared_styles(package)
    content = sheet = None
    cells = None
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
            cells = cells or _Cells(sheet, content)
            for element in take_finished(table, finished):
                cells.add(without_namespaces(element))
            if finished:
                book.remove(table)
                cells.finish()
                sheet.remarks += _margins(shared, table, content)
                yield sheet
                sheet = cells = None
    for each in root.iterfind("{*}body/*/{*}named-expressions/*"):
        formula = attribute(each, "expression") or f"=[{attribute(each, 'cell-range-address')}]"
        names.append((attribute(each, "name"), _formula(formula)))


def _margins(shared: Element, table: Element, content: Content) -> list[str]:
    masters = [
        each for each in shared.iter("master-page") if attribute(each, "name") == content.styles.master_page(table)
    ]
    for field in (each for master in masters for each in master.iter()):
        if field.tag in ("sheet-name", "title", "file-name", "date", "time"):
            field.text = ""  # what a field stores is only a sample
    return [*content.margins(masters, "header"), *content.margins(masters, "footer")]


class _Cells:
    def __init__(self, sheet: Sheet, content: Content) -> None:
        self._sheet, self._content = sheet, content
        self._column_styles: list[str] = []
        self._style = cache(self._named_style)
        self._grid = Grid()
        self._annotations: list[tuple[int, int, Element]] = []
        self._shapes: list[tuple[int, int, Element]] = []  # each with the row and column that it is measured from

    def add(self, element: Element) -> None:
        sheet = self._sheet
        if element.tag == "table-row":
            self._add_row(element)
        elif element.tag == "table-column":
            first = len(self._column_styles)
            repeats = min(integer(element, "number-columns-repeated", 1), LAST_COLUMN - first)
            self._column_styles += [attribute(element, "default-cell-style-name")] * repeats
            if width := points(self._content.styles.setting(element, "column-width")):
                self._grid.columns.sizes |= dict.fromkeys(range(first, first + repeats), width)
            if attribute(element, "visibility") == "collapse":
                sheet.hidden_columns.update(range(first, first + repeats))
        elif element.tag == "forms":
            self._content.controls |= {attribute(each, "id"): each for form in element.iter("form") for each in form}
        elif element.tag == "shapes":
            sheet.below.append(self._content.story(element))
            self._shapes += [(0, 0, each) for each in element]
        else:
            for each in outermost(element, ("table-row", "table-column")):
                self.add(each)

    def finish(self) -> None:
        """A comment quotes its cell, so the black boxes come first."""
        for row, column, shape in self._shapes:
            if self._content.is_black_box(shape) and not is_set(shape, "table-background"):
                x, y, width, height = (points(attribute(shape, name)) for name in ("x", "y", "width", "height"))
                edges = Edge(column, x), Edge(row, y), Edge(column, x + width), Edge(row, y + height)
                self._grid.cover(self._sheet, *edges)
        for row, column, each in self._annotations:
            self._sheet.add_comment(row, column, each.findtext("creator", ""), self._content.story(each))

    def _add_row(self, row: Element) -> None:
        sheet, first = self._sheet, self._sheet.last_row + 1
        sheet.last_row += integer(row, "number-rows-repeated", 1)
        cells: list[tuple[int, str | Formatted, Style]] = []
        annotations, controls = [], []
        column = 0
        for cell in row:
            said = {name.rpartition("}")[2]: value for name, value in cell.items()}
            columns = range(column, min(column + int(said.get("number-columns-repeated", 1)), LAST_COLUMN))
            column = columns.stop
            if len(cell) or len(columns) <= _MOST_FILLED_REPEATS or not said.keys().isdisjoint(_VALUES):
                cells += self._cells(cell, said, first, columns, attribute(row, "default-cell-style-name"))
            annotations += [(columns.start, each) for each in cell.iterfind("annotation")]
            controls += [(columns.start, self._content.tick_box(each)) for each in cell.iterfind("control")]
            for shape in (each for each in cell if each.tag in SHAPES):
                sheet.below.append(self._content.story([shape]))
                self._shapes.append((first, columns.start, shape))
        numbers = range(first, sheet.last_row + 1)
        if self._shapes and (height := points(self._content.styles.setting(row, "row-height"))):
            self._grid.rows.sizes |= dict.fromkeys(numbers[:LAST_COLUMN], height)
        for number in numbers if any(text for _, text, _ in cells) else numbers[:_MOST_FILLED_REPEATS]:
            sheet.add_row(number, cells)
            if attribute(row, "visibility") in ("collapse", "filter"):
                sheet.hidden_rows.add(number)
        for column, shown in controls:
            sheet.put(first, column, f"{sheet.cell(first, column)} {shown}".strip())
        self._annotations += [(first, *each) for each in annotations]

    def _cells(
        self, cell: Element, said: dict[str, str], row: int, columns: range, row_style: str
    ) -> Iterator[tuple[int, str | Formatted, Style]]:
        """`said` are the cell's attributes by their local names."""
        if "number-rows-spanned" in said or "number-columns-spanned" in said:
            height, width = (int(said.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
            self._sheet.merged.append((range(row, row + height), range(columns.start, columns.start + width)))
        formula = _formula(said.get("formula", ""))
        value = next((said[name] for name in _VALUES if said.get(name)), "")
        if formula and not len(cell) and "value-type" not in said:
            self._sheet.uncomputed, value = True, f"={formula}"
        for column in columns:
            style = self._style(
                said.get("style-name") or row_style or "".join(self._column_styles[column : column + 1])
            )
            if formula:
                self._sheet.add_formula(row, column, formula)
            if len(cell) == 1 and cell[0].tag == "p" and not len(cell[0]) and cell[0].text:
                text = cell[0].text.strip()
            elif text := markup.join(self._content.blocks(cell.iterfind("p"), style.look)):
                style = Style(look=markup.Look(fill=style.look.fill))  # its marks are in the text already
            is_number = said.get("value-type") in ("float", "currency", "percentage", "date") and not re.fullmatch(
                r"0\d+", text
            )
            yield (
                column,
                Formatted(text, value.replace("T", " ")) if text and value and is_number else text or value,
                style,
            )

    def _named_style(self, name: str) -> Style:
        return Style(look=self._content.styles.look(Element("table-cell"), markup.PLAIN, name))


def _formula(stored: str) -> str:
    """In the form that Excel shows: of:=SUM([.A1:.B1]) is SUM(A1:B1), and [$Costs.A1] is Costs!A1."""

    def reference(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else re.sub(r"\$?('[^']*'|[^.:]*)\.", _sheet_prefix, found[1])

    return re.sub(r'"[^"]*"|\[([^\]]*)\]', reference, stored.partition("=")[2])


def _sheet_prefix(found: re.Match[str]) -> str:
    return f"{found[1]}!" if found[1] else ""
