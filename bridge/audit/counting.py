"""Which of a transcript's requests the audit counts.

A transcript is first read on the assumption that it pays for all but the requests that it shows to be copies. Once all
have been read, the rule of `transcripts.copies` gives the few exceptions, and their transcripts are read again.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable

from ..transcripts import copies
from ..transcripts.conversation import Request
from ..usage.selection import Selection

_BUCKETS = 64  # only one is ever held as Python objects, so that a million requests fit in little memory


class Requests:
    """One transcript's requests, in order."""

    def __init__(self, exceptions: Collection[int], span: Selection) -> None:
        self._exceptions, self._span = exceptions, span
        self._first, self._last = span.until, 0
        self.records = array("q")  # for each request, its hashed key and then its rank

    def is_counted(self, request: Request) -> bool:
        records = self.records
        is_exception = len(records) // 2 in self._exceptions
        records.frombytes(copies.hashed(request.key))
        records.append(copies.rank(request.output, request.copy))
        if request.copy != is_exception or not self._span.has_time(time := request.time):
            return False
        self._first, self._last = min(self._first, time), max(self._last, time)
        return True

    def times(self) -> tuple[int, int]:
        """Of the first and the last request that was counted, or zeros."""
        return min(self._first, self._last), self._last


def exceptions(transcripts: Callable[[], Iterable[array[int]]], *, adopt_copies: bool) -> list[list[int]]:
    """For each transcript's records, given oldest first, the requests about which the assumption was wrong.

    With `adopt_copies`, a copy whose original is in none of the transcripts is counted in its place.
    """
    repeated = _repeated(transcripts())
    counted = copies.counted(lambda: (zip(records[::2], records[1::2]) for records in transcripts()), repeated)
    return [
        [
            index
            for index, (counts, rank) in enumerate(zip(verdicts, records[1::2]))
            if counts != rank % 2 and (adopt_copies or not counts)  # an odd rank is that of an original
        ]
        for verdicts, records in zip(counted, transcripts())
    ]


def _repeated(transcripts: Iterable[array[int]]) -> set[int]:
    buckets = [array("q") for _ in range(_BUCKETS)]
    for records in transcripts:
        for key in records[::2]:
            buckets[key % _BUCKETS].append(key)
    return {key for bucket in buckets for key, times in Counter(bucket).items() if times > 1}
