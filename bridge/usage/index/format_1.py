"""Reading the index of the first release, which has a column for each field and no checksums."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from ...transcripts.agents import AGENTS
from . import packs, salvage
from .packs import Pack, Terms
from .tables import Entry, Index

_TRANSCRIPT = "SELECT agent, path, session, thread, parent, project, bookmark FROM transcripts WHERE id = ?"
_RUN = "SELECT transcript, model, provider, mode, region, requests, keys, columns, {} FROM runs WHERE id = ?".format(
    "input, output, cache_read, cache_write_5m + cache_write_1h"
)
_COLUMNS = 8  # those of `packs.Columns`, but for its last
_LONGEST_GAP = 2000  # numbers without a row, after which a table has ended if damage hides its last number
_NOT_AS_WRITTEN = (ValueError, TypeError, KeyError, AttributeError, IndexError)


class _Reader:
    def __init__(self, old: sqlite3.Connection) -> None:
        self.old, self.is_whole = old, True
        self.entries: dict[int, Entry] = {}
        self.bookmarks: dict[int, dict[str, Any]] = {}

    def rows(self, table: str, query: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """Each row is asked for by its number, so that a damaged page hides only its own."""
        number, last, gap = 0, _LONGEST_GAP, _LONGEST_GAP
        with suppress(sqlite3.DatabaseError, UnicodeError):
            last, gap = self.old.execute(f"SELECT ifnull(max(id), 0) FROM {table}").fetchone()[0], 0
        while (number := number + 1) <= last:
            try:
                row = self.old.execute(query, (number,)).fetchone()
            except (sqlite3.DatabaseError, UnicodeError):
                row, self.is_whole = None, False
            if row:
                last = max(last, number + gap)
                yield number, row

    def read_entries(self) -> None:
        for number, (agent, path, session, *names, bookmark) in self.rows("transcripts", _TRANSCRIPT):
            try:
                thread, parent, project = map(_name, names)
                where = _name(os.fsdecode(path))
                entry = Entry(number, agent, where, _name(session), _source(agent, where))
                self.entries[number] = entry._replace(thread=thread, parent=parent, project=project)
                self.bookmarks[number] = json.loads(bookmark)
            except _NOT_AS_WRITTEN:
                self.is_whole = False

    def packs(self) -> Iterator[Pack]:
        for _, row in self.rows("runs", _RUN):
            try:
                yield from self._packs(*row)
            except _NOT_AS_WRITTEN:
                self.is_whole = False

    def _packs(self, transcript: int, *row: Any) -> Iterator[Pack]:
        names, (requests, keys, numbers, *totals) = row[:4], row[4:]
        flat = memoryview(numbers).cast("I")
        columns = [list(flat[start : start + requests]) for start in range(0, len(flat), requests)]
        if len(keys) != 8 * requests or len(flat) != _COLUMNS * requests or not names[0] or transcript < 1:
            raise ValueError
        self.is_whole &= totals == list(map(sum, columns[2:6])) and transcript in self.entries
        agent = self.entries[transcript].agent if transcript in self.entries else ""
        terms = Terms(agent, *map(_name, names), "")  # type: ignore[call-arg]
        whole = [place for place, key in enumerate(packs.numbers(keys)) if key and columns[0][place]]  # not zeroed
        self.is_whole &= len(whole) == requests
        for start in range(0, len(whole), packs.MOST_REQUESTS):
            some = whole[start : start + packs.MOST_REQUESTS]
            own = [[column[place] for place in some] for column in (*columns, [0] * requests)]
            yield packs.pack(transcript, 0, terms, b"".join(keys[8 * place : 8 * place + 8] for place in some), own)


def migrate(old: sqlite3.Connection, index: Index) -> bool:
    """Fill a new index, and say whether the old one was whole."""
    reader = _Reader(old)
    try:
        reader.is_whole = old.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except (sqlite3.DatabaseError, UnicodeError):
        reader.is_whole = False
    reader.read_entries()
    salvage.fill(index, reader.entries.values(), reader.bookmarks, reader.packs())
    return reader.is_whole


def _name(value: str) -> str:
    if "\0" in value:
        raise ValueError
    return value


def _source(agent: str, path: str) -> str:
    """That release read each agent's own folder alone, and did not record it."""
    above = PurePath(path).parents
    return str(next((folder.parent for folder in above if folder.name in filter(None, AGENTS[agent].inside)), above[0]))
