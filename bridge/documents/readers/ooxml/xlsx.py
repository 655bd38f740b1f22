"""Excel workbooks. A sheet is read row by row, so that only its text stays in memory."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import FIGURE_SHARE, PAGE_AREA, Collector, Figure
from ..containers.elements import attribute, integer, is_set, outermost, take_finished, without_namespaces
from ..containers.package import Package
from ..markdown import markup
from ..reading import DamagedError, Reading
from ..workbooks.addresses import LAST_COLUMN, area, position
from ..workbooks.sheets import CELL_AREA, Sheet, page_margin
from ..workbooks.workbook import reading_of
from . import drawings
from .black_boxes import OverCells
from .cells import Cells, formula_text, painted_rows, plain_text
from .drawings import Part

_MARGINS = re.compile(r"(?:odd|even|first)(Header|Footer)")


def read(source: Path) -> Reading:
    with Package(source) as package:
        book = Part(package, package.main_part() or "", Collector()).themed()
        root = book.xml()
        names = [(each.get("name", ""), formula_text(each.text or "")) for each in root.iterfind("definedNames/*")]
        return reading_of(_sheets(book, root), book.collector, names=names)


def _sheets(book: Part, root: Element) -> Iterator[Sheet]:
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
    painted, black_boxes = painted_rows(part), OverCells(part)
    for root, whole in part.package.growing(part.name):
        rows = take_finished(root.find("{*}sheetData"), whole)
        cells.add_rows(sheet, rows, painted)
        black_boxes.note_heights(rows)
    without_namespaces(root)
    sheet.merged = [area(each.get("ref", "")) for each in root.iterfind("mergeCells/mergeCell")]
    black_boxes.cover(sheet, root)
    if root.find(".//conditionalFormatting") is not None:
        part.collector.note("Colours and marks that conditional formatting adds are not in the Markdown.")
    if any(root.find(name) is not None for name in ("picture", "legacyDrawingHF")):
        sheet.remarks.append(markup.aside("Watermark or logo", _page_pictures(part, root)))
    for columns in root.iterfind("cols/col"):
        if is_set(columns, "hidden"):
            sheet.hidden_columns.update(range(integer(columns, "min") - 1, min(integer(columns, "max"), LAST_COLUMN)))
    _add_comments(sheet, part, people)
    for link in root.iterfind("hyperlinks/hyperlink"):
        if address := part.address(link):
            sheet.add_link(*position(link.get("ref", "")), address)
    _add_tick_boxes(sheet, part, root)
    _add_drawings(sheet, part, root)


def _add_tick_boxes(sheet: Sheet, part: Part, root: Element) -> None:
    """Excel writes their drawing as loose HTML, which an XML parser may refuse."""
    name = part.target(root.find("legacyDrawing"))
    shapes = re.split(r"<(?:\w+:)?shape\b", part.package.read(name).decode("utf-8", "replace") if name else "")
    boxes = [shape for shape in shapes if re.search(r'ObjectType="(Checkbox|Radio)"', shape)]
    ticks = [bool(re.search(r"<\w+:Checked(/>|>\s*1)", shape)) for shape in boxes]
    if boxes and not any(ticks):  # LibreOffice keeps the states only in a part for each control, in the same order
        controls = (
            part.package.xml(own) for each in outermost(root, ("control",)) if "ctrlProp" in (own := part.target(each))
        )
        states = [
            each.get("checked") == "Checked" for each in controls if each.get("objectType") in ("CheckBox", "Radio")
        ]
        ticks = states if len(states) == len(boxes) else ticks
    for shape, ticked in zip(boxes, ticks):
        # An anchor is the left, top, right and bottom cells, each followed by an offset.
        anchor = re.findall(r"-?\d+", "".join(re.findall(r"Anchor>([^<]*)</", shape)))
        column, top, bottom = (max(int(anchor[at]), 0) for at in (0, 2, 6)) if len(anchor) == 8 else (0, 0, 0)
        label = re.sub(r"<[^>]*>", "", "".join(re.findall(r"(?s)<div\b.*?</div>", shape)))
        sheet.add_tick_box((top + bottom) // 2, column, ticked, unescape(label))


def _add_drawings(sheet: Sheet, part: Part, root: Element) -> None:
    for margin in root.iterfind("headerFooter/*"):
        if kind := _MARGINS.fullmatch(margin.tag):
            sheet.remarks += page_margin(kind[1], margin.text or "")
    for drawing in part.linked("drawing"):
        for anchor in drawing.xml():
            sheet.below += drawings.contents(drawing, anchor, _area(anchor) / PAGE_AREA)
    for embedded in (*part.linked("oleObject"), *part.linked("package")):
        sheet.below.append(drawings.embedded_file(part, embedded.name))


def _page_pictures(part: Part, root: Element) -> str:
    """Excel has no watermarks, so people put a picture behind the sheet or into its printed header."""
    names = [part.target(root.find("picture"))]
    if margins := part.target(root.find("legacyDrawingHF")):
        names += part.package.linked(margins, "image")
    figures = [Figure(name, part.package.later(name), FIGURE_SHARE) for name in names if name]
    markers = " ".join(map(part.collector.picture, figures))
    part.collector.take_figures()  # they are not weighed against the sheet's text
    return markers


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
                text = markup.join(map(plain_text, each.iterfind("text")))
                sheet.add_comment(*position(each.get("ref", "")), authors.get(integer(each, "authorId"), ""), text)
