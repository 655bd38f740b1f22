"""JSON Lines with the standard library alone, for what must work before the private environment exists."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from .errors import LeadlineError

LONGEST = 128 << 20  # twice what the largest PDF that a model accepts adds to a line
_CHUNK = 1 << 18
_BLANK = b"\xef\xbb\xbf\0 \t\r\n"


def decode(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line.strip(_BLANK).decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def forwards(file: BinaryIO) -> Iterator[bytes]:
    while line := file.readline(LONGEST):
        if len(line) == LONGEST:
            raise _too_long(file)
        if line.strip(_BLANK):
            yield line


def backwards(file: BinaryIO, end: int) -> Iterator[tuple[int, bytes]]:
    """The lines before the offset `end`, last first, each with its own offset."""
    later: list[bytes] = []  # the known part of a line whose start is not yet read, last piece first
    while end > 0:
        start = file.seek(max(0, end - _CHUNK))
        chunk = file.read(end - start)
        stop, end = len(chunk), start
        while (first := chunk.rfind(b"\n", 0, stop) + 1) or (start == 0 and stop >= 0):
            line, stop = chunk[first:stop], first - 1
            if later:
                line, later = b"".join([line, *reversed(later)]), []
            if len(line) > 1000 or line.strip(_BLANK):
                yield start + first, line
            if not first:
                return
        later.append(chunk[:stop])
        if len(later) * _CHUNK > LONGEST:
            raise _too_long(file)


def _too_long(file: BinaryIO) -> LeadlineError:
    return LeadlineError(f"{file.name} has a line of over {LONGEST >> 20} MB, so it is no transcript. Check the path.")
