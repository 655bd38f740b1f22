"""Requests as the index keeps them: packed side by side, under their totals.

A pack is consecutive requests of one transcript, model and mode within a quarter of an hour. A row for each request
would make a first reading a third slower.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from itertools import chain, compress
from operator import add
from typing import NamedTuple

SLOT = 900  # seconds: every time zone's days, and every price's hours, begin at a quarter of an hour


class Columns(NamedTuple):
    time: Sequence[int]
    copy: Sequence[int]
    input: Sequence[int]
    output: Sequence[int]
    cache_read: Sequence[int]
    cache_write: Sequence[int]
    cache_write_1h: Sequence[int]
    searches: Sequence[int]


class Pack(NamedTuple):
    time: int  # of its first request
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
    # Little-endian, as every system that Leadline runs on is
    keys: bytes  # a 64-bit hash of each request's key
    columns: bytes  # unsigned 32-bit numbers


def pack(keys: bytes, columns: Sequence[Sequence[int]]) -> Pack:
    time, _, fresh, output, read, written, for_an_hour, searches = columns
    contexts = list(map(add, map(add, fresh, read), written))
    lasting = sum(for_an_hour)
    totals = sum(fresh), sum(read), sum(written) - lasting, lasting, sum(output), sum(searches), len(time)
    packed = struct.pack(f"{len(columns) * len(time)}I", *chain.from_iterable(columns))
    return Pack(time[0], min(contexts), max(contexts), *totals, keys, packed)


def numbers(keys: bytes) -> Sequence[int]:
    return memoryview(keys).cast("q")


def unpack(packed: bytes) -> Columns:
    flat = memoryview(packed).cast("I")
    length = len(flat) // len(Columns._fields)
    return Columns(*(flat[start : start + length] for start in range(0, len(flat), length)))


def selected(keys: bytes, packed: bytes, wanted: Sequence[bool]) -> Pack:
    kept = array("q", compress(numbers(keys), wanted)).tobytes()
    return pack(kept, [list(compress(column, wanted)) for column in unpack(packed)])
