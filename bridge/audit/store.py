"""Each transcript's result, kept until the transcript, the prices or Leadline change. It can always be made again."""

from __future__ import annotations

import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec

from ..masking import credentials
from ..system import files, paths, terminal
from ..transcripts.conversation import Details, Transcript
from .sources.kinds import Source
from .totals import Evidence, SourceCost, Subject, Totals

_LONGEST_CALL = 160
_LONGEST_MASKED = 10_000  # far more than is kept, so that no key is cut in half before it is recognised
FORMAT = 2
_SCHEMA = f"""
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS results_{FORMAT} (
        place BLOB PRIMARY KEY, stamp TEXT, exceptions BLOB, requests BLOB, result BLOB)
"""


class Result(msgspec.Struct, array_like=True):
    """The audit of one transcript: counts and masked names, never content."""

    thread: str
    parent: str
    project: str
    title: str
    totals: Totals  # without its sources and evidence, whose keys JSON cannot hold
    sources: list[tuple[Source, SourceCost]]
    evidence: list[tuple[Subject, Evidence]]


def encode(totals: Totals, details: Details) -> bytes:
    sources = [((kind, _safe(name)), cost) for (kind, name), cost in totals.sources.items()]
    evidence = [((kind, about, _safe(name)), found) for (kind, about, name), found in totals.evidence.items()]
    for _, found in evidence:
        found.worst_conversation = _safe(details.parent or details.thread)
        found.worst_call = terminal.shorten(_safe(found.worst_call[:_LONGEST_MASKED]), _LONGEST_CALL)
    unpriced, unlisted = set(map(_safe, totals.unpriced)), set(map(_safe, totals.unlisted))
    totals = msgspec.structs.replace(totals, sources={}, evidence={}, unpriced=unpriced, unlisted=unlisted)
    about = map(_safe, (details.thread, details.parent, details.project, details.title[:_LONGEST_MASKED]))
    thread, parent, project, title = about
    return msgspec.json.encode(Result(thread, parent, project, title, totals, sources, evidence))


def decode(encoded: bytes) -> Result:
    return msgspec.json.decode(encoded, type=Result)


@lru_cache(maxsize=4096)
def _safe(text: str) -> str:
    return terminal.printable(credentials.mask(text).text)


class Stored(NamedTuple):
    exceptions: bytes  # of `counting`, with which the result was made
    requests: bytes
    result: bytes


class Store:
    def __init__(self, database: sqlite3.Connection, made_with: str) -> None:
        self._database, self._made_with = database, made_with
        database.executescript(_SCHEMA)

    def keep_only(self, transcripts: list[Transcript]) -> list[Transcript]:
        """Drop what is out of date, and return the transcripts that have no result."""
        wanted = {_place(transcript): transcript for transcript in transcripts}
        for place, stamp in self._database.execute(f"SELECT place, stamp FROM results_{FORMAT}").fetchall():
            if place in wanted and self._stamp(wanted[place]) == stamp:
                del wanted[place]
            else:
                self._drop(place)
        return list(wanted.values())

    def drop(self, transcript: Transcript) -> None:
        self._drop(_place(transcript))

    def _drop(self, place: bytes) -> None:
        self._database.execute(f"DELETE FROM results_{FORMAT} WHERE place = ?", (place,))

    def put(self, transcript: Transcript, stored: Stored) -> None:
        row = _place(transcript), self._stamp(transcript), *stored
        self._database.execute(f"INSERT OR REPLACE INTO results_{FORMAT} VALUES (?, ?, ?, ?, ?)", row)

    def requests(self, transcript: Transcript) -> array[int]:
        return array("q", self._column("requests", transcript))

    def exceptions(self, transcript: Transcript) -> list[int]:
        return array("q", self._column("exceptions", transcript)).tolist()

    def result(self, transcript: Transcript) -> bytes:
        return self._column("result", transcript)

    def _column(self, name: str, transcript: Transcript) -> bytes:
        query = f"SELECT {name} FROM results_{FORMAT} WHERE place = ?"
        row = self._database.execute(query, (_place(transcript),)).fetchone()
        return bytes(row[0]) if row else b""

    def _stamp(self, transcript: Transcript) -> str:
        return f"{transcript.size} {transcript.modified} {self._made_with}"


def _place(transcript: Transcript) -> bytes:
    return f"{transcript.path}\0{transcript.session}".encode("utf-8", "surrogatepass")


class UnusableError(Exception):
    """The lasting store is in use, damaged or cannot be written. A passing one does the same work."""


@contextmanager
def passing() -> Iterator[Store]:
    """In memory while it is small, and then in a file that SQLite removes."""
    with closing(sqlite3.connect("")) as database:
        yield Store(database, "")


@contextmanager
def lasting(made_with: str) -> Iterator[Store]:
    """What was stored is committed also after Ctrl-C, so that the next run goes on from there."""
    path = paths.cache() / "audit.sqlite3"
    with ExitStack() as stack:
        try:
            stack.enter_context(files.locked(path.with_suffix(".sqlite3.lock"), wait=0))
            path.touch(mode=0o600)
        except (files.LockHeldError, OSError) as error:
            raise UnusableError from error
        try:
            with closing(sqlite3.connect(path)) as database:
                try:
                    yield Store(database, made_with)
                finally:
                    database.commit()
        except (sqlite3.Error, msgspec.DecodeError) as error:
            with suppress(OSError):
                path.unlink()
            raise UnusableError from error
