"""Windows metafiles (EMF, WMF): drawing commands that only Windows can paint. A pasted scan is a bitmap inside one,
and a pasted table is text.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

_BITMAP_HEADER = re.compile(
    rb"\x28\0\0\0..\0\0..(?:\0\0|\xff\xff)\x01\0[\x01\x04\x08\x10\x18\x20]\0[\0-\3]\0\0\0", re.S
)
_SMALLEST_PIXELS = 10_000  # below this a bitmap is a brush or an icon
_PLACEABLE = b"\xd7\xcd\xc6\x9a"
_EMF_TEXT, _WMF_TEXT = 84, 0x0A32
_GLYPH_NUMBERS, _HAS_RECTANGLE = 0x10, 0x06


def bitmap_in(picture: bytes) -> bytes:
    """A metafile's largest bitmap, or nothing if it has none. Any other picture is returned as it is."""
    if picture[40:44] != b" EMF" and not picture.startswith((_PLACEABLE, b"\x01\0\x09\0", b"\x02\0\x09\0")):
        return picture
    sizes = {}
    for header in _BITMAP_HEADER.finditer(picture):
        width, height = struct.unpack_from("<ii", picture, header.start() + 4)
        sizes[header.start()] = abs(width * height)
    start = max(sizes, key=sizes.__getitem__, default=None)
    return picture[start:] if start is not None and sizes[start] >= _SMALLEST_PIXELS else b""


def text_in(picture: bytes) -> str:
    """The text that a metafile draws, in the order drawn. What shares a baseline shares a line."""
    parts: list[str] = []
    baseline = None
    with suppress(struct.error):
        for y, text in _emf_text(picture) if picture[40:44] == b" EMF" else _wmf_text(picture):
            if text.strip() and text.isprintable():
                parts += " " if y == baseline else "\n", text.strip()
                baseline = y
    return "".join(parts).strip()


def _emf_text(picture: bytes) -> Iterator[tuple[int, str]]:
    at = 0
    while at < len(picture):
        kind, size = struct.unpack_from("<II", picture, at)
        if kind == _EMF_TEXT:
            y, length, offset, options = struct.unpack_from("<iIII", picture, at + 40)
            if not options & _GLYPH_NUMBERS:
                yield y, picture[at + offset : at + min(offset + 2 * length, size)].decode("utf-16-le", "replace")
        at += max(size, 8)


def _wmf_text(picture: bytes) -> Iterator[tuple[int, str]]:
    at = 40 if picture.startswith(_PLACEABLE) else 18
    while at < len(picture):
        words, kind = struct.unpack_from("<IH", picture, at)
        if kind == _WMF_TEXT:
            y, _, length, options = struct.unpack_from("<hhHH", picture, at + 6)
            start = at + (22 if options & _HAS_RECTANGLE else 14)
            yield y, picture[start : start + length].decode("cp1252", "replace")
        at += 2 * max(words, 3)
