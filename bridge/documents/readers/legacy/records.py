"""The nested records of PowerPoint files, and of the drawings in all three applications ([MS-ODRAW])."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from ..collector import Collector, Figure
from ..containers.expansion import most_from
from ..markdown import colours

GROUP, SHAPE, SHAPE_ID = 0xF003, 0xF004, 0xF00A
TEXT_BOX_ID, IS_TABLE = 0x0080, 0x039F
_STORED_PICTURE, _PROPERTIES, _METAFILES, _PICTURES = (
    0xF007,
    (0xF00B, 0xF122),
    range(0xF01A, 0xF01D),
    range(0xF01A, 0xF02B),
)
_WORD_ART, _PICTURE, _FILL_PICTURE, _DESCRIPTION = 0x00C0, 0x0104, 0x0186, 0x0381
_FILL_KIND, _FILL_COLOUR, _FILL_OPACITY, _FILL_SWITCHES = 0x0180, 0x0181, 0x0182, 0x01BF
_IS_FILLED, _SAYS_IF_FILLED, _OPAQUE, _IN_SCHEME = 0x10, 0x100000, 0x10000, 8
_RECTANGLES, _LINES = (1, 2), (20, *range(32, 41))  # kinds of shape
_MAX_DEPTH = 40


class Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    def children(self) -> Iterator[Record]:
        return records(self.body)

    def child(self, kind: int) -> Record:
        return next((each for each in self.children() if each.kind == kind), NOTHING)

    def find_all(self, kind: int, depth: int = 0) -> Iterator[Record]:
        for each in self.children():
            if each.kind == kind:
                yield each
            elif each.is_container and depth < _MAX_DEPTH:
                yield from each.find_all(kind, depth + 1)

    def find(self, kind: int) -> Record:
        return next(self.find_all(kind), NOTHING)

    def number(self, offset: int, size: int = 4) -> int:
        return int.from_bytes(self.body[offset : offset + size], "little", signed=size == 2)

    def text(self) -> str:
        return bytes(self.body).decode("utf-16-le", "replace").rstrip("\0")


NOTHING = Record(0, 0, False, memoryview(b""))


def records(data: bytes | memoryview, at: int = 0) -> Iterator[Record]:
    view = memoryview(data)
    while at + 8 <= len(view):
        head, kind, size = struct.unpack_from("<HHI", view, at)
        yield Record(kind, head >> 4, head & 15 == 15, view[at + 8 : at + 8 + size])
        at += 8 + size


def record_at(data: bytes | memoryview, at: int) -> Record:
    return next(records(data, at), NOTHING)


def holding(data: bytes | memoryview) -> Record:
    return Record(0, 0, True, memoryview(data))


def inflated(packed: memoryview) -> bytes:
    try:
        return zlib.decompressobj().decompress(packed, most_from(len(packed)))
    except zlib.error:
        return b""


def properties(shape: Record) -> dict[int, Record]:
    """Each property's value: four bytes, or for a long one its place in the bytes that follow the table."""
    found = {}
    for table in (each for each in shape.children() if each.kind in _PROPERTIES):
        rest = 6 * table.instance
        for at in range(0, min(rest, len(table.body)), 6):
            key, value = table.number(at, 2), table.body[at + 2 : at + 6]
            if key & 0x8000:
                value, rest = table.body[rest : rest + table.number(at + 2)], rest + table.number(at + 2)
            found[key & 0x3FFF] = NOTHING._replace(body=value)
    return found


def lettering(shape: Record) -> str:
    """The text of WordArt, which is what a watermark is made of."""
    return properties(shape).get(_WORD_ART, NOTHING).text()


def fill(shape: Record, scheme: list[str]) -> str:
    """ "" if what lies behind the shape shows through. `scheme` holds the colours that can be named by a number."""
    said = {key: value.number(0) for key, value in properties(shape).items()}
    if _PICTURE in said:
        return colours.UNKNOWN
    if said.get(_FILL_SWITCHES, 0) & (_IS_FILLED | _SAYS_IF_FILLED) == _SAYS_IF_FILLED or is_line(shape):
        return ""
    if said.get(_FILL_KIND) or said.get(_FILL_OPACITY, _OPAQUE) != _OPAQUE:
        return colours.UNKNOWN
    stored = said.get(_FILL_COLOUR, 0xFFFFFF).to_bytes(4, "little")
    if stored[3] == _IN_SCHEME:
        return dict(enumerate(scheme)).get(stored[0], colours.UNKNOWN)
    return colours.of_bytes(stored) if stored[3] in (0, 2, 4, 0xFE) else colours.UNKNOWN


def is_rectangle(shape: Record) -> bool:
    return shape.child(SHAPE_ID).instance in _RECTANGLES


def is_line(shape: Record) -> bool:
    return shape.child(SHAPE_ID).instance in _LINES


def picture_store(drawings: Record, apart: bytes) -> list[Record]:
    """The pictures that shapes refer to by number. Each follows its entry, or is in another stream."""
    return [
        record_at(entry.body, 36 + entry.number(33, 1))
        if len(entry.body) > 44 + entry.number(33, 1)
        else record_at(apart, entry.number(28))
        for entry in drawings.find_all(_STORED_PICTURE)
    ]


def drawn(shape: Record, store: list[Record], share: float, collector: Collector, inline: bool = False) -> str:
    """A shape's picture or lettering. An inline shape has a store of its own picture alone."""
    settings = properties(shape)
    number = 1 if inline else settings.get(_PICTURE, settings.get(_FILL_PICTURE, NOTHING)).number(0)
    if not 0 < number <= len(store) or (picture := store[number - 1]).kind not in _PICTURES:
        return collector.missing_picture(share) if _PICTURE in settings else lettering(shape)
    figure = Figure(bytes(picture.body[:16]), lambda: _picture_bytes(picture), share, picture.kind in _METAFILES[:2])
    return collector.picture(figure, settings.get(_DESCRIPTION, NOTHING).text())


def _picture_bytes(picture: Record) -> bytes:
    body = picture.body[32 if picture.instance & 1 else 16 :]  # after one or two hashes
    if picture.kind not in _METAFILES:
        return bytes(body[1:])
    return inflated(body[34:]) if not any(body[32:33]) else bytes(body[34:])
