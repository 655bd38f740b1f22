"""Which of a transcript's requests the audit counts.

A transcript is first read on the assumption that it pays for all but the requests that it shows to be copies. Once all
have been read, the rule of `transcripts.copies` gives the few exceptions, and their transcripts are read again.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from ..transcripts import copies
from ..transcripts.conversation import Request, Transcript
from ..usage.selection import Selection

_BUCKETS = 64  # only one is ever held as Python objects, so that a million requests fit in little memory


class Requests:
    """One transcript's requests, in order."""

    def __init__(self, exceptions: Collection[int], span: Selection) -> None:
        self._exceptions, self._span = exceptions, span
        self._times = array("q")
        self.records = array("q")  # for each request, its hashed key and then its rank

    def is_counted(self, request: Request) -> bool:
        records = self.records
        is_exception = len(records) // 2 in self._exceptions
        records.frombytes(copies.hashed(request.key))
        records.append(copies.rank(request.output, request.copy))
        if request.copy != is_exception or not self._span.has_time(time := request.time):
            return False
        self._times.append(time)
        return True

    def times(self) -> tuple[int, int]:
        """Of the first and the last request that was counted, or zeros."""
        return min(self._times, default=0), max(self._times, default=0)


def exceptions(
    oldest_first: Sequence[Transcript], records_of: Callable[[Transcript], array[int]], *, adopt_copies: bool
) -> dict[Transcript, list[int]]:
    """The requests about which the assumption was wrong, in the transcripts that may have any.

    With `adopt_copies`, a copy whose original is in none of the transcripts is counted in its place.
    """
    repeated = _repeated(map(records_of, oldest_first))

    def is_in_doubt(records: array[int]) -> bool:  # an even rank is that of a copy
        return not repeated.isdisjoint(records[::2]) or any(rank % 2 == 0 for rank in set(records[1::2]))

    in_doubt = [each for each in oldest_first if is_in_doubt(records_of(each))]
    counted = copies.counted(lambda: (zip(it[::2], it[1::2]) for it in map(records_of, in_doubt)), repeated)
    return {
        transcript: [
            index
            for index, (counts, rank) in enumerate(zip(verdicts, records_of(transcript)[1::2]))
            if counts != rank % 2 and (adopt_copies or not counts)
        ]
        for transcript, verdicts in zip(in_doubt, counted)
    }


def _repeated(transcripts: Iterable[array[int]]) -> set[int]:
    buckets = [array("q") for _ in range(_BUCKETS)]
    for records in transcripts:
        for key in records[::2]:
            buckets[key % _BUCKETS].append(key)
    return {key for bucket in buckets for key, times in Counter(bucket).items() if times > 1}
