"""Reading what is new in a transcript into packs, in jobs that workers can do side by side."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import groupby, islice, repeat
from operator import floordiv
from typing import NamedTuple

from ...transcripts import copies, decoding, readers
from ...transcripts.agents import AGENTS
from ...transcripts.conversation import Details, Request, Transcript
from . import packs
from .duplicates import Renamed

PIECE = 30_000_000  # bytes of a large transcript that make one job
_BEGINNING = 100_000  # bytes, which say whose transcript it is
_RUN_UP = 1_000_000  # bytes before a piece, which hold the start of a reply that goes on in it


class Job(NamedTuple):
    transcript: Transcript
    number: int  # of its entry
    size: int  # bytes to read
    earlier: Details | None = None  # from the last reading, to go on from
    start: int = 0
    stop: int | None = None


class Result(NamedTuple):
    packs: list[packs.Pack]
    renamed: Renamed
    details: Details | None = None  # in the last result of a job that was read to its end
    unreadable: bool = False


def jobs(transcript: Transcript, number: int, earlier: Details | None) -> list[Job]:
    if earlier and (transcript.session or "offset" in earlier.bookmark):
        return [Job(transcript, number, abs(transcript.size - earlier.bookmark.get("offset", 0)), earlier)]
    can_be_shared = AGENTS[transcript.agent].reads_from_middle and transcript.path.endswith(".jsonl")
    if not can_be_shared or transcript.size < 2 * PIECE:
        return [Job(transcript, number, transcript.size)]
    starts = range(0, transcript.size, PIECE)
    return [Job(transcript, number, PIECE, None, start, stop) for start, stop in zip(starts, [*starts[1:], None])]


def read(reading: int, has_old_keys: bool, job: Job) -> Iterator[Result]:
    def result(some: list[Request], details: Details | None = None) -> Result:
        return Result(_packs(job, reading, some), _renamed(some) if has_old_keys else {}, details)

    try:
        details = _from_middle(job) if job.start else _resumed(job.transcript, job.earlier)
        if job.stop:
            details.bookmark["stop"] = job.stop
        requests = readers.requests(job.transcript, details)
        while len(some := list(islice(requests, packs.MOST_REQUESTS))) == packs.MOST_REQUESTS:
            yield result(some)
        yield result(some, details)
    except FileNotFoundError:
        return  # its agent has just deleted it
    except readers.UNREADABLE:
        yield Result([], {}, unreadable=True)


def _from_middle(job: Job) -> Details:
    details, path = Details(), job.transcript.path
    for start, stop in (0, _BEGINNING), (max(0, job.start - _RUN_UP), job.start):
        details.bookmark.update(offset=start and decoding.line_from(path, start), stop=stop, reply=None)
        deque(readers.requests(job.transcript, details), 0)
    details.damaged = details.unknown = 0
    details.bookmark["offset"] = decoding.line_from(path, job.start)
    return details


def _resumed(transcript: Transcript, details: Details | None) -> Details:
    if details and transcript.session:  # a session in a database is read whole each time
        details.damaged = details.unknown = 0
        return details
    return details if details and decoding.can_go_on(transcript.path, details.bookmark) else Details()


def _packs(job: Job, reading: int, requests: list[Request]) -> list[packs.Pack]:
    """This goes by columns, which takes next to no Python for each request."""
    if not requests:
        return []
    field = dict(zip(Request._fields, zip(*requests)))
    keys, width = b"".join(map(copies.hashed, field["key"])), copies.KEY_BYTES
    slots = map(floordiv, field["time"], repeat(packs.SLOT))
    columns, found, start = [field[name] for name in packs.Columns._fields], [], 0
    for (_, *names), same in groupby(zip(slots, *(field[name] for name in packs.Terms._fields[1:]))):
        stop = start + len(list(same))
        terms, own = packs.Terms(job.transcript.agent, *names), [column[start:stop] for column in columns]
        found.append(packs.pack(job.number, reading, terms, keys[width * start : width * stop], own))
        start = stop
    return found


def _renamed(requests: list[Request]) -> Renamed:
    def number(key: str) -> int:
        return packs.numbers(copies.hashed(key))[0]

    qualified = (request for request in requests if copies.unqualified(request.key) != request.key)
    return {(number(copies.unqualified(it.key)), it.context): number(it.key) for it in qualified}
