"""PowerPoint 97-2003. The file keeps every saved state, so the present slides are found from the last edit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ..collector import Collector
from ..containers.compound import open_compound, stream
from ..markdown import colours, markup, tables
from ..markdown.canvas import Box, Canvas, End, Shape, line_ends
from ..markdown.markup import Look, Run
from ..markdown.slides import Slide, reading_of
from ..reading import BROKEN_PART, PASSWORD, DamagedError, LockedError, Reading
from . import ppt_text, records
from .records import GROUP, NOTHING, SHAPE, Record

_DOCUMENT, _SIZES, _SLIDE_INFO, _LISTED, _SHOW_INFO, _DRAWING = 0x03E8, 0x03E9, 0x03EF, 0x03F3, 0x03F9, 0xF002
_LIST, _EDIT, _STRING, _MARGINS, _TAG_DATA, _COMMENT = 0x0FF0, 0x0FF5, 0x0FBA, 0x0FD9, 0x138B, 0x2EE0
_TEXT_BOX, _TEXT_REFERENCE, _TEXT_HEAD, _WIDE_TEXT, _NARROW_TEXT = 0xF00D, 0x0F9E, 0x0F9F, 0x0FA0, 0x0FA8
_PLACEHOLDER, _OBJECT_REFERENCE, _OBJECT, _LINK, _LINK_ID, _LINK_USE = 0x0BC3, 0x0BC1, 0x0FC3, 0x0FD7, 0x0FD3, 0x0FF2
_GROUP_FRAME, _ANCHOR_IN_GROUP, _ANCHOR = 0xF009, 0xF00F, 0xF010
_SLIDES, _MASTERS, _NOTES = range(3)
_TITLES, _BULLETED = (0, 6), (1, 7, 8)
_FORMATTING, _FONT, _SCHEME, _CONNECTION, _ANIMATION = 0x0FA1, 0x0FB7, 0x07F0, 0xF012, 0x1014
_ARROWHEADS, _ROTATION = (0x01D0, 0x01D1), 0x0004
_FLIPPED_ACROSS, _FLIPPED_DOWN = 0x40, 0x80
_MASTERS_SCHEME, _MASTERS_BACKGROUND = 0x2, 0x4
_IS_HIDDEN = 0x4
_OVERLAP = 8  # how far a table's cell may reach into the next row without spanning it, in 576ths of an inch

Text = list[Record]  # a text's head, and the records that follow it


def read(source: Path) -> Reading:
    with open_compound(source) as compound:
        folder = "PP97_DUALSTORAGE/" if compound.exists("PP97_DUALSTORAGE") else ""  # beside a copy for PowerPoint 95
        presentation = _Presentation(
            *(stream(compound, folder + name) for name in ("PowerPoint Document", "Current User", "Pictures"))
        )
    slides = [presentation.slide(*listed) for listed in presentation.listed(_SLIDES).values()]
    return reading_of(slides, presentation.collector, presentation.template_text())


def _directory(data: bytes, user: bytes) -> tuple[dict[int, Record], Record]:
    """The present records by id, and the document."""
    latest = at = records.record_at(user, 0).number(8)
    found: dict[int, Record] = {}
    seen = set()
    while at not in seen and (edit := records.record_at(data, at)).kind == _EDIT:
        if len(edit.body) > 28 and edit.number(28):
            raise LockedError(PASSWORD)
        table, place = records.record_at(data, edit.number(12)), 0
        while place < len(table.body):
            count, first = divmod(table.number(place), 1 << 20)
            for index in range(count):
                found.setdefault(first + index, records.record_at(data, table.number(place + 4 + 4 * index)))
            place += 4 + 4 * count
        seen.add(at)
        at = edit.number(8)
    document = found.get(records.record_at(data, latest).number(16), NOTHING)
    if document.kind != _DOCUMENT:
        raise DamagedError(BROKEN_PART if found else "It is damaged, or older than PowerPoint 97. Save it as PPTX.")
    return found, document


class _Presentation:
    def __init__(self, data: bytes, user: bytes, pictures: bytes) -> None:
        self.collector = Collector(numbered=False)
        self._by_id, self._document = _directory(data, user)
        self._store = records.picture_store(self._document, pictures)
        sizes = self._document.child(_SIZES)
        self._area = sizes.number(0) * sizes.number(4) or 1
        self._objects = {each.number(8): each.number(16) for each in self._document.find_all(_OBJECT)}
        self._links = {each.child(_LINK_ID).number(0): _string(each, 1) for each in self._document.find_all(_LINK)}
        self._notes = self.listed(_NOTES)
        self._masters: set[int] = set()
        self._master_pages = {name: page for name, (page, _) in self.listed(_MASTERS).items()}
        self._fonts = {each.instance: each.text().partition("\0")[0] for each in self._document.find_all(_FONT)}
        self._slide_box = Box(0, 0, sizes.number(0), sizes.number(4))
        self._scheme: list[str] = []  # the colours of the page that is being read
        self._labels: dict[int, str] = {}  # the texts of its shapes, by their ids
        self._page_canvas = Canvas(Box(0, 0, 0, 0), "", [], [])
        self._places: dict[int, int] = {}  # the index of each shape on that canvas, by its id

    def listed(self, kind: int) -> dict[int, tuple[Record, list[Text]]]:
        """Each page by its id, with the texts that the outline keeps for it."""
        pages: dict[int, tuple[Record, list[Text]]] = {}
        texts: list[Text] = []
        for listing in (each for each in self._document.children() if (each.kind, each.instance) == (_LIST, kind)):
            for each in listing.children():
                if each.kind == _LISTED:
                    texts = []
                    pages[each.number(12)] = self._by_id.get(each.number(0), NOTHING), texts
                elif each.kind == _TEXT_HEAD:
                    texts.append([each])
                elif texts:
                    texts[-1].append(each)
        return pages

    def slide(self, page: Record, outline: list[Text]) -> Slide:
        slide = Slide(bool(page.child(_SHOW_INFO).number(10, 2) & _IS_HIDDEN), lost=page is NOTHING)
        for kind, block in self._page(page, outline):
            if kind in _TITLES and not slide.title:
                slide.title = block
            elif block:
                slide.body.append(block)
        if not slide.title and not slide.body:
            slide.body += [
                records.drawn(each, self._store, 1, self.collector)
                for each in page.find(_DRAWING).children()
                if each.kind == SHAPE
            ]
        slide.figures = self.collector.take_figures()
        info = page.child(_SLIDE_INFO)
        self._masters.add(info.number(12))
        if info.number(16) in self._notes:
            slide.notes = markup.join(block for _, block in self._page(*self._notes[info.number(16)]))
            self.collector.take_figures()
        slide.footers = _margins(page)
        comments = (each for data in page.find_all(_TAG_DATA) for each in data.find_all(_COMMENT))
        slide.comments = [markup.comment(_string(each, 0), _string(each, 1).replace("\r", "\n")) for each in comments]
        return slide

    def template_text(self) -> list[str]:
        masters = [page for name, page in self._master_pages.items() if name in self._masters]
        shapes = [shape for master in masters for shape in master.find_all(SHAPE)]
        fixed = [shape for shape in shapes if shape.find(_PLACEHOLDER).number(4, 1) in (0, 9, 10)]  # footer, header
        return _margins(self._document) + [
            markup.join(self._blocks(list(each.child(_TEXT_BOX).children()))) for each in fixed
        ]

    def _page(self, page: Record, outline: list[Text]) -> Iterator[tuple[int, str]]:
        """Its blocks, each with the kind of text that it is from."""
        unplaced = dict(enumerate(outline))
        elements = list(page.find(_DRAWING).child(GROUP).children())
        shapes = list(_placed_shapes(page))
        canvas = self._canvas(page, shapes)
        places = {_name(shape): index for index, (shape, _) in enumerate(shapes)}
        self._labels, self._page_canvas, self._places = {}, canvas, places
        for element in elements:
            yield from self._element(element, unplaced, 1)
        joined = {each.number(12): each for each in page.find_all(_CONNECTION)}
        lines = [
            _ends(shape, box, joined.get(_name(shape), NOTHING)) for shape, box in shapes if records.is_line(shape)
        ]
        labels = {index: self._labels.get(name, "") for name, index in places.items()}
        yield from ((-1, block) for block in canvas.connections(lines, labels))
        for text in unplaced.values():
            yield from ((text[0].number(0), block) for block in self._blocks(text))

    def _canvas(self, page: Record, shapes: list[tuple[Record, Box | None]]) -> Canvas:
        """Also takes up the page's colour scheme."""
        info = page.child(_SLIDE_INFO)
        master, follows = self._master_pages.get(info.number(12), NOTHING), info.number(20, 2)
        schemes = (master if follows & _MASTERS_SCHEME else page).children()
        scheme = next((each for each in schemes if (each.kind, each.instance) == (_SCHEME, 1)), NOTHING)
        self._scheme = [colours.of_bytes(scheme.body[at:]) for at in range(0, len(scheme.body), 4)]
        backdrop = (master if follows & _MASTERS_BACKGROUND else page).find(_DRAWING).child(SHAPE)
        is_still = not page.find(_ANIMATION).body

        def placed(shape: Record, box: Box | None) -> Shape:
            is_mask = is_still and records.is_rectangle(shape)
            return Shape(str(_name(shape)), box, records.fill(shape, self._scheme), is_mask, _has_words(shape))

        background = records.fill(backdrop, self._scheme) if backdrop.body and master.body else colours.UNKNOWN
        template = [placed(*each) for each in _placed_shapes(master)]
        return Canvas(self._slide_box, background, template, [placed(*each) for each in shapes])

    def _element(
        self, element: Record, outline: dict[int, Text], scale: float, page: str = ""
    ) -> Iterator[tuple[int, str]]:
        if element.kind == GROUP:
            head, *members = [*element.children()] or [NOTHING]
            if records.properties(head).get(records.IS_TABLE, NOTHING).number(0) & 1:
                yield -1, self._table(members, outline)
                return
            scale *= _area(_bounds(head)) / (_area(_corners(head.child(_GROUP_FRAME))) or 1)
            for member in members:
                yield from self._element(member, outline, scale)
        elif element.kind == SHAPE:
            text = list(element.child(_TEXT_BOX).children())
            if text and text[0].kind == _TEXT_REFERENCE:
                text = outline.pop(text[0].number(0), [])
            index, pictures = self._places.get(_name(element)), self.collector.pictures_met
            look = markup.ON_UNKNOWN if index is None or not text else self._page_canvas.look(index)
            blocks = list(self._blocks(text, Look(look.marks & markup.COVERED, page=page) if page else look))
            self._labels[_name(element)] = " ".join(blocks)
            picture = records.drawn(element, self._store, scale * _area(_bounds(element)) / self._area, self.collector)
            if index is not None:
                whole = [*blocks, picture] if picture else blocks
                if (shown := self._page_canvas.shown(index, whole, self.collector, pictures)) is not whole:
                    blocks, picture = shown, ""
            kind = text[0].number(0) if text else -1
            yield from [(kind, " ".join(blocks))] if kind in _TITLES else ((kind, block) for block in blocks)
            yield -1, self._embedded(element.find(_OBJECT_REFERENCE).number(0))
            yield -1, picture

    def _table(self, shapes: list[Record], outline: dict[int, Text]) -> str:
        """A table is a group of boxes, and of lines that have no area."""
        boxes = [(bounds, shape) for shape in shapes if _area(bounds := _bounds(shape)) or shape.child(_TEXT_BOX).body]
        tops, lefts = (sorted({bounds[side] for bounds, _ in boxes}) for side in (1, 0))
        cells = {}
        for (left, top, _, bottom), shape in boxes:
            fill = records.fill(shape, self._scheme)
            text = markup.join(block for _, block in self._element(shape, outline, 0, fill or colours.UNKNOWN))
            cells[top, left] = tables.Cell(text, fill, sum(top <= each < bottom - _OVERLAP for each in tops))
        return tables.table([cells.get((top, left), tables.SPANNED) for left in lefts] for top in tops)

    def _blocks(self, text: Text, look: Look = markup.ON_UNKNOWN) -> Iterator[str]:
        formatting = next((each for each in text if each.kind == _FORMATTING), NOTHING)
        for each in text:
            if each.kind in (_WIDE_TEXT, _NARROW_TEXT):
                units = each.body[: len(each.body) // 2 * 2].cast("H") if each.kind == _WIDE_TEXT else each.body
                words = "".join(map(chr, units))
                if words.strip() != "*":  # a star holds a field's place
                    lines = _lines(ppt_text.runs(words, formatting, look, self._fonts, self._scheme))
                    yield from (
                        markup.block(line, label="" if text[0].number(0) in _BULLETED else None) for line in lines
                    )
            elif each.kind == _LINK_USE and "://" in (address := self._links.get(each.number(12), "")):
                yield f"<{address}>"

    def _embedded(self, name: int) -> str:
        stored = self._by_id.get(self._objects.pop(name, -1))
        if stored is None:
            return ""
        from ..containers.embedded import embed

        return embed(
            self.collector,
            f"object{name}",
            records.inflated(stored.body[4:]) if stored.instance else bytes(stored.body),
        )


def _lines(runs: Iterator[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    for text, look in runs:
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        for place, piece in enumerate(whole.split("\r")):
            lines += [[]] * bool(place)
            piece = re.sub(r"[\0-\x08\x0c-\x1f]", "", piece.replace("\v", "\n"))
            if piece := piece if lines[-1] else piece.lstrip():
                lines[-1].append((piece, look))
    return lines


def _name(shape: Record) -> int:
    return shape.child(records.SHAPE_ID).number(0)


def _has_words(shape: Record) -> bool:
    return any(each.kind in (_WIDE_TEXT, _NARROW_TEXT, _TEXT_REFERENCE) for each in shape.child(_TEXT_BOX).children())


def _placed_shapes(page: Record) -> Iterator[tuple[Record, Box | None]]:
    """From the back to the front."""
    return _members(page.find(_DRAWING).child(GROUP))


def _members(group: Record) -> Iterator[tuple[Record, Box | None]]:
    for element in group.children():
        if element.kind == GROUP:
            head = element.child(SHAPE)
            frame, place = Box(*_corners(head.child(_GROUP_FRAME))), _box(head)
            is_flipped = head.child(records.SHAPE_ID).number(4) & (_FLIPPED_ACROSS | _FLIPPED_DOWN)
            for shape, box in _members(element):
                yield shape, box.moved(frame, place) if box and place and not is_flipped else None
        elif element.kind == SHAPE and not element.child(_GROUP_FRAME).body:
            yield element, _box(element)


def _box(shape: Record) -> Box | None:
    """None for a shape that is turned."""
    is_placed = shape.child(_ANCHOR).body or shape.child(_ANCHOR_IN_GROUP).body
    is_upright = not records.properties(shape).get(_ROTATION, NOTHING).number(0)
    return Box(*_bounds(shape)) if is_placed and is_upright else None


def _ends(line: Record, box: Box | None, connection: Record) -> tuple[End, End]:
    flags, said = line.child(records.SHAPE_ID).number(4), records.properties(line)
    points = line_ends(box, flags & _FLIPPED_ACROSS, flags & _FLIPPED_DOWN)
    start, end = (
        End(str(connection.number(at) or ""), point, bool(said.get(tip, NOTHING).number(0)))
        for at, tip, point in zip((4, 8), _ARROWHEADS, points)
    )
    return start, end


def _string(parent: Record, instance: int) -> str:
    return next((each.text() for each in parent.children() if (each.kind, each.instance) == (_STRING, instance)), "")


def _margins(parent: Record) -> list[str]:
    return [_string(each, instance) for each in parent.children() if each.kind == _MARGINS for instance in range(3)]


def _corners(anchor: Record) -> list[int]:
    return [int.from_bytes(anchor.body[at : at + 4], "little", signed=True) for at in range(0, 16, 4)]


def _bounds(shape: Record) -> list[int]:
    """Left, top, right and bottom."""
    anchor = shape.child(_ANCHOR)
    if not anchor.body:
        return _corners(shape.child(_ANCHOR_IN_GROUP))
    top, left, right, bottom = (
        [anchor.number(at, 2) for at in range(0, 8, 2)] if len(anchor.body) == 8 else _corners(anchor)
    )
    return [left, top, right, bottom]


def _area(bounds: list[int]) -> int:
    return abs((bounds[2] - bounds[0]) * (bounds[3] - bounds[1]))
