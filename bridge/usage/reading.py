"""Reading what is new in a transcript into rows for the index, in jobs that workers can do side by side."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import groupby, islice, repeat
from operator import floordiv
from typing import NamedTuple

from ..transcripts import copies, decoding, readers
from ..transcripts.agents import AGENTS
from ..transcripts.conversation import Details, Request, Transcript
from . import packed_requests

PIECE = 30_000_000  # bytes of a large transcript that make one job
_REQUESTS = 2000  # in one result, so that a worker's memory stays small
_BEGINNING = 100_000  # bytes, which say whose transcript it is


class Job(NamedTuple):
    transcript: Transcript
    size: int  # bytes to read
    earlier: Details | None = None  # from the last reading, to go on from
    start: int = 0
    stop: int | None = None


class Result(NamedTuple):
    packs: list[tuple[object, ...]]  # each a model, provider, mode and region, and then the fields of a `Pack`
    details: Details | None = None  # in the last result of a job that was read to its end
    unreadable: bool = False


def jobs(transcript: Transcript, earlier: Details | None) -> list[Job]:
    if earlier and (transcript.session or "offset" in earlier.bookmark):
        return [Job(transcript, abs(transcript.size - earlier.bookmark.get("offset", 0)), earlier)]
    can_be_shared = AGENTS[transcript.agent].reads_from_middle and transcript.path.endswith(".jsonl")
    if not can_be_shared or transcript.size < 2 * PIECE:
        return [Job(transcript, transcript.size)]
    starts = range(0, transcript.size, PIECE)
    return [Job(transcript, PIECE, None, start, stop) for start, stop in zip(starts, [*starts[1:], None])]


def read(job: Job) -> Iterator[Result]:
    transcript = job.transcript
    try:
        details = _from_middle(job) if job.start else _resumed(transcript, job.earlier)
        if job.stop:
            details.bookmark["stop"] = job.stop
        requests = readers.requests(transcript, details)
        while len(some := list(islice(requests, _REQUESTS))) == _REQUESTS:
            yield Result(_packs(some))
        yield Result(_packs(some), details)
    except FileNotFoundError:
        return  # its agent has just deleted it
    except readers.UNREADABLE:
        yield Result([], unreadable=True)


def _from_middle(job: Job) -> Details:
    details = Details()
    details.bookmark["stop"] = _BEGINNING
    deque(readers.requests(job.transcript, details), 0)
    details.damaged = details.unknown = 0
    details.bookmark["offset"] = decoding.line_from(job.transcript.path, job.start)
    return details


def _resumed(transcript: Transcript, details: Details | None) -> Details:
    if details and transcript.session:  # a session in a database is read whole each time
        details.damaged = details.unknown = 0
        return details
    return details if details and decoding.has_only_grown(transcript.path, details.bookmark) else Details()


def _packs(requests: list[Request]) -> list[tuple[object, ...]]:
    """This goes by columns, which takes next to no Python for each request."""
    if not requests:
        return []
    keys, times, models, providers, modes, regions, *counts, _, is_copy, _ = zip(*requests)
    hashes, width = b"".join(map(copies.hashed, keys)), copies.KEY_BYTES
    slots = map(floordiv, times, repeat(packed_requests.SLOT))
    columns, found, start = (times, is_copy, *counts), [], 0
    for (_, *terms), same in groupby(zip(slots, models, providers, modes, regions)):
        stop = start + len(list(same))
        pack = packed_requests.pack(hashes[width * start : width * stop], [column[start:stop] for column in columns])
        found.append((*terms, *pack))
        start = stop
    return found
