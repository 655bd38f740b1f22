"""Leaving one record of each request in the index, by the rule of `transcripts.copies`."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping
from itertools import chain
from typing import Any

from ..transcripts import copies
from . import packed_requests

_AT_ONCE = 300_000  # keys held as Python objects, which take 60 bytes each
_FIELDS = packed_requests.Pack._fields
_REWRITE = f"UPDATE runs SET ({', '.join(_FIELDS)}) = ({', '.join('?' * len(_FIELDS))}) WHERE id = ?"


def remove(index: sqlite3.Connection) -> None:
    """Check each pack that was added since the last time against all the others."""
    (checked,) = index.execute("SELECT last_run FROM checked").fetchone()
    if not index.execute("SELECT 1 FROM runs WHERE id > ?", (checked,)).fetchone():
        return
    keys: dict[int, bytes] = dict(index.execute("SELECT id, keys FROM runs ORDER BY id"))
    for new in _slices(keys, checked):
        if suspects := _suspects(keys, new):
            involved = [
                pack
                for pack in keys
                if pack < new.stop and not suspects.isdisjoint(packed_requests.numbers(keys[pack]))
            ]
            _settle(index, involved, suspects, keys)
    index.execute("UPDATE checked SET last_run = (SELECT max(id) FROM runs)")


def _slices(keys: Mapping[int, bytes], checked: int) -> list[range]:
    found, start, size = [], checked + 1, 0
    for pack, packed in keys.items():
        size += len(packed) // copies.KEY_BYTES if pack > checked else 0
        if size > _AT_ONCE:
            found.append(range(start, pack + 1))
            start, size = pack + 1, 0
    return [*found, range(start, max(keys) + 1)]


def _suspects(keys: Mapping[int, bytes], new: range) -> set[int]:
    """Every key of the new packs that occurs twice up to there, and perhaps some that do not."""
    seen: set[int] = set()
    suspects: set[int] = set()
    for pack in new:
        own = packed_requests.numbers(keys.get(pack, b""))
        if_distinct = len(seen) + len(own)
        seen.update(own)
        if len(seen) < if_distinct:
            suspects.update(own)
    earlier = (packed_requests.numbers(packed) for pack, packed in keys.items() if pack < new.start)
    return suspects | seen.intersection(chain.from_iterable(earlier))


def _settle(index: sqlite3.Connection, involved: list[int], suspects: set[int], keys: dict[int, bytes]) -> None:
    def stored(name: str, pack: int) -> Any:
        return index.execute(f"SELECT {name} FROM runs WHERE id = ?", (pack,)).fetchone()[0]

    def records(pack: int) -> copies.Records:
        columns = packed_requests.unpack(stored("columns", pack))
        return zip(packed_requests.numbers(keys[pack]), map(copies.rank, columns.output, columns.copy))

    involved.sort(key=lambda pack: stored("transcript", pack))  # transcripts are numbered oldest first
    for pack, wanted in zip(involved, copies.counted(lambda: map(records, involved), suspects)):
        if not any(wanted):
            index.execute("DELETE FROM runs WHERE id = ?", (pack,))
            del keys[pack]
        elif not all(wanted):
            rest = packed_requests.selected(keys[pack], stored("columns", pack), wanted)
            index.execute(_REWRITE, (*rest, pack))
            keys[pack] = rest.keys
