"""Where a Word 97-2003 file keeps its text and formatting. A position counts characters, an offset bytes."""

from __future__ import annotations

import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from ..reading import BROKEN_PART, DamagedError

Settings = dict[int, bytes]  # the value of each property, by its code

STYLE = 0  # not a code of Word's: where a paragraph's style is put
STORIES = ("main", "footnote", "header", "macro", "comment", "endnote", "box", "header box")
_CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 12, 13, 33
_TABLE_ROW, _STORED_APART = 0xD608, 0x6646
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE = 512
_NARROW = 1 << 30


def number(data: bytes, at: int = 0, size: int = 4) -> int:
    return int.from_bytes(data[at : at + size], "little")


@lru_cache(maxsize=4096)
def settings(packed: bytes) -> Settings:
    found, at = {}, 0
    while at + 2 < len(packed):
        code, at = number(packed, at, 2), at + 2
        size = _OPERAND_SIZES[code >> 13]
        if code == _TABLE_ROW:
            size, at = number(packed, at, 2) - 1, at + 2
        elif not size:
            size, at = packed[at], at + 1
        found[code] = packed[at : at + size]
        at += max(size, 0)
    return found


def placed(packed: bytes, size: int) -> tuple[list[int], list[bytes]]:
    """A list of positions, and an entry of `size` bytes for each but the last."""
    count = (len(packed) - 4) // (4 + size)
    if count < 0:
        return [], []
    start = 4 * count + 4
    entries = [packed[start + size * index : start + size * (index + 1)] for index in range(count)]
    return list(struct.unpack_from(f"<{count + 1}I", packed)), entries


class Storage:
    def __init__(self, main: bytes, tables: bytes, data: bytes) -> None:
        self.main, self.tables, self.data = main, tables, data
        lengths = struct.unpack_from("<8I", main, 0x4C)
        self.stories = {name: range(end - size, end) for name, size, end in zip(STORIES, lengths, accumulate(lengths))}
        pieces = self.table(_PIECES)
        while pieces[:1] == b"\x01":
            pieces = pieces[3 + number(pieces, 1, 2) :]
        self._positions, self._pieces = placed(pieces[5:], 8)
        if not self._pieces:
            raise DamagedError(BROKEN_PART)
        self._characters = self._formatted(_CHARACTER_PAGES, 1)
        self._paragraphs = self._formatted(_PARAGRAPH_PAGES, 13)

    def place(self, index: int) -> tuple[int, int]:
        """The offset and size of one of the tables that the file's head lists."""
        return number(self.main, 0x9A + 8 * index), number(self.main, 0x9E + 8 * index)

    def table(self, index: int) -> bytes:
        offset, size = self.place(index)
        return self.tables[offset : offset + size]

    def runs(self, positions: range) -> Iterator[tuple[int, int, int, str, Settings]]:
        """Position, offset, bytes a character, text and formatting of each stretch that has one formatting."""
        position, (starts, formats) = positions.start, self._characters
        while position < min(positions.stop, self._positions[-1]):
            piece = min(max(bisect_right(self._positions, position) - 1, 0), len(self._pieces) - 1)
            offset = number(self._pieces[piece], 2)
            width = 1 if offset & _NARROW else 2
            offset = (offset % _NARROW // 2 if width == 1 else offset) + width * (position - self._positions[piece])
            run = bisect_right(starts, offset)
            length = min(positions.stop, self._positions[piece + 1]) - position
            length = max(min(length, (starts[run] - offset) // width) if run < len(starts) else length, 1)
            raw = self.main[offset : offset + width * length]
            if len(raw) < width * length or offset < 0:
                raise DamagedError(BROKEN_PART)
            text = raw.decode("cp1252", "replace") if width == 1 else "".join(map(chr, memoryview(raw).cast("H")))
            yield position, offset, width, text, settings(formats[run - 1] if run else b"")
            position += length

    def paragraph_at(self, offset: int) -> Settings:
        starts, formats = self._paragraphs
        packed = formats[run - 1] if (run := bisect_right(starts, offset)) else b""
        found = settings(packed[2:]) | {STYLE: packed[:2]}
        if _STORED_APART in found:
            at = number(found[_STORED_APART])
            found |= settings(self.data[at + 2 : at + 2 + number(self.data, at, 2)])
        return found

    def paragraphs_from(self, offset: int) -> Iterator[Settings]:
        starts = self._paragraphs[0]
        return (self.paragraph_at(starts[at]) for at in range(max(bisect_right(starts, offset) - 1, 0), len(starts)))

    def _formatted(self, index: int, entry_size: int) -> tuple[list[int], list[bytes]]:
        """The offsets at which the formatting changes, and each formatting."""
        found = {}
        for entry in placed(self.table(index), 4)[1]:
            start = number(entry) % (1 << 22) * _PAGE
            page = self.main[start : start + _PAGE].ljust(_PAGE + 2, b"\0")
            offsets, entries = placed(page[: 4 + page[_PAGE - 1] * (4 + entry_size)], entry_size)
            for offset, each in zip(offsets, entries):
                at = 2 * each[0]
                size = page[at]
                if entry_size > 1:  # a paragraph's size is in words, in one of two ways
                    size, at = (2 * size - 1, at) if size else (2 * page[at + 1], at + 1)
                found[offset] = page[at + 1 : at + 1 + size] if each[0] else b""
            found.setdefault(offsets[-1], b"")
        starts = sorted(found)
        return starts, [found[start] for start in starts]
