"""The envelope of everything in the index: a mark, a length and a checksum.

SQLite does not notice damage inside a row, and one bad sector can make it refuse a whole file. A frame shows whether it
is whole, and can be found in the file's bytes without SQLite.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mmap import mmap

PAGE = 16384  # SQLite keeps a row in one piece if it fits in a page
PACK, ENTRY, BOOKMARK, LEDGER = b"\xf7LLp", b"\xf7LLe", b"\xf7LLb", b"\xf7LLl"
_HEAD = struct.Struct("<4sII")
START = _HEAD.size  # of a frame's content


def framed(mark: bytes, content: bytes) -> bytes:
    return _HEAD.pack(mark, len(content), zlib.crc32(content)) + content


def is_whole(frame: object, mark: bytes) -> bool:
    if not isinstance(frame, bytes) or len(frame) < START:
        return False
    return _HEAD.unpack_from(frame) == (mark, len(frame) - START, zlib.crc32(memoryview(frame)[START:]))


def found_in(file: bytes | mmap, mark: bytes) -> Iterator[bytes]:
    """Every whole frame of one kind."""
    start = -1
    while 0 <= (start := file.find(mark, start + 1)) <= len(file) - START:
        length = _HEAD.unpack_from(file, start)[1]
        if is_whole(frame := file[start : start + START + min(length, PAGE)], mark):
            yield frame
