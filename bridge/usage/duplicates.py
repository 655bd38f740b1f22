"""Leaving one record of each request in the index, by the rule that `Request` states."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from . import packed_requests

_AT_ONCE = 300_000  # keys held as Python objects, which take 60 bytes each
_FIELDS = packed_requests.Run._fields
_REWRITE = f"UPDATE runs SET ({', '.join(_FIELDS)}) = ({', '.join('?' * len(_FIELDS))}) WHERE id = ?"


def remove(index: sqlite3.Connection) -> None:
    """Check each run that was added since the last time against all the others."""
    (checked,) = index.execute("SELECT last_run FROM checked").fetchone()
    if not index.execute("SELECT 1 FROM runs WHERE id > ?", (checked,)).fetchone():
        return
    keys: dict[int, bytes] = dict(index.execute("SELECT id, keys FROM runs ORDER BY id"))
    for new in _slices(keys, checked):
        if suspects := _suspects(keys, new):
            involved = [
                run for run in keys if run < new.stop and not suspects.isdisjoint(packed_requests.numbers(keys[run]))
            ]
            _settle(index, involved, suspects, keys)
    index.execute("UPDATE checked SET last_run = (SELECT max(id) FROM runs)")


def _slices(keys: Mapping[int, bytes], checked: int) -> list[range]:
    found, start, size = [], checked + 1, 0
    for run, packed in keys.items():
        size += len(packed) // 8 if run > checked else 0
        if size > _AT_ONCE:
            found.append(range(start, run + 1))
            start, size = run + 1, 0
    return [*found, range(start, max(keys) + 1)]


def _suspects(keys: Mapping[int, bytes], new: range) -> set[int]:
    """Every key of the new runs that occurs twice up to there, and perhaps some that do not."""
    seen: set[int] = set()
    suspects: set[int] = set()
    for run in new:
        own = packed_requests.numbers(keys.get(run, b""))
        if_distinct = len(seen) + len(own)
        seen.update(own)
        if len(seen) < if_distinct:
            suspects.update(own)
    earlier = (packed_requests.numbers(packed) for run, packed in keys.items() if run < new.start)
    return suspects | seen.intersection(chain.from_iterable(earlier))


def _settle(index: sqlite3.Connection, involved: list[int], suspects: set[int], keys: dict[int, bytes]) -> None:
    strongest: dict[int, int] = {}
    for _, _, claims in _claims(index, involved, keys):
        for key, strength in claims:
            if key in suspects and strength > strongest.get(key, -1):
                strongest[key] = strength
    for run, columns, claims in _claims(index, involved, keys):
        wanted = [
            key not in suspects or (strongest.get(key) == strength and strongest.pop(key) == strength)
            for key, strength in claims
        ]
        if not any(wanted):
            index.execute("DELETE FROM runs WHERE id = ?", (run,))
            del keys[run]
        elif not all(wanted):
            rest = packed_requests.selected(keys[run], columns, wanted)
            index.execute(_REWRITE, (*rest, run))
            keys[run] = rest.keys


def _claims(
    index: sqlite3.Connection, involved: list[int], keys: Mapping[int, bytes]
) -> Iterator[tuple[int, bytes, Iterable[tuple[int, int]]]]:
    """Each run's requests, with a number that ranks output first, then being no copy, then the transcript's age."""
    for run in involved:
        transcript, packed = index.execute("SELECT transcript, columns FROM runs WHERE id = ?", (run,)).fetchone()
        columns = packed_requests.unpack(packed)
        strengths = [
            (((output + 1) * 2 - copy) << 30) - transcript for output, copy in zip(columns.output, columns.copy)
        ]
        yield run, packed, zip(packed_requests.numbers(keys[run]), strengths)
