"""Finds damage inside a PDF. Every engine reads a damaged stream up to the fault and says nothing of the rest."""

from __future__ import annotations

import re
import zlib
from pathlib import Path

DAMAGED = "Part of the PDF is damaged, so text may be missing. Download or save it again."
LARGEST_FILE = 50_000_000  # bytes; a larger one is not checked
MOST_UNPACKED = 200_000_000
_STEP = 16_384  # bytes, which unpack to 16 MB at most
_HOLE = bytes(512)
_PACKED = re.compile(rb"stream\r?\n(?=x[\x01\x5e\x9c\xda]|H\x89)")


def is_damaged(source: Path) -> bool:
    if source.stat().st_size > LARGEST_FILE:
        return False
    content = source.read_bytes()
    return _has_hole(content) or (b"/Encrypt" not in content and _fails_checksum(content))


def _has_hole(content: bytes) -> bool:
    """Zeros over the start or the end of a stream, as an unfinished download or a bad sector leaves them.

    Within one stream or string they are ordinary: a signature is padded with them.
    """
    start = 0
    while (hole := content.find(_HOLE, start)) >= 0 and (end := content.find(b"endobj", hole)) >= 0:
        holder = content[max(start, content.rfind(b"endobj", start, hole)) : end]
        if len(re.findall(rb">>\s*stream", holder)) != holder.count(b"endstream"):
            return True
        start = end
    return False


def _fails_checksum(content: bytes) -> bool:
    """Of the compressed streams, other than pictures."""
    room = MOST_UNPACKED
    for start in (match.end() for match in _PACKED.finditer(content)):
        dictionary = content[max(0, start - 2000) : start].rpartition(b"obj")[2]
        if b"/FlateDecode" not in dictionary or re.search(rb"/Subtype\s*/Image", dictionary):
            continue
        unpacker, end = zlib.decompressobj(), content.find(b"endstream", start)
        # A stream that merely stops before its checksum is common, and whole.
        packed = content[start:end].rstrip(b"\r\n")
        try:
            for at in range(0, len(packed), _STEP):
                room -= len(unpacker.decompress(packed[at : at + _STEP]))
                if room < 0:
                    return False
        except zlib.error:
            return True
    return False
