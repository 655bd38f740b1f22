"""Requests as the index keeps them: packed side by side, under their totals.

A pack is consecutive requests of one transcript, on the same terms, within a quarter of an hour. A row for each request
would make a first reading a third slower.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress
from operator import add
from typing import NamedTuple

from ...pricing.rates import Tokens
from . import frames

SLOT = 900  # seconds: every time zone's hours, and every price's hours, begin at a quarter of an hour
# These two keep a pack within a page.
MOST_REQUESTS = 256
_LONGEST_NAME = 150  # characters


class Terms(NamedTuple):
    agent: str
    model: str
    provider: str
    mode: str
    region: str
    branch: str


class Columns(NamedTuple):
    """Fields of `Request`, each with a number for every request."""

    time: Sequence[int]
    copy: Sequence[int]
    input: Sequence[int]
    output: Sequence[int]
    cache_read: Sequence[int]
    cache_write: Sequence[int]
    cache_write_1h: Sequence[int]
    searches: Sequence[int]
    missing_output: Sequence[int]


class Head(NamedTuple):
    transcript: int  # the number of its entry
    reading: int  # the number of the update that added it, or 0 if an earlier format held it
    first_time: int
    last_time: int
    least_context: int
    most_context: int
    # In the order of `Tokens`
    input: int
    cache_read: int
    cache_write_5m: int
    cache_write_1h: int
    output: int
    searches: int
    requests: int
    missing_output: int
    terms_length: int

    def tokens(self) -> Tokens:
        return Tokens(*self[self._fields.index("input") : self._fields.index("missing_output")])


# After the head come the terms, a 64-bit hash of each request's key, and the columns as unsigned 32-bit numbers.
# They are little-endian, as every system that Leadline runs on is.
_HEAD = struct.Struct("<4I10QH")
_TERMS_START = frames.START + _HEAD.size
_OWNER = struct.Struct("<2I72xQ")  # of a head: its transcript, its reading and its requests
Pack = bytes


def pack(transcript: int, reading: int, terms: Terms, keys: bytes, columns: Sequence[Sequence[int]]) -> Pack:
    time, _, fresh, output, read, written, for_an_hour, searches, missing = columns
    contexts = list(map(add, map(add, fresh, read), written))
    lasting, names = sum(for_an_hour), _encoded(terms)
    counts = sum(fresh), sum(read), sum(written) - lasting, lasting, sum(output), sum(searches), len(time), sum(missing)
    start = _HEAD.pack(transcript, reading, min(time), max(time), min(contexts), max(contexts), *counts, len(names))
    numbers = struct.pack(f"<{len(columns) * len(time)}I", *chain.from_iterable(columns))
    return frames.framed(frames.PACK, b"".join([start, names, keys, numbers]))


def head_of(packed: Pack) -> Head:
    return Head._make(_HEAD.unpack_from(packed, frames.START))


def owner_of(packed: Pack) -> tuple[int, int, int]:
    return _OWNER.unpack_from(packed, frames.START)


def terms_of(packed: Pack, head: Head) -> Terms:
    return _decoded(packed[_TERMS_START : _TERMS_START + head.terms_length])


def keys_of(packed: Pack, head: Head) -> bytes:
    start = _TERMS_START + head.terms_length
    return packed[start : start + 8 * head.requests]


def numbers(keys: bytes) -> Sequence[int]:
    return memoryview(keys).cast("q")


def columns_of(packed: Pack, head: Head) -> Columns:
    flat = memoryview(packed[_TERMS_START + head.terms_length + 8 * head.requests :]).cast("I")
    return Columns(*(flat[start : start + head.requests] for start in range(0, len(flat), head.requests)))


def changed(packed: Pack, keys: Sequence[int], wanted: Sequence[bool]) -> Pack:
    """The wanted requests of a pack, under these keys."""
    head = head_of(packed)
    kept = struct.pack(f"<{sum(wanted)}q", *compress(keys, wanted))
    columns = [list(compress(column, wanted)) for column in columns_of(packed, head)]
    return pack(head.transcript, head.reading, terms_of(packed, head), kept, columns)


def one_by_one(packed: Pack) -> list[Head]:
    """The heads that its requests would have, each in a pack of its own."""
    head = head_of(packed)
    found = []
    for time, _, fresh, output, read, written, lasting, searches, missing in zip(*columns_of(packed, head)):
        context = fresh + read + written
        counts = fresh, read, written - lasting, lasting, output, searches, 1, missing
        found.append(Head(head.transcript, head.reading, time, time, context, context, *counts, head.terms_length))
    return found


@lru_cache(maxsize=1024)
def _encoded(terms: Terms) -> bytes:
    return "\0".join(name[:_LONGEST_NAME].replace("\0", "?") for name in terms).encode("utf-8", "replace")


@lru_cache(maxsize=1024)
def _decoded(names: bytes) -> Terms:
    return Terms(*names.decode().split("\0"))
