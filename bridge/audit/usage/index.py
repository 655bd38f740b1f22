"""Bringing the usage index up to date with the transcripts.

Storing a request twice changes nothing, and a transcript is marked as read only after its last request. So a run
can be killed at any point, and the next one reads again what it left unfinished.
"""

from __future__ import annotations

import functools
import json
import os
import sqlite3
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from ...transcripts.conversation import Details, Transcript
from ...transcripts.places import Found
from .store import SLOT

if TYPE_CHECKING:
    from .portions import Portion, Tariff

_SAVE_SECONDS = 5

_ADD = f"""
INSERT INTO requests (
    key, time, copy, input, output, cache_read, cache_write, cache_write_1h, searches, slot, transcript, tariff
) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?2 / {SLOT}, {{transcript}}, {{tariff}})
ON CONFLICT (key) DO UPDATE SET
    time = ?2, copy = ?3, input = ?4, output = ?5, cache_read = ?6, cache_write = ?7, cache_write_1h = ?8,
    searches = ?9, slot = excluded.slot, transcript = excluded.transcript, tariff = excluded.tariff
WHERE (?5, -?3, -excluded.transcript) > (output, -copy, -transcript)
"""
_TOTAL = """
INSERT INTO totals
SELECT transcript, slot, tariff, min(input + cache_read + cache_write), max(input + cache_read + cache_write),
    sum(input), sum(cache_read), sum(cache_write - cache_write_1h), sum(cache_write_1h), sum(output), sum(searches),
    count(*)
FROM requests WHERE transcript IN untotalled GROUP BY transcript, slot, tariff
"""


class Gaps(NamedTuple):
    """What is in the transcripts of today, and not in the totals."""

    damaged: dict[str, int]  # lines, by file
    unknown: dict[str, int]  # records that carry usage, by file
    unreadable: list[str]


def update(index: sqlite3.Connection, found: Found) -> Gaps:
    known = {
        (os.fsdecode(path), session): (number, size, modified)
        for number, path, session, size, modified in index.execute(
            "SELECT id, path, session, size, modified FROM transcripts"
        )
    }
    changed: dict[Transcript, int | None] = {}
    for transcript in found.transcripts:
        number, size, modified = known.get((transcript.path, transcript.session), (None, None, None))
        if size != transcript.size or modified != transcript.modified:
            changed[transcript] = number
    unreadable = _read(index, changed) if changed else []
    if index.execute("SELECT 1 FROM untotalled").fetchone():
        index.execute("DELETE FROM totals WHERE transcript IN untotalled")
        index.execute(_TOTAL)
        index.execute("DELETE FROM untotalled")
    index.commit()
    return _gaps(index, found, unreadable)


def _read(index: sqlite3.Connection, changed: Mapping[Transcript, int | None]) -> list[str]:
    from .. import parallel
    from . import portions

    earlier = {transcript: _details(index, number) for transcript, number in changed.items() if number}
    numbers = {transcript: number or _enter(index, transcript) for transcript, number in changed.items()}
    writer, unreadable = _Writer(index), []
    work = functools.partial(portions.read, earlier)
    for transcript, portion in parallel.spread(work, list(changed), "Reading transcripts"):
        writer.add(numbers[transcript], transcript, portion)
        if portion.unreadable:
            unreadable.append(transcript.path)
    return unreadable


def _enter(index: sqlite3.Connection, transcript: Transcript) -> int:
    names = transcript.agent, os.fsencode(transcript.path), transcript.session
    return index.execute("INSERT INTO transcripts (agent, path, session) VALUES (?, ?, ?)", names).lastrowid or 0


def _details(index: sqlite3.Connection, number: int) -> Details:
    query = "SELECT thread, parent, project, damaged, unknown, bookmark FROM transcripts WHERE id = ?"
    details = Details()
    row = index.execute(query, (number,)).fetchone()
    details.thread, details.parent, details.project, details.damaged, details.unknown = row[:-1]
    details.bookmark = json.loads(row[-1])
    return details


class _Writer:
    def __init__(self, index: sqlite3.Connection) -> None:
        self._index = index
        self._tariffs = {row[1:]: row[0] for row in index.execute("SELECT * FROM tariffs")}
        self._saved = time.monotonic()

    def add(self, number: int, transcript: Transcript, portion: Portion) -> None:
        index = self._index
        for tariff, rows in portion.rows.items():
            index.execute("INSERT OR IGNORE INTO untotalled VALUES (?)", (number,))
            index.executemany(_ADD.format(transcript=number, tariff=self._tariff(tariff)), rows)
        if details := portion.details:
            names = [
                name.encode("utf-8", "replace").decode() for name in (details.thread, details.parent, details.project)
            ]
            index.execute(
                """UPDATE transcripts SET size = ?, modified = ?, thread = ?, parent = ?, project = ?,
                damaged = ?, unknown = ?, bookmark = ? WHERE id = ?""",
                (*transcript[3:], *names, details.damaged, details.unknown, json.dumps(details.bookmark), number),
            )
        if time.monotonic() - self._saved > _SAVE_SECONDS:
            index.commit()
            self._saved = time.monotonic()

    def _tariff(self, tariff: Tariff) -> int:
        if tariff not in self._tariffs:
            self._tariffs[tariff] = self._index.execute(
                "INSERT INTO tariffs VALUES (NULL, ?, ?, ?, ?)", tariff
            ).lastrowid
        return int(self._tariffs[tariff])


def _gaps(index: sqlite3.Connection, found: Found, unreadable: list[str]) -> Gaps:
    gaps = Gaps({}, {}, sorted({*found.unreadable, *unreadable}))
    present = {(transcript.path, transcript.session) for transcript in found.transcripts}
    query = "SELECT path, session, damaged, unknown FROM transcripts WHERE damaged OR unknown"
    for name, session, damaged, unknown in index.execute(query):
        for by_file, count in (gaps.damaged, damaged), (gaps.unknown, unknown):
            if count and ((path := os.fsdecode(name)), session) in present:
                by_file[path] = by_file.get(path, 0) + count
    return gaps
