"""JSON into the records that a reader describes, with whatever cannot be read counted as damage."""

from __future__ import annotations

import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, filterfalse
from typing import Any, BinaryIO, Optional, TypeVar, cast

import msgspec

from ..system.lines import LONGEST as LONGEST_LINE
from .conversation import Details

_FIRST_BATCH, _BATCH = 1 << 13, 1 << 17  # bytes: a reader may want the beginning alone
_UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)

T = TypeVar("T")
Skim = Callable[[], Optional[re.Pattern[bytes]]]
_DECODERS: dict[type, msgspec.json.Decoder[Any]] = {}


def _decoder(shape: type[T]) -> msgspec.json.Decoder[T]:
    if shape not in _DECODERS:
        _DECODERS[shape] = msgspec.json.Decoder(shape)
    return _DECODERS[shape]


def record(data: bytes, shape: type[T], details: Details, at_least: type | None = None) -> T | None:
    """A record whose content is not in the expected shape still gives the part that `at_least` describes."""
    try:
        return _decoder(shape).decode(data)
    except _UNREADABLE:
        text = data.decode("utf-8", "replace").strip("\ufeff\0 \t\r\n")
    try:
        # msgspec refuses a byte order mark, bad UTF-8, and the half emoji that JavaScript leaves when it cuts text.
        mended = json.dumps(json.loads(text), ensure_ascii=False).encode("utf-8", "replace")
    except _UNREADABLE:
        details.damaged += bool(text)
        return None
    for each in shape, at_least or shape:
        with suppress(*_UNREADABLE):
            return cast(T, msgspec.json.decode(mended, type=each, strict=False))  # which takes 5.0 for 5
    # A whole record in a shape that is not known is no loss, unless it holds usage.
    details.damaged += not mended.startswith(b"{") or b'usage":' in mended or b'tokens":' in mended
    return None


def whole_lines(beginning: bytes) -> re.Pattern[bytes]:
    """Lines that begin so and end as a record does. Matching looks at their two ends alone."""
    return re.compile(rb"(?:%s)(?s:.*)(?<=}\n)" % beginning)


def lines(
    path: str, shape: type[T], details: Details, *, skim: Skim = lambda: None, at_least: type | None = None
) -> Iterator[T]:
    """The records of a JSON Lines file, from the bookmark on. Reading to the end of a line moves the bookmark there.

    With a "stop" in the bookmark, the last line is the last that begins before that offset.
    A line that matches the pattern which `skim` gives at the time is passed over undecoded.
    """

    def decoded(batch: list[bytes]) -> list[T]:
        if skipped := skim():
            batch = list(filterfalse(skipped.match, batch))
        try:
            return list(map(_decoder(shape).decode, batch))
        except _UNREADABLE:
            return [found for line in batch if (found := record(line, shape, details, at_least)) is not None]

    return chain.from_iterable(map(decoded, _batches(path, details)))


def can_go_on(path: str, bookmark: dict[str, Any]) -> bool:
    """Whether the file has only grown, and its reader has not asked to "read again" what it has read."""
    if "offset" not in bookmark or "read again" in bookmark:
        return False
    with open(path, "rb") as file:
        return bool(zlib.crc32(_bytes_before(file, bookmark["offset"])) == bookmark["check"])


def line_from(path: str, offset: int) -> int:
    """Where the first line that begins at `offset` or later does."""
    with open(path, "rb") as file:
        file.seek(offset - 1)
        while (part := file.readline(_BATCH)) and not part.endswith(b"\n"):
            pass
        return file.tell()


def _bytes_before(file: BinaryIO, offset: int) -> bytes:
    return file.read(offset - file.seek(max(0, offset - 4096)))


def _batches(path: str, details: Details) -> Iterator[list[bytes]]:
    with open(path, "rb") as file:
        if path.endswith(".zst"):
            yield from _unpacked(file, details)
            return
        file.seek(details.bookmark.pop("offset", 0))
        yield from _split(file, details, details.bookmark.pop("stop", None))
        offset = file.tell()
        if (ending := _bytes_before(file, offset)).endswith(b"\n"):
            details.bookmark.update(offset=offset, check=zlib.crc32(ending))


def _unpacked(file: BinaryIO, details: Details) -> Iterator[list[bytes]]:
    import zstandard

    stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
    try:
        yield from _split(io.BufferedReader(stream), details)
        details.damaged += not stream.tell()  # a file that ends early raises nothing; past one block, a line is cut
    except zstandard.ZstdError:
        details.damaged += 1


def _split(file: BinaryIO, details: Details, stop: int | None = None) -> Iterator[list[bytes]]:
    size = _FIRST_BATCH
    while batch := io.BytesIO(file.read(size if stop is None else max(0, min(size, stop - file.tell())))).readlines():
        if not batch[-1].endswith(b"\n"):
            batch[-1] += file.readline(LONGEST_LINE)
            if len(batch[-1]) > LONGEST_LINE:
                details.damaged += 1
                rest = batch.pop()
                while rest and not rest.endswith(b"\n"):
                    rest = file.readline(_BATCH)
        yield batch
        size = min(4 * size, _BATCH)
