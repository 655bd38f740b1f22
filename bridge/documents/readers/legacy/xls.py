"""Excel before 2007. xlrd reads the cells; what it passes over is taken from the records."""

from __future__ import annotations

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import xlrd

from ...formats import COMPOUND
from ..collector import PAGE_AREA, Collector
from ..containers.compound import open_compound, storages, stream
from ..containers.embedded import embed_storages
from ..markdown import markup
from ..markdown.number_formats import BUILT_IN, Shown, formatter, general
from ..markdown.sheets import CELL_AREA, Sheet, page_margin, reading_of
from ..reading import PASSWORD, DamagedError, LockedError, Reading
from . import records

_BEGIN, _END, _CONTINUE, _PASSWORD, _SHEET, _FORMULA = 0x0809, 0x000A, 0x003C, 0x002F, 0x0085, 0x0006
_MARGINS = {0x0014: "Header", 0x0015: "Footer"}
_DRAWINGS, _DRAWING, _TEXT, _CHART_TEXT, _CHART = 0x00EB, 0x00EC, 0x01B6, 0x100D, 0x1002
_WANTED = frozenset([_PASSWORD, _SHEET, _FORMULA, _DRAWINGS, _DRAWING, _TEXT, _CHART_TEXT, _CHART, *_MARGINS])
_ANCHOR = 0xF010
_NO_RESULT = b"\x03\0\0\0\0\0\xff\xff"  # as an empty text is stored, and as libraries leave a formula

Records = dict[int, list[list[bytes]]]  # by kind: each with the records that continue it


def read(source: Path) -> Reading:
    collector = Collector()
    content = source.read_bytes()
    embedded = []
    if content.startswith(COMPOUND):
        with open_compound(source) as compound:
            content = stream(compound, "Workbook") or stream(compound, "Book")
            embedded = embed_storages(collector, storages(compound, "MBD"))
    shared = _records(content, 0)
    if shared[_PASSWORD]:
        raise LockedError(PASSWORD)
    if content[4:8] == b"\x80\x06\x05\0":
        raise DamagedError("It is a Microsoft Graph chart, whose data cannot be read.")
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    )
    return reading_of(_sheets(book, content, shared, collector), collector, embedded)


def _records(content: bytes, at: int) -> Records:
    """Those of the workbook or of one sheet, with the charts on it."""
    found: Records = defaultdict(list)
    depth, last = 0, None
    while at + 4 <= len(content):
        kind, size = struct.unpack_from("<HH", content, at)
        at += 4 + size
        if kind == _CONTINUE and last is not None:
            last.append(content[at - size : at])
        elif kind in _WANTED:
            found[kind].append(last := [content[at - size : at]])
        else:
            last = None
            depth += (kind == _BEGIN) - (kind == _END)
            if depth <= 0:
                break
    return found


def _sheets(book: xlrd.Book, content: bytes, shared: Records, collector: Collector) -> Iterator[Sheet]:
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    codes |= {key: code for key, code in BUILT_IN.items() if key in (14, 22) or not codes.get(key)}
    formats = {
        at: formatter(codes.get(each.format_key, ""), bool(book.datemode)) for at, each in enumerate(book.xf_list)
    }
    modern = book.biff_version >= 80
    store = records.picture_store(records.holding(b"".join(b"".join(each) for each in shared[_DRAWINGS])), b"")
    # xlrd knows only worksheets, and no list of sheets before Excel 5.
    listed = (
        {_string(each[0], 6, 1): each[0] for each in shared[_SHEET]}
        if modern
        else dict.fromkeys(book.sheet_names(), b"")
    )
    for name, entry in listed.items():
        sheet = Sheet(name, hidden=bool(entry and entry[4] & 3))
        comments: set[str] = set()
        if name in book.sheet_names():
            comments = _fill(sheet, book.sheet_by_name(name), formats)
            book.unload_sheet(name)
        if entry:
            own = _records(content, struct.unpack_from("<I", entry)[0])
            _add_formulas(sheet, book, [each[0] for each in own[_FORMULA]])
            _add_drawings(sheet, own, store, comments, collector)
        yield sheet


def _fill(sheet: Sheet, cells: xlrd.sheet.Sheet, formats: dict[int, Shown]) -> set[str]:
    """Gives the texts of its comments."""

    def shown(row: int, column: int, kind: int, value: float | str) -> str:
        if isinstance(value, str):
            return value.strip()
        if kind == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if value else "FALSE"
        if kind == xlrd.XL_CELL_ERROR:
            return str(xlrd.error_text_from_code.get(value, "#ERROR"))
        return formats.get(cells.cell_xf_index(row, column), general)(value)

    sheet.hidden = bool(cells.visibility)
    for row in range(cells.nrows):
        typed = enumerate(zip(cells.row_types(row), cells.row_values(row)))
        sheet.add_row(row, [shown(row, column, kind, value) for column, (kind, value) in typed])
    sheet.hidden_rows = {row for row, info in cells.rowinfo_map.items() if info.hidden}
    sheet.hidden_columns = {column for column, info in cells.colinfo_map.items() if info.hidden}
    for (row, column), note in cells.cell_note_map.items():
        sheet.add_comment(row, column, note.author, note.text)
    for link in cells.hyperlink_list:
        if link.type == "url":
            sheet.add_link(link.frowx, link.fcolx, link.url_or_path)
    return {note.text for note in cells.cell_note_map.values()}


def _add_formulas(sheet: Sheet, book: xlrd.Book, formulas: list[bytes]) -> None:
    """Only where none of the sheet's formulas has a result, since an empty result may be a true one."""
    if not all(each[6:14] == _NO_RESULT or (each[6:14] == bytes(8) and each[14] & 2) for each in formulas):
        return
    for each in formulas:
        row, column = struct.unpack_from("<HH", each)
        try:
            text = xlrd.formula.decompile_formula(
                book, each[22:], each[20] | each[21] << 8, xlrd.FMLA_TYPE_CELL, row, column
            )
        except Exception:  # its decompiler is unfinished, and fails in many ways
            text = None
        cells = sheet.rows.get(row, [])
        cells += [""] * (column + 1 - len(cells))
        cells[column] = f"={text or '(a formula)'}"
        sheet.rows[row], sheet.uncomputed = cells, True


def _add_drawings(
    sheet: Sheet, own: Records, store: list[records.Record], comments: set[str], collector: Collector
) -> None:
    for kind, label in _MARGINS.items():
        sheet.remarks += [text for each in own[kind] for text in page_margin(label, _string(each[0], 0, 2))]
    drawing = [b"".join(each) for each in own[_DRAWING]]
    for head, *rest in own[_TEXT]:
        text = ""
        while rest and len(text) < int.from_bytes(head[10:12], "little"):
            text += _characters(rest.pop(0))
        if text not in comments:
            sheet.below.append(markup.aside("Text box", markup.paragraph(text.strip())))
    if own[_CHART]:
        titles = dict.fromkeys(markup.one_line(_string(each[0], 2, 1)) for each in own[_CHART_TEXT])
        sheet.below.append(f"**Chart{': ' * bool(titles)}{'; '.join(titles)}**")
        collector.note("Charts are given by their titles and series; their data are in the sheets that they draw on.")
    for shape in records.holding(b"".join(drawing)).find_all(records.SHAPE):
        anchor = shape.child(_ANCHOR)
        columns, rows = (max(anchor.number(at + 8, 2) - anchor.number(at, 2), 1) for at in (2, 6))
        sheet.below.append(records.drawn(shape, store, columns * rows * CELL_AREA / PAGE_AREA, collector))


def _string(record: bytes, at: int, count_bytes: int) -> str:
    return _characters(record[at + count_bytes :])[: int.from_bytes(record[at : at + count_bytes], "little")]


def _characters(flagged: bytes) -> str:
    return flagged[1:].decode("utf-16-le" if flagged[:1] == b"\x01" else "latin-1", "replace")
