"""JSON into the records that a reader describes, with whatever cannot be read counted as damage."""

from __future__ import annotations

import io
import json
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO, TypeVar

import msgspec

from .conversation import Details

LONGEST_LINE = 128 << 20  # twice what the largest PDF that a model accepts adds to a line
_BUFFER = 1 << 17
_UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)

T = TypeVar("T")
_DECODERS: dict[type, msgspec.json.Decoder[Any]] = {}


def _decoder(shape: type[T]) -> msgspec.json.Decoder[T]:
    if shape not in _DECODERS:
        _DECODERS[shape] = msgspec.json.Decoder(shape)
    return _DECODERS[shape]


def record(data: bytes, shape: type[T], details: Details) -> T | None:
    try:
        return _decoder(shape).decode(data)
    except _UNREADABLE:
        return _second_try(data, shape, details)


def _second_try(data: bytes, shape: type[T], details: Details) -> T | None:
    """msgspec refuses a byte order mark, bad UTF-8, and the half emoji that JavaScript leaves when it cuts text."""
    text = data.decode("utf-8", "replace").strip("\ufeff\0 \t\r\n")
    if not text:
        return None
    value = None
    try:
        value = json.loads(text)
        return _decoder(shape).decode(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))
    except _UNREADABLE:
        # A whole record in a shape that we do not know is no loss, unless it holds usage.
        details.damaged += not isinstance(value, dict) or 'usage":' in text or 'tokens":' in text
        return None


def lines(path: str, shape: type[T], details: Details) -> Iterator[T]:
    """The records of a JSON Lines file, from the bookmark on. Reading to the end of a line moves the bookmark there."""
    if path.endswith(".zst"):
        yield from _compressed(path, shape, details)
        return
    with open(path, "rb", buffering=_BUFFER) as file:
        file.seek(details.bookmark.pop("offset", 0))
        yield from _decoded(file, shape, details)
        offset = file.tell()
        if (ending := _bytes_before(file, offset)).endswith(b"\n"):
            details.bookmark.update(offset=offset, check=zlib.crc32(ending))


def has_only_grown(path: str, bookmark: dict[str, Any]) -> bool:
    if "offset" not in bookmark:
        return False
    with open(path, "rb") as file:
        return bool(zlib.crc32(_bytes_before(file, bookmark["offset"])) == bookmark["check"])


def _bytes_before(file: BinaryIO, offset: int) -> bytes:
    return file.read(offset - file.seek(max(0, offset - 4096)))


def _compressed(path: str, shape: type[T], details: Details) -> Iterator[T]:
    import zstandard

    with open(path, "rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        try:
            yield from _decoded(io.BufferedReader(stream, _BUFFER), shape, details)
        except zstandard.ZstdError:
            details.damaged += 1


def _decoded(file: BinaryIO, shape: type[T], details: Details) -> Iterator[T]:
    decode, read_line = _decoder(shape).decode, file.readline
    while line := read_line(LONGEST_LINE):
        try:
            yield decode(line)
        except _UNREADABLE:
            if len(line) == LONGEST_LINE:
                details.damaged += 1
                while line and not line.endswith(b"\n"):
                    line = read_line(_BUFFER)
            elif (mended := _second_try(line, shape, details)) is not None:
                yield mended
