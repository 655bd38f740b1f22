"""A worker's part: reading what is new in a transcript into rows for the index."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple

from ...transcripts import decoding, readers
from ...transcripts.conversation import Details, Transcript

_ROWS = 2000

Tariff = tuple[str, str, str, str]  # all that chooses a request's rates besides its time and size
Row = tuple[int, ...]


class Portion(NamedTuple):
    rows: dict[Tariff, list[Row]]
    details: Details | None = None  # in the last portion of a transcript that was read to its end
    unreadable: bool = False


def read(earlier: Mapping[Transcript, Details], transcript: Transcript) -> Iterator[Portion]:
    try:
        details = earlier.get(transcript)
        if not details or not (transcript.session or decoding.has_only_grown(transcript.path, details.bookmark)):
            details = Details()
        elif transcript.session:  # which is read whole each time
            details.damaged = details.unknown = 0
        requests = readers.requests(transcript, details)
        while True:
            rows: dict[Tariff, list[Row]] = defaultdict(list)
            for request in islice(requests, _ROWS):
                key = int.from_bytes(
                    blake2b(request.key.encode("utf-8", "replace"), digest_size=8).digest(), "big", signed=True
                )
                rows[request[2:6]].append((key, request.time, +request.copy, *request[6:12]))
            if sum(map(len, rows.values())) < _ROWS:
                yield Portion(rows, details)
                return
            yield Portion(rows)
    except FileNotFoundError:
        return  # its agent has just deleted it
    except readers.UNREADABLE:
        yield Portion({}, unreadable=True)
