"""Bringing the usage index up to date with the transcripts.

A request that is stored twice is counted once, and a transcript is marked as read only after its last request. So the
process can be killed at any point, and the next one reads again what it left unfinished.
"""

from __future__ import annotations

import json
import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ..transcripts.conversation import Details, Transcript
from ..transcripts.readers import Found
from . import duplicates
from .packed_requests import Pack

_SAVE_SECONDS = 5

_ADD = f"INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?{', ?' * len(Pack._fields)})"
_FINISH = """
UPDATE transcripts
SET size = ?, modified = ?, thread = ?, parent = ?, project = ?, damaged = ?, unknown = ?, bookmark = ?
WHERE id = ?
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
    duplicates.remove(index)
    index.commit()
    return _gaps(index, found, unreadable)


def _read(index: sqlite3.Connection, changed: Mapping[Transcript, int | None]) -> list[str]:
    from ..system import pool
    from . import reading

    numbers = {transcript: number or _enter(index, transcript) for transcript, number in changed.items()}
    todo = [
        job
        for each, number in changed.items()
        for job in reading.jobs(each, _details(index, number) if number else None)
    ]
    pieces = Counter(job.transcript for job in todo if job.start)  # after the first
    done: dict[Transcript, dict[int, Details]] = defaultdict(dict)
    unreadable, saved = [], time.monotonic()
    for job, result in pool.spread(reading.read, todo, "Reading transcripts"):
        transcript = job.transcript
        number = numbers[transcript]
        index.executemany(_ADD, [(number, *pack) for pack in result.packs])
        if result.details:
            done[transcript][job.start] = result.details
            if len(done[transcript]) > pieces[transcript]:
                _finish(index, number, transcript, done.pop(transcript))
        if result.unreadable:
            unreadable.append(transcript.path)
        if time.monotonic() - saved > _SAVE_SECONDS:
            index.commit()
            saved = time.monotonic()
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


def _finish(index: sqlite3.Connection, number: int, transcript: Transcript, pieces: Mapping[int, Details]) -> None:
    details = pieces[max(pieces)]
    damaged, unknown = map(sum, zip(*((piece.damaged, piece.unknown) for piece in pieces.values())))
    names = [name.encode("utf-8", "replace").decode() for name in (details.thread, details.parent, details.project)]
    progress = damaged, unknown, json.dumps(details.bookmark)
    index.execute(_FINISH, (transcript.size, transcript.modified, *names, *progress, number))


def _gaps(index: sqlite3.Connection, found: Found, unreadable: list[str]) -> Gaps:
    gaps = Gaps({}, {}, sorted({*found.unreadable, *unreadable}))
    present = {(transcript.path, transcript.session) for transcript in found.transcripts}
    query = "SELECT path, session, damaged, unknown FROM transcripts WHERE damaged OR unknown"
    for name, session, damaged, unknown in index.execute(query):
        for by_file, count in (gaps.damaged, damaged), (gaps.unknown, unknown):
            if count and ((path := os.fsdecode(name)), session) in present:
                by_file[path] = by_file.get(path, 0) + count
    return gaps
