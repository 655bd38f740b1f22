"""A worker's part: reading what is new in a transcript into rows for the index."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from hashlib import blake2s
from itertools import groupby, islice, repeat
from operator import floordiv
from typing import NamedTuple

from ..transcripts import decoding, readers
from ..transcripts.conversation import Details, Request, Transcript
from . import packed_requests as runs
from .jobs import Job

_REQUESTS = 2000
_BEGINNING = 100_000  # bytes, which say whose transcript it is


class Portion(NamedTuple):
    runs: list[tuple[object, ...]]  # each a model, provider, mode and region, and then the fields of a `Run`
    details: Details | None = None  # in the last portion of a transcript that was read to its end
    unreadable: bool = False


def read(job: Job) -> Iterator[Portion]:
    transcript = job.transcript
    try:
        details = _from_middle(job) if job.start else _resumed(transcript, job.earlier)
        if job.stop:
            details.bookmark["stop"] = job.stop
        requests = readers.requests(transcript, details)
        while len(some := list(islice(requests, _REQUESTS))) == _REQUESTS:
            yield Portion(_runs(some))
        yield Portion(_runs(some), details)
    except FileNotFoundError:
        return  # its agent has just deleted it
    except readers.UNREADABLE:
        yield Portion([], unreadable=True)


def _from_middle(job: Job) -> Details:
    details = Details()
    details.bookmark["stop"] = _BEGINNING
    deque(readers.requests(job.transcript, details), 0)
    details.damaged = details.unknown = 0
    details.bookmark["offset"] = decoding.line_from(job.transcript.path, job.start)
    return details


def _resumed(transcript: Transcript, details: Details | None) -> Details:
    if details and transcript.session:  # which is read whole each time
        details.damaged = details.unknown = 0
        return details
    return details if details and decoding.has_only_grown(transcript.path, details.bookmark) else Details()


def _runs(requests: list[Request]) -> list[tuple[object, ...]]:
    """This goes by columns, which takes next to no Python for each request."""
    if not requests:
        return []
    keys, times, models, providers, modes, regions, *counts, _, copies, _ = zip(*requests)
    digests = b"".join([blake2s(key.encode("utf-8", "replace")).digest()[:8] for key in keys])
    columns, found, start = (times, copies, *counts), [], 0
    for (_, *tariff), same in groupby(zip(map(floordiv, times, repeat(runs.SLOT)), models, providers, modes, regions)):
        stop = start + len(list(same))
        found.append((*tariff, *runs.pack(digests[8 * start : 8 * stop], [column[start:stop] for column in columns])))
        start = stop
    return found
