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
from ..markdown import colours, markup
from ..markdown.markup import Look
from ..reading import PASSWORD, DamagedError, LockedError, Reading
from ..workbooks.black_boxes import CHARACTER_WIDTH, Edge, Grid
from ..workbooks.number_formats import BUILT_IN
from ..workbooks.sheets import AS_THE_CELL, CELL_AREA, Content, Sheet, Style, page_margin
from ..workbooks.workbook import reading_of
from . import records
from .xls_formulas import Formulas

_BEGIN, _END, _CONTINUE, _PASSWORD, _SHEET, _FORMULA = 0x0809, 0x000A, 0x003C, 0x002F, 0x0085, 0x0006
_MARGINS = {0x0014: "Header", 0x0015: "Footer"}
_DRAWINGS, _DRAWING, _TEXT, _CHART_TEXT, _CHART = 0x00EB, 0x00EC, 0x01B6, 0x100D, 0x1002
_BOOK, _SHEET_RANGES, _OBJECT = 0x01AE, 0x0017, 0x005D
_TICK_BOXES = (0x0B, 0x0C)  # kinds of object
_TICK_STATE, _OLDER_TICK_STATE = 0x0012, 0x000A  # parts of an object; LibreOffice writes only the second
_TEXT_OWNERS = -1  # not a kind of Excel's: where the object that each text belongs to is put
_SHARED_FORMULAS = {0x04BC: 8, 0x0221: 12}  # copied, and as an array; with where their tokens begin
_WANTED = {_PASSWORD, _SHEET, _FORMULA, _BOOK, _SHEET_RANGES, *_MARGINS}
_WANTED |= {_OBJECT, _DRAWINGS, _DRAWING, _TEXT, _CHART_TEXT, _CHART}
_ANCHOR, _SOLID, _AUTOMATIC = 0xF010, 1, 0x7FFF
_PALETTE_SIZE = 64
_SHIFTS = {1: markup.RAISED, 2: markup.LOWERED}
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
    sheet_names = [_string(each[0], 6, 1) for each in shared[_SHEET]]
    sheet_ranges = b"".join(part for each in shared[_SHEET_RANGES] for part in each)
    formulas = Formulas(book, sheet_names, [each[0] for each in shared[_BOOK]], sheet_ranges)
    defined = (each for each in book.name_obj_list if each.basic_formula_len and not each.macro)
    names = [(each.name, formulas.text(each.raw_formula[: each.basic_formula_len])) for each in defined]
    return reading_of(_sheets(book, content, shared, formulas, collector), collector, embedded, names)


def _records(content: bytes, at: int) -> Records:
    """Those of the workbook or of one sheet, with the charts on it."""
    found: Records = defaultdict(list)
    depth, last = 0, None
    while at + 4 <= len(content):
        kind, size = struct.unpack_from("<HH", content, at)
        at += 4 + size
        if kind == _CONTINUE and last is not None:
            last.append(content[at - size : at])
        elif kind in _SHARED_FORMULAS and last is not None:
            last.append(content[at - size + _SHARED_FORMULAS[kind] : at])
        elif kind in _WANTED:
            found[kind].append(last := [content[at - size : at]])
            if kind == _TEXT:
                found[_TEXT_OWNERS].append(found[_OBJECT][-1] if found[_OBJECT] else [b""])
        else:
            last = None
            depth += (kind == _BEGIN) - (kind == _END)
            if depth <= 0:
                break
    return found


def _sheets(
    book: xlrd.Book, content: bytes, shared: Records, formulas: Formulas, collector: Collector
) -> Iterator[Sheet]:
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    codes |= {key: code for key, code in BUILT_IN.items() if key in (14, 22) or not codes.get(key)}
    styles = {
        at: Style(
            codes.get(each.format_key, ""),
            _font(book, each.font_index).filled(_fill_of(book, each)),
            bool(book.datemode),
        )
        for at, each in enumerate(book.xf_list)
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
        own = _records(content, struct.unpack_from("<I", entry)[0] if entry else len(content))
        if name in book.sheet_names():
            cells = book.sheet_by_name(name)
            _fill(sheet, cells, styles, _add_formulas(sheet, formulas, own))
            _cover(sheet, cells, own)
            comments = _add_comments_and_links(sheet, cells)
            book.unload_sheet(name)
        if entry:
            _add_drawings(sheet, own, store, comments, collector)
        yield sheet


def _font(book: xlrd.Book, index: int) -> Look:
    if index >= len(book.font_list):
        return markup.PLAIN
    font = book.font_list[index]
    marks = markup.STRUCK * bool(font.struck_out) | _SHIFTS.get(font.escapement, 0)
    marks |= markup.TINY * (0 < font.height / 20 <= markup.LARGEST_TINY_POINTS)
    return Look(
        marks, font.name, colours.BLACK if font.colour_index == _AUTOMATIC else _colour(book, font.colour_index)
    )


def _fill_of(book: xlrd.Book, style: xlrd.formatting.XF) -> str:
    pattern = style.background.fill_pattern
    return (
        _colour(book, style.background.pattern_colour_index) if pattern == _SOLID else colours.UNKNOWN * bool(pattern)
    )


def _colour(book: xlrd.Book, index: int) -> str:
    return colours.of_bytes(bytes(book.colour_map.get(index) or ()))


def _fill(
    sheet: Sheet, cells: xlrd.sheet.Sheet, styles: dict[int, Style], uncomputed: dict[tuple[int, int], str]
) -> None:
    def content(row: int, column: int, kind: int, value: float | str) -> Content:
        if (row, column) in uncomputed:
            return "=" + uncomputed[row, column]
        if isinstance(value, str):
            if not (changes := cells.rich_text_runlist_map.get((row, column))):
                return value.strip()
            starts = [0, *(start for start, _ in changes), len(value)]
            looks = [AS_THE_CELL, *(_font(cells.book, font) for _, font in changes)]
            return [(value[start:end], look) for start, end, look in zip(starts, starts[1:], looks)]
        if kind == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if value else "FALSE"
        return str(xlrd.error_text_from_code.get(value, "#ERROR")) if kind == xlrd.XL_CELL_ERROR else float(value)

    sheet.hidden, plain = bool(cells.visibility), Style()
    for row in range(cells.nrows):
        typed = enumerate(zip(cells.row_types(row), cells.row_values(row)))
        sheet.add_row(
            row, [(at, content(row, at, *cell), styles.get(cells.cell_xf_index(row, at), plain)) for at, cell in typed]
        )
    sheet.merged = [(range(top, bottom), range(left, right)) for top, bottom, left, right in cells.merged_cells]
    sheet.hidden_rows = {row for row, info in cells.rowinfo_map.items() if info.hidden}
    sheet.hidden_columns = {column for column, info in cells.colinfo_map.items() if info.hidden}


def _cover(sheet: Sheet, cells: xlrd.sheet.Sheet, own: Records) -> None:
    """An anchor has each edge's cell, and its offset in 1024ths of a column or 256ths of a row."""
    grid, palette = Grid(), [_colour(cells.book, index) for index in range(_PALETTE_SIZE)]
    grid.rows.sizes = {row: info.height / 20 for row, info in cells.rowinfo_map.items()}
    grid.columns.sizes = {column: info.width / 256 * CHARACTER_WIDTH for column, info in cells.colinfo_map.items()}
    for shape in _shapes(own):
        anchor = bytes(shape.child(_ANCHOR).body)
        if records.is_rectangle(shape) and colours.alike(records.fill(shape, palette), colours.BLACK):
            edges = (
                Edge(_number(anchor, at), ruler.size(_number(anchor, at)) * _number(anchor, at + 2) / parts)
                for at, (ruler, parts) in zip((2, 6, 10, 14), [(grid.columns, 1024), (grid.rows, 256)] * 2)
            )
            grid.cover(sheet, *edges)


def _shapes(own: Records) -> Iterator[records.Record]:
    return records.holding(b"".join(part for each in own[_DRAWING] for part in each)).find_all(records.SHAPE)


def _add_comments_and_links(sheet: Sheet, cells: xlrd.sheet.Sheet) -> set[str]:
    """Gives the texts of the comments."""
    for (row, column), note in cells.cell_note_map.items():
        sheet.add_comment(row, column, note.author, note.text)
    for link in cells.hyperlink_list:
        if link.type == "url":
            sheet.add_link(link.frowx, link.fcolx, link.url_or_path)
    return {note.text for note in cells.cell_note_map.values()}


def _add_formulas(sheet: Sheet, formulas: Formulas, own: Records) -> dict[tuple[int, int], str]:
    """Gives them by row and column if none has a result. One empty result among others may be a true one."""
    stored = [each[0] for each in own[_FORMULA]]
    # Cells that share a formula point at the cell whose record it follows.
    shared = {each[0][:4]: tokens for each in own[_FORMULA] for tokens in each[1:]}
    found = {}
    for each in stored:
        row, column, tokens = _number(each, 0), _number(each, 2), each[20:]
        if is_shared := tokens[2:3] == b"\x01":
            tokens = shared.get(tokens[3:7], b"")
        found[row, column] = formulas.text(tokens[2 : 2 + _number(tokens, 0)], row, column, is_shared)
        sheet.add_formula(row, column, found[row, column])
    sheet.uncomputed = bool(stored) and all(
        each[6:14] == _NO_RESULT or (each[6:14] == bytes(8) and each[14] & 2) for each in stored
    )
    return found if sheet.uncomputed else {}


def _number(record: bytes, at: int) -> int:
    return int.from_bytes(record[at : at + 2], "little")


def _add_drawings(
    sheet: Sheet, own: Records, store: list[records.Record], comments: set[str], collector: Collector
) -> None:
    for kind, label in _MARGINS.items():
        sheet.remarks += [text for each in own[kind] for text in page_margin(label, _string(each[0], 0, 2))]
    for (head, *rest), (owner, *_) in zip(own[_TEXT], own[_TEXT_OWNERS]):
        text = ""
        while rest and len(text) < int.from_bytes(head[10:12], "little"):
            text += _characters(rest.pop(0))
        if _number(owner, 4) in _TICK_BOXES:
            sheet.below.append(f"{markup.box(_is_ticked(owner))} {markup.one_line(text)}".strip())
        elif text not in comments:
            sheet.below.append(markup.aside("Text box", markup.paragraph(text.strip())))
    if own[_CHART]:
        titles = dict.fromkeys(markup.one_line(_string(each[0], 2, 1)) for each in own[_CHART_TEXT])
        sheet.below.append(f"**Chart{': ' * bool(titles)}{'; '.join(titles)}**")
        collector.note("Charts are given by their titles and series; their data are in the sheets that they draw on.")
    for shape in _shapes(own):
        anchor = shape.child(_ANCHOR)
        columns, rows = (max(anchor.number(at + 8, 2) - anchor.number(at, 2), 1) for at in (2, 6))
        sheet.below.append(records.drawn(shape, store, columns * rows * CELL_AREA / PAGE_AREA, collector))


def _is_ticked(owner: bytes) -> bool:
    parts, at = {}, 0
    while at < len(owner):
        parts[_number(owner, at)] = _number(owner, at + 4)
        at += 4 + _number(owner, at + 2)
    return parts.get(_TICK_STATE, parts.get(_OLDER_TICK_STATE)) == 1


def _string(record: bytes, at: int, count_bytes: int) -> str:
    return _characters(record[at + count_bytes :])[: int.from_bytes(record[at : at + count_bytes], "little")]


def _characters(flagged: bytes) -> str:
    return flagged[1:].decode("utf-16-le" if flagged[:1] == b"\x01" else "latin-1", "replace")
