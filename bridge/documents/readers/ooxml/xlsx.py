"""Excel workbooks. A sheet is read row by row, so that only its text stays in memory."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector
from ..containers.elements import attribute, integer, is_set, take_finished, without_namespaces
from ..containers.package import Package
from ..markdown import markup
from ..markdown.sheets import CELL_AREA, LAST_COLUMN, Sheet, page_margin, position, reading_of
from ..reading import DamagedError, Reading
from . import drawings
from .cells import Cells, rich_text
from .drawings import Part

_MARGINS = re.compile(r"(?:odd|even|first)(Header|Footer)")


def read(source: Path) -> Reading:
    with Package(source) as package:
        book = Part(package, package.main_part() or "", Collector())
        return reading_of(_sheets(book), book.collector)


def _sheets(book: Part) -> Iterator[Sheet]:
    root = book.xml()
    # Libraries that cannot calculate all write this id, and ask Excel to calculate on opening.
    never_calculated = is_set(root.find("calcPr[@calcId='124519']"), "fullCalcOnLoad")
    cells = Cells(book, is_set(root.find("workbookPr"), "date1904"), never_calculated)
    people = {each.get("id", ""): each.get("displayName", "") for part in book.linked("person") for each in part.xml()}
    entries = root.findall("sheets/sheet")
    damaged = 0
    for entry in entries:
        sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
        try:
            if attribute(entry, "id"):  # a sheet of macros has no part
                _fill(sheet, book.other(book.target(entry)), cells, people)
        except DamagedError:
            damaged += 1
            if damaged == len(entries):
                raise
            sheet.remarks.append("This sheet is damaged or too large: it is not all here.")
            book.collector.lose("A sheet is damaged or too large, and the Markdown says which.")
        yield sheet


def _fill(sheet: Sheet, part: Part, cells: Cells, people: dict[str, str]) -> None:
    for root, whole in part.package.growing(part.name):
        cells.add_rows(sheet, take_finished(root.find("{*}sheetData"), whole))
    without_namespaces(root)
    for columns in root.iterfind("cols/col"):
        if is_set(columns, "hidden"):
            sheet.hidden_columns.update(range(integer(columns, "min") - 1, min(integer(columns, "max"), LAST_COLUMN)))
    _add_comments(sheet, part, people)
    for link in root.iterfind("hyperlinks/hyperlink"):
        if address := part.address(link):
            sheet.add_link(*position(link.get("ref", "")), address)
    for margin in root.iterfind("headerFooter/*"):
        if kind := _MARGINS.fullmatch(margin.tag):
            sheet.remarks += page_margin(kind[1], margin.text or "")
    for drawing in part.linked("drawing"):
        for anchor in drawing.xml():
            sheet.below += drawings.contents(drawing, anchor, _area(anchor) / PAGE_AREA)
    for embedded in (*part.linked("oleObject"), *part.linked("package")):
        sheet.below.append(drawings.embedded_file(part, embedded.name))


def _area(anchor: Element) -> float:
    if anchor.find("to") is None:
        return drawings.area(anchor.find(".//ext[@cx]"))
    columns, rows = (
        int(anchor.findtext(f"to/{way}", "0")) - int(anchor.findtext(f"from/{way}", "0")) for way in ("col", "row")
    )
    return drawings.area(anchor.find(".//xfrm/ext")) or max(columns, 1) * max(rows, 1) * CELL_AREA


def _add_comments(sheet: Sheet, part: Part, people: dict[str, str]) -> None:
    """A thread is stored twice: as itself, and as a plain note for older versions of Excel."""
    threaded = set()
    for listing in part.linked("threadedComment"):
        for each in listing.xml().iterfind("threadedComment"):
            threaded.add(each.get("ref", ""))
            kind = "Reply" if each.get("parentId") else "Resolved comment" if is_set(each, "done") else "Comment"
            author = people.get(each.get("personId", ""), "")
            sheet.add_comment(*position(each.get("ref", "")), author, each.findtext("text", ""), kind)
    for listing in part.linked("comments"):
        root = listing.xml()
        authors = dict(enumerate(author.text or "" for author in root.iterfind("authors/author")))
        for each in root.iterfind("commentList/comment"):
            if each.get("ref") not in threaded:
                text = markup.join(map(rich_text, each.iterfind("text")))
                sheet.add_comment(*position(each.get("ref", "")), authors.get(integer(each, "authorId"), ""), text)
