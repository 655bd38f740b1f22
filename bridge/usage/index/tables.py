"""What the index holds: packs of requests, an entry for each transcript, and a ledger that accounts for them all.

It holds counts and names only. Dollars are worked out when they are asked for, so that new prices apply to all.
"""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from . import frames, packs
from .packs import Pack

FORMAT = 2
_TABLES = [
    "CREATE TABLE ledger (id INTEGER PRIMARY KEY, frame BLOB)",
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, frame BLOB)",
    "CREATE TABLE bookmarks (id INTEGER PRIMARY KEY, frame BLOB)",
    "CREATE TABLE packs (id INTEGER PRIMARY KEY, frame BLOB)",
]


class DamageError(Exception):
    """The index does not hold what was written to it."""


class Entry(NamedTuple):
    """One transcript."""

    number: int  # from 1, in the order in which they were first met
    agent: str
    path: str  # "" if damage has left only its requests
    session: str = ""
    source: str = ""
    size: int = -1  # with `modified`, as they were when it was last read to its end
    modified: int = -1
    thread: str = ""
    parent: str = ""
    project: str = ""
    pull_requests: Sequence[tuple[str, int, str]] = ()  # each a name, when it was linked, and on which branch
    damaged: int = 0
    unknown: int = 0
    requests: int = 0  # in its packs
    lost: int = 0  # requests that damage took from the index, until the transcript is read again


class Ledger(NamedTuple):
    entries: int = 0
    requests: int = 0
    readings: int = 0  # updates that read something
    last_pack: int = 0
    checked: int = 0  # up to this pack, no request is stored twice
    lost: int = 0  # requests that damage took together with their entries
    before_damage: int = 0  # the requests that were held then, until an update has shown how many stay lost
    notice: str = ""  # what the user has not been told yet


def encoded(mark: bytes, value: object) -> bytes:
    return frames.framed(mark, json.dumps(value, separators=(",", ":")).encode())


def decoded(frame: bytes) -> Any:
    return json.loads(frame[frames.START :])


class Index:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.ledger = self._saved_ledger = Ledger()
        self.entries: dict[int, Entry] = {}
        self.has_old_keys = False  # whether some packs came from format 1
        self._changed: set[int] = set()
        self._added: Counter[int] = Counter()  # requests by entry, since the last commit
        connection.execute("PRAGMA secure_delete = ON")  # or a salvage would find rows that were replaced

    @classmethod
    def create(cls, connection: sqlite3.Connection) -> Index:
        """Nothing is written until `commit`."""
        connection.execute(f"PRAGMA page_size = {frames.PAGE}")
        index = cls(connection)
        for statement in "BEGIN", *_TABLES, f"PRAGMA user_version = {FORMAT}":
            connection.execute(statement)
        index._write("ledger", 1, encoded(frames.LEDGER, index.ledger))
        return index

    @classmethod
    def load(cls, connection: sqlite3.Connection) -> Index:
        """Check all of it, before anything is believed or written."""
        index = cls(connection)
        tables = [statement for (statement,) in connection.execute("SELECT CAST(sql AS BLOB) FROM sqlite_master")]
        if tables != [table.encode() for table in _TABLES]:
            raise DamageError
        if connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise DamageError
        ledgers = [Ledger(*decoded(frame)) for frame in index._checked("ledger", frames.LEDGER)]
        listed = json.loads(b"[%s]" % b",".join(it[frames.START :] for it in index._checked("entries", frames.ENTRY)))
        index.entries = {entry.number: entry for entry in map(Entry._make, listed)}
        held = dict.fromkeys(index.entries, 0)
        for transcript, reading, requests in map(packs.owner_of, index._checked("packs", frames.PACK)):
            held[transcript] = held.get(transcript, 0) + requests
            index.has_old_keys |= not reading
        stated = {number: entry.requests for number, entry in index.entries.items()}
        if held != stated or [ledger[:2] for ledger in ledgers] != [(len(held), sum(held.values()))]:
            raise DamageError
        index.ledger = index._saved_ledger = ledgers[0]
        return index

    def put(self, entry: Entry) -> None:
        self.entries[entry.number] = entry
        self._changed.add(entry.number)

    def bookmark(self, number: int) -> dict[str, Any]:
        """Without its bookmark a transcript is read from its start, so a damaged one costs only time."""
        frame = self._read("bookmarks", number)
        return decoded(frame)[1] if frames.is_whole(frame, frames.BOOKMARK) else {}

    def put_bookmark(self, number: int, bookmark: dict[str, Any]) -> None:
        self._write("bookmarks", number, encoded(frames.BOOKMARK, [number, bookmark]))

    def packs(self) -> Iterator[tuple[int, Pack]]:
        return self.connection.execute("SELECT id, frame FROM packs ORDER BY id")

    def pack(self, number: int) -> Pack:
        return self._read("packs", number)

    def add_packs(self, new: list[Pack]) -> None:
        last = self.ledger.last_pack
        self.connection.executemany("INSERT INTO packs VALUES (?, ?)", enumerate(new, last + 1))
        self.ledger = self.ledger._replace(last_pack=last + len(new))
        for transcript, reading, requests in map(packs.owner_of, new):
            self._added[transcript] += requests
            self.has_old_keys |= not reading

    def replace_pack(self, number: int, new: Pack | None) -> None:
        old = packs.head_of(self.pack(number))
        self._added[old.transcript] += (packs.head_of(new).requests if new else 0) - old.requests
        if new:
            self._write("packs", number, new)
        else:
            self.connection.execute("DELETE FROM packs WHERE id = ?", (number,))

    def commit(self) -> None:
        for number, added in self._added.items():
            self.put(self.entries[number]._replace(requests=self.entries[number].requests + added))
        for number in sorted(self._changed):
            self._write("entries", number, encoded(frames.ENTRY, self.entries[number]))
        self._added, self._changed = Counter(), set()
        requests = sum(entry.requests for entry in self.entries.values())
        self.ledger = self.ledger._replace(entries=len(self.entries), requests=requests)
        if self.ledger != self._saved_ledger:
            self._write("ledger", 1, encoded(frames.LEDGER, self.ledger))
        self.connection.commit()
        self._saved_ledger = self.ledger

    def _checked(self, table: str, mark: bytes) -> Iterator[bytes]:
        for (frame,) in self.connection.execute(f"SELECT CAST(frame AS BLOB) FROM {table}"):
            if not frames.is_whole(frame, mark):
                raise DamageError
            yield frame

    def _read(self, table: str, number: int) -> bytes:
        row = self.connection.execute(f"SELECT CAST(frame AS BLOB) FROM {table} WHERE id = ?", (number,)).fetchone()
        return bytes(row[0] or b"") if row else b""

    def _write(self, table: str, number: int, frame: bytes) -> None:
        self.connection.execute(f"REPLACE INTO {table} VALUES (?, ?)", (number, frame))
