"""Each transcript's result, kept until the transcript, the prices or Leadline change. It can always be made again.

A result holds counts and masked names, and of the conversation's text only a title.
"""

from __future__ import annotations

import sqlite3
from array import array
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

import msgspec

from ..masking import credentials
from ..system import files, paths, terminal, wording
from ..transcripts.conversation import Transcript
from .sources.kinds import Source
from .totals import Evidence, Replays, SourceCost, Subject, Totals

FORMAT = 2
_SCHEMA = f"""
    PRAGMA synchronous = OFF;
    DROP TABLE IF EXISTS accounts_1;
    CREATE TABLE IF NOT EXISTS results_{FORMAT} (
        place BLOB PRIMARY KEY, stamp TEXT, exceptions BLOB, requests BLOB, about BLOB, replays BLOB, result BLOB)
"""
_LONGEST_CALL, _LONGEST_TITLE = 160, 100
_LONGEST_MASKED = 4000  # far more than is kept, so that no key is cut in half before it is recognised
T = TypeVar("T")


class About(msgspec.Struct, array_like=True):
    thread: str
    parent: str
    project: str
    title: str
    first: int  # the times of its counted requests, or 0 if it has none
    last: int


class Result(msgspec.Struct, array_like=True):
    totals: Totals  # without its sources and evidence, whose keys JSON cannot hold
    sources: list[tuple[Source, SourceCost]]
    evidence: list[tuple[Subject, Evidence]]


class Stored(NamedTuple):
    """A result as it travels from a worker, and as its row holds it."""

    exceptions: bytes  # of `counting`, with which the result was made
    requests: bytes
    about: bytes
    replays: bytes
    result: bytes

    def decoded_about(self) -> About:
        return msgspec.json.decode(self.about, type=About)

    def decoded_replays(self) -> Replays:
        return msgspec.json.decode(self.replays, type=Replays)

    def decoded_result(self) -> Result:
        return msgspec.json.decode(self.result, type=Result)


def encode(agent: str, about: About, totals: Totals, replays: Replays) -> Iterator[bytes]:
    title = wording.clipped(" ".join(safe(about.title[:_LONGEST_MASKED]).split()), _LONGEST_TITLE)
    about = About(safe(about.thread), safe(about.parent), safe(about.project), title, about.first, about.last)
    replays.gains = {safe(name): gain for name, gain in replays.gains.items()}
    replays.servers = {safe(name): safe(own) for name, own in replays.servers.items()}
    replays.used = set(map(safe, replays.used))

    sources = [((kind, safe(name)), cost) for (kind, name), cost in totals.sources.items()]
    evidence = [((kind, subject, safe(name)), found) for (kind, subject, name), found in totals.evidence.items()]
    for _, found in evidence:
        found.worst_thread = agent, about.thread
        found.worst_call = terminal.shorten(safe(found.worst_call[:_LONGEST_MASKED]), _LONGEST_CALL)
    caveats = {(kind, safe(name)) for kind, name in totals.caveats}
    result = Result(msgspec.structs.replace(totals, sources={}, evidence={}, caveats=caveats), sources, evidence)
    return map(msgspec.json.encode, (about, replays, result))


@lru_cache(maxsize=4096)
def safe(text: str) -> str:
    return terminal.printable(credentials.mask(text).text)


class Store:
    def __init__(self, database: sqlite3.Connection, version: str) -> None:
        self._database, self._version = database, version
        database.executescript(_SCHEMA)

    def forget_all_but(self, transcripts: list[Transcript]) -> None:
        for place in self._stamps().keys() - map(_place, transcripts):
            self._drop(place)

    def outdated(self, transcripts: list[Transcript]) -> list[Transcript]:
        stamps = self._stamps()
        return [each for each in transcripts if stamps.get(_place(each)) != self._stamp(each)]

    def drop(self, transcript: Transcript) -> None:
        self._drop(_place(transcript))

    def put(self, transcript: Transcript, stored: Stored) -> None:
        row = _place(transcript), self._stamp(transcript), *stored
        self._database.execute(f"INSERT OR REPLACE INTO results_{FORMAT} VALUES ({', '.join('?' * len(row))})", row)

    def get(self, transcript: Transcript) -> Stored | None:
        row = self._columns(", ".join(Stored._fields), transcript)
        return Stored(*row) if row else None

    def about(self, transcript: Transcript) -> About | None:
        row = self._columns("about", transcript)
        return msgspec.json.decode(row[0], type=About) if row else None

    def requests(self, transcript: Transcript) -> array[int]:
        return array("q", *self._columns("requests", transcript))

    def exceptions(self, transcript: Transcript) -> list[int]:
        return array("q", *self._columns("exceptions", transcript)).tolist()

    def _columns(self, names: str, transcript: Transcript) -> tuple[bytes, ...]:
        query = f"SELECT {names} FROM results_{FORMAT} WHERE place = ?"
        return self._database.execute(query, (_place(transcript),)).fetchone() or ()

    def _drop(self, place: bytes) -> None:
        self._database.execute(f"DELETE FROM results_{FORMAT} WHERE place = ?", (place,))

    def _stamps(self) -> dict[bytes, str]:
        return dict(self._database.execute(f"SELECT place, stamp FROM results_{FORMAT}"))

    def _stamp(self, transcript: Transcript) -> str:
        return f"{transcript.size} {transcript.modified} {self._version}"


def _place(transcript: Transcript) -> bytes:
    return f"{transcript.path}\0{transcript.session}".encode("utf-8", "surrogatepass")


@contextmanager
def passing() -> Iterator[Store]:
    """In memory while it is small, and then in a file that SQLite removes."""
    with closing(sqlite3.connect("")) as database:
        yield Store(database, "")


def use(version: str, work: Callable[[Store], T]) -> T:
    """Work with the lasting store or, if that is in use, damaged or cannot be written, with a passing one."""
    path = paths.cache() / "audit.sqlite3"
    with suppress(files.LockHeldError, OSError), files.locked(path.with_suffix(".sqlite3.lock"), wait=0):
        path.touch(mode=0o600)
        try:
            with closing(sqlite3.connect(path)) as database:
                try:
                    return work(Store(database, version))
                finally:
                    database.commit()  # also after Ctrl-C, so that the next run goes on from there
        except (sqlite3.Error, msgspec.DecodeError):
            path.unlink()
    with passing() as results:
        return work(results)
