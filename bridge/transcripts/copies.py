"""Which record of a request counts, when forks, replays or streaming have recorded it more than once.

The record with the most output counts. Among equals it is one that is not marked as a copy, and then the one in the
oldest transcript.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from hashlib import blake2s

KEY_BYTES = 8
Records = Iterable[tuple[int, int]]  # for each request, its `hashed` key read as a signed number, and its `rank`


def hashed(key: str) -> bytes:
    """The usage history stores these, so a change here would make every stored request look like a new one."""
    return blake2s(key.encode("utf-8", "replace")).digest()[:KEY_BYTES]


def qualified(name: str, mark: str) -> str:
    """The key of a request whose id may also be another's. `mark` is what its copies keep, such as its time."""
    return f"{mark}\n{name}"


def unqualified(key: str) -> str:
    return key.rpartition("\n")[2]


def rank(output: int, is_copy: int) -> int:
    return 2 * output + (not is_copy)


def counted(oldest_first: Callable[[], Iterable[Records]], repeated: Container[int]) -> Iterator[list[bool]]:
    """For each transcript, whether each of its records counts. `repeated` must hold every key that occurs twice.

    The transcripts are asked for twice, so that they are never all in memory.
    """
    best: dict[int, int] = {}
    for records in oldest_first():
        for key, own in records:
            if key in repeated and own > best.get(key, -1):
                best[key] = own
    for records in oldest_first():
        # The first record of the best rank takes its key out of `best`, so that no later one matches.
        yield [key not in repeated or (best.get(key) == own and best.pop(key) == own) for key, own in records]
