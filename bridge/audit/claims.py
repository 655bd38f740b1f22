"""Decides which transcript pays for a request that several of them record, by the rule that `Request` states."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from hashlib import blake2b

from ..transcripts.conversation import Request

_BUCKETS = 64  # only one is ever held as Python objects, so that a million requests fit in little memory


class Claims:
    """A transcript's requests, in order, and which of them it pays for: at first, all but its copies."""

    def __init__(self, exceptions: Collection[int] = ()) -> None:
        self._exceptions = exceptions
        self.records = array("q")  # for each request, a hash of its key and then the strength of the claim

    def is_counted(self, request: Request) -> bool:
        records, own = self.records, not request.copy
        excepted = len(records) // 2 in self._exceptions
        records.frombytes(blake2b(request.key.encode("utf-8", "replace"), digest_size=8).digest())
        records.append(min(request.output, 2**60) * 2 + own)  # the larger output wins, and then an original
        return own != excepted


def exceptions(transcripts: Callable[[], Iterable[array[int]]], *, adopt_copies: bool) -> list[list[int]]:
    """For each transcript's records, given oldest first, the requests about which its first assumption was wrong.

    They are asked for once for each pass, so that they are never all in memory.
    With `adopt_copies`, a copy whose original is in none of the transcripts is paid for in its place.
    """
    repeated = _repeated(transcripts())
    strongest: dict[int, int] = {}
    for records in transcripts() if repeated else ():
        if not repeated.isdisjoint(records[::2]):
            for key, strength in zip(records[::2], records[1::2]):
                if key in repeated and strength > strongest.get(key, -1):
                    strongest[key] = strength
    found = []
    for records in transcripts():
        wrong = []
        for index, (key, strength) in enumerate(zip(records[::2], records[1::2])):
            is_own = strength & 1
            if is_own and key not in repeated:
                continue
            if wins := key not in repeated or strongest.get(key) == strength:
                strongest.pop(key, None)
            if (is_own and not wins) or (not is_own and wins and adopt_copies):
                wrong.append(index)
        found.append(wrong)
    return found


def _repeated(transcripts: Iterable[array[int]]) -> set[int]:
    buckets = [array("q") for _ in range(_BUCKETS)]
    for records in transcripts:
        for key in records[::2]:
            buckets[key % _BUCKETS].append(key)
    return {key for bucket in buckets for key, times in Counter(bucket).items() if times > 1}
