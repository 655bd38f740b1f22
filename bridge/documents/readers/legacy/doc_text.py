"""The text of a Word 97-2003 file. Control characters in it end paragraphs and stand for pictures and fields."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from itertools import islice

from ..collector import PAGE_AREA, Collector
from ..markdown import colours, markup
from ..markdown.black_boxes import BlackBox
from ..markdown.blocks import Blocks
from ..markdown.fields import Fields
from ..markdown.markup import Look
from ..markdown.symbols import symbol
from ..reading import BROKEN_PART, PASSWORD, DamagedError, LockedError
from . import doc_tables, records
from .doc_formatting import ROW, Formatting, row_layout
from .doc_storage import STYLE, Settings, Storage, number, placed

_SYMBOL, _PICTURE_PLACE, _IS_FORM_DATA, _IS_OBJECT = 0x6A09, 0x6A03, 0x0806, 0x080A
_IN_TABLE, _ENDS_ROW, _LIST, _LIST_DEPTH = 0x2416, 0x2417, 0x460B, 0x260A
# The tables that say where each note is referred to, with the size of an entry, and where its text is.
_NOTES = {"footnote": (2, 2, 3), "endnote": (46, 2, 47), "comment": (4, 30, 5)}
_MARGINS, _ANCHORS, _HEADER_ANCHORS, _DRAWINGS, _BOXES, _HEADER_BOXES = 11, 40, 41, 50, 56, 58
_CHARACTERS = {"\t": "\t", "\v": "\n", "\x0e": "\n", "\x1e": "-"}
_FIELD_STEPS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}
_FIRST_MODERN_VERSION, _ENCRYPTED, _SECOND_TABLE = 106, 0x100, 0x200
_TABLE_DEPTH, _IS_BEHIND_TEXT = 0x6649, 0x4000
_WRAPPING, _NO_WRAPPING, _FROM_PARAGRAPH = 0x01E0, 0x0060, 0x0010  # further flags of an anchor
_MOST_PARAGRAPHS_IN_A_ROW = 500
_TWIPS_A_PAGE = 400 * PAGE_AREA


def markdown(named: Callable[[str], bytes], collector: Collector) -> str:
    """`named` gives the document's streams."""
    main = named("WordDocument")
    if len(main) < 0x200:
        raise DamagedError(BROKEN_PART)
    flags = number(main, 10, 2)
    if flags & _ENCRYPTED:
        raise LockedError(PASSWORD)
    if number(main, 2, 2) < _FIRST_MODERN_VERSION:
        return _early_version(main, collector)
    storage = Storage(main, named("1Table" if flags & _SECOND_TABLE else "0Table"), named("Data"))
    return markup.join(_Document(storage, collector).blocks())


def _early_version(main: bytes, collector: Collector) -> str:
    from ..plain import decode, label_for_locale

    collector.lose("It is from Word 95 or earlier: only its bare text is read. Save it as DOCX for the rest.")
    stored = re.sub(rb"\x13[^\x14\x15]*", b"", main[number(main, 24) : number(main, 28)]).replace(b"\0", b"")
    text = decode(stored, label_for_locale(number(main, 6, 2)), collector)
    lines = re.sub(r"[\0-\x08\x0b-\x1f]", "", text.replace("\a\a", "\n").replace("\a", "\t")).split("\n")
    return markup.join(markup.paragraph(line.strip()) for line in lines)


class _Document:
    def __init__(self, storage: Storage, collector: Collector) -> None:
        self._storage, self._collector = storage, collector
        self._formatting, self._numbering = Formatting(storage), doc_tables.numbering(storage)
        self._authors = doc_tables.authors(storage)
        self._notes: dict[int, tuple[str, str, range]] = {}  # kind, label or author, and text, by where it is marked
        for kind, (marks, size, texts) in _NOTES.items():
            entries = zip(*placed(storage.table(marks), size), self._parts(kind, texts, 0))
            for count, (position, entry, text) in enumerate(entries, 1):
                label = f"{'end' * (kind == 'endnote')}{count}"
                self._notes[position] = (
                    kind,
                    self._authors.get(number(entry, 20, 2), "") if kind == "comment" else label,
                    text,
                )
        self._boxes = dict(enumerate(self._parts("box", _BOXES, 22), 1))
        self._anchors = dict(zip(*placed(storage.table(_ANCHORS), 26)))
        drawings = storage.table(_DRAWINGS)
        shared = records.record_at(drawings, 0)
        self._store = records.picture_store(shared, storage.main)
        drawn, at = [], len(shared.body) + 9
        while (drawing := records.record_at(drawings, at)).body:  # that of the body, and that of the headers
            drawn.append(drawing)
            at += len(drawing.body) + 9
        shapes = (each for drawing in drawn for each in drawing.child(records.GROUP).children())
        self._shapes = {each.find(records.SHAPE_ID).number(0): each for each in shapes}
        in_headers = placed(storage.table(_HEADER_ANCHORS), 26)[1]
        letterings = {
            anchor: records.lettering(self._shapes.get(number(anchor), records.NOTHING)) for anchor in in_headers
        }
        self._watermarks = dict.fromkeys(letterings.values())
        backdrops = (each for each in (*self._anchors.values(), *in_headers) if not letterings.get(each))
        backgrounds = [records.fill(shape, []) for each in drawn[:1] if (shape := each.child(records.SHAPE)).body]
        is_plain = set(backgrounds) <= {"", colours.WHITE} and not any(
            number(each, 20, 2) & _IS_BEHIND_TEXT for each in backdrops
        )
        self._page = colours.WHITE if is_plain else colours.UNKNOWN

    def blocks(self) -> Iterator[str]:
        body = self._story(self._storage.stories["main"])
        self._collector.weigh(body)
        # After six separators of notes, each section has two headers, two footers, and one of each for its first page.
        margins = [self._story(part) for part in self._parts("header", _MARGINS, 0)[6:]]
        boxes = [self._story(part) for part in self._parts("header box", _HEADER_BOXES, 22)]
        yield from map(markup.watermark, self._watermarks)
        yield from markup.margins("Header", [text for at, text in enumerate(margins) if at % 6 in (0, 1, 4)] + boxes)
        yield body
        yield from markup.margins("Footer", [text for at, text in enumerate(margins) if at % 6 in (2, 3, 5)])
        rest = Blocks(self._collector)
        while self._notes:
            self._refer(next(iter(self._notes)), rest)
        yield from rest.due
        yield from (markup.aside("Text box", self._story(part)) for part in list(self._boxes.values()))

    def _parts(self, story: str, table: int, entry_size: int) -> list[range]:
        whole, starts = self._storage.stories[story], placed(self._storage.table(table), entry_size)[0]
        return [whole[start:end] for start, end in zip(starts, starts[1:])]

    def _story(self, positions: range) -> str:
        blocks = Blocks(self._collector)
        fields = Fields()
        in_box = positions.start >= self._storage.stories["box"].start
        for position, offset, width, text, settings in self._storage.runs(positions):
            look = None
            for found in re.finditer(r"[^\0-\x1f]+|[\0-\x1f]", text):
                piece = found[0]
                look = look or self._look(settings, offset + width * found.start(), blocks.column, in_box)
                if position + found.start() in self._notes:
                    self._refer(position + found.start(), blocks)
                if piece in _FIELD_STEPS:
                    blocks.runs.append((fields.step(_FIELD_STEPS[piece]), look.for_marker()))
                elif piece in "\r\a\f":
                    self._end_paragraph(blocks, piece, offset + width * found.start())
                    look = None
                elif piece == "\x01" and _IS_FORM_DATA in settings:
                    blocks.runs.append((self._form_value(settings), markup.PLAIN))
                elif fields.instructing:
                    fields.instruct(piece)
                elif shown := self._shown(piece, position + found.start(), settings, blocks):
                    own = (
                        look._replace(font="") if _SYMBOL in settings else look if piece >= "\t" else look.for_marker()
                    )
                    blocks.runs.append((shown, own.linked(fields.address)))
        if fields.instructing:
            self._collector.lose("A field in it is never closed, so the text after that place is missing.")
        return blocks.finish()

    def _look(self, run: Settings, offset: int, column: int, in_box: bool) -> Look:
        paragraph = self._paragraph(offset)
        outer = Look(page=colours.UNKNOWN if in_box else self._page)
        if number(paragraph.get(_IN_TABLE, b"")):
            following = islice(self._storage.paragraphs_from(offset), _MOST_PARAGRAPHS_IN_A_ROW)
            cells = row_layout(next((each for each in following if number(each.get(_ENDS_ROW, b""))), {}))
            is_nested = number(paragraph.get(_TABLE_DEPTH, b"")) > 1
            outer = outer.filled(cells[column].fill if column < len(cells) and not is_nested else colours.UNKNOWN)
        return self._formatting.look(run, paragraph, outer)

    def _paragraph(self, offset: int) -> Settings:
        own = self._storage.paragraph_at(offset)
        return self._formatting.styles.get(number(own[STYLE]), {}) | own

    def _shown(self, piece: str, position: int, settings: Settings, blocks: Blocks) -> str:
        if _SYMBOL in settings:
            return symbol(
                self._formatting.fonts.get(number(settings[_SYMBOL], 0, 2), ""), number(settings[_SYMBOL], 2, 2)
            ) * len(piece)
        if piece == "\x01" and _PICTURE_PLACE in settings and _IS_OBJECT not in settings:
            return self._inline_picture(number(settings[_PICTURE_PLACE]))
        if piece == "\x08" and position in self._anchors:
            return self._floating(self._anchors[position], blocks)
        return piece if piece >= " " else _CHARACTERS.get(piece, "")

    def _end_paragraph(self, blocks: Blocks, mark: str, offset: int) -> None:
        settings = self._paragraph(offset)
        if mark == "\a" and number(settings.get(_ENDS_ROW, b"")):
            row = settings.get(ROW, b"\0")
            blocks.end_row(
                struct.unpack_from(f"<{min(row[0], (len(row) - 1) // 2)}h", row, 1) if row else (), row_layout(settings)
            )
            return
        depth, level = (
            min(number(settings.get(_LIST_DEPTH, b"")), 8),
            number(settings.get(doc_tables.OUTLINE_LEVEL, b"\x09")),
        )
        label = self._numbering.next_label(str(number(settings.get(_LIST, b""))), depth) if mark != "\f" else None
        blocks.end_paragraph(
            level + 1 if level < 9 else 0, label, depth, mark == "\a" or bool(number(settings.get(_IN_TABLE, b"")))
        )
        if mark == "\a":
            blocks.end_cell()
        elif mark == "\f":
            blocks.flow.turn_page()

    def _refer(self, position: int, blocks: Blocks) -> None:
        kind, label, text = self._notes.pop(position)
        if kind == "comment":
            blocks.due.append(markup.comment(label, self._story(text)))
        else:
            blocks.runs.append((f"[^{label}]", markup.PLAIN))
            blocks.due.append(markup.footnote(label, self._story(text)))

    def _inline_picture(self, at: int) -> str:
        data = self._storage.data
        width, height, across, down = (number(data, at + place, 2) for place in (28, 30, 32, 34))
        start = at + number(data, at + 4, 2)
        if number(data, at + 6, 2) == 0x66:  # the name of its file comes first
            start += 1 + number(data, start, 1)
        drawing = records.holding(memoryview(data)[start : at + number(data, at)])
        share = width * across * height * down / 1e6 / _TWIPS_A_PAGE
        return records.drawn(
            drawing.child(records.SHAPE), records.picture_store(drawing, b""), share, self._collector, inline=True
        )

    def _floating(self, anchor: bytes, blocks: Blocks) -> str:
        name, left, top, right, bottom = struct.unpack_from("<I4i", anchor)
        found = self._shapes.get(name, records.NOTHING)
        shapes = [found] if found.kind == records.SHAPE else list(found.find_all(records.SHAPE))
        self._collector.has_shapes = True
        flags = number(anchor, 20, 2)
        is_black = records.is_rectangle(found) and colours.alike(records.fill(found, []), colours.BLACK)
        if is_black and flags & (_WRAPPING | _IS_BEHIND_TEXT) == _NO_WRAPPING:
            has_text = records.TEXT_BOX_ID in records.properties(found)
            offset = top / 20 if flags & _FROM_PARAGRAPH else None
            blocks.flow.add([BlackBox(offset, (right - left) / 20, (bottom - top) / 20, has_text)])
        markers = []
        for shape in shapes:
            box = records.properties(shape).get(records.TEXT_BOX_ID, records.NOTHING).number(0) >> 16
            if box in self._boxes:
                blocks.due.append(markup.aside("Text box", self._story(self._boxes.pop(box))))
            share = (right - left) * (bottom - top) / _TWIPS_A_PAGE / len(shapes)
            markers.append(records.drawn(shape, self._store, share, self._collector))
        return " ".join(filter(None, markers))

    def _form_value(self, settings: Settings) -> str:
        """A tick box or a drop-down list keeps its value in the field."""
        at = number(settings.get(_PICTURE_PLACE, b""))
        return doc_tables.form_value(self._storage.data[at + 68 : at + number(self._storage.data, at)])
