"""The context as a stack of entries, each charged by where it falls in every request's prompt.

A prompt is billed in bands: first what was read from the cache, then what was written to it, then the rest. So a
request's rate is a step function of the position. Recording its few steps charges all entries at once, and an entry
works out its share when it leaves. Dollars are whole numbers here (see `totals.UNIT`), so nothing is lost to rounding.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Sequence

from msgspec import Struct

from ...transcripts.conversation import Item
from ..sources.kinds import PREFIX, Origin, Source
from ..totals import Gain

MEASURED, SPLIT, ESTIMATED = range(3)
_MOST_SET_ASIDE = 5000  # entries that a rewind may bring back
Steps = Sequence[tuple[int, int]]  # from this position on, the rate per token changes by this much


class Entry(Struct, gc=False, eq=False):
    """Something in the context."""

    source: Source
    number: int  # of its item in the transcript
    tokens: int = 0
    basis: int = ESTIMATED
    item: Item | None = None  # kept after sizing only where a finding may quote the call
    origin: Origin | None = None  # only where it has several parts
    shares: Sequence[int] = ()  # of each of those
    finding: str = ""  # its kind, where that is known on entering
    entered: int = 0  # its tokens when it entered, or 0 if that request is counted elsewhere
    request: int = 0  # that it entered with, among those that are counted, from 1
    avoidable: Sequence[tuple[Gain, float]] = ()  # the share of its cost that each of some settings would save
    priced: bool = True
    whole: bool = True  # all of it is still in the context
    entering: int = 0
    carrying: int = 0
    requests: int = 0  # that carried it
    # Since it was last pushed: the sum of the rates at its place before it came, and the steps that fell within it.
    base: int = 0
    step: int = 0


class Context:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.size = 0
        self._ends: list[int] = []
        self._rate = 0  # the sum over all requests of the rate for the last entry's last token
        self._requests = 0

    def charge(self, steps: Steps, new: Sequence[Entry]) -> None:
        """Charge one request, whose prompt is this context and then the `new` entries."""
        size, ends = self.size, self._ends
        rate, passed = 0, 0  # at the end of this context, and how many steps lie before that
        for position, change in steps:
            if position >= size:
                break
            rate += change
            passed += 1
            if position:
                entry = self.entries[(index := bisect_right(ends, position))]
                entry.carrying += change * (ends[index] - position)
                entry.step += change
        self._rate += rate
        self._requests += bool(steps)
        for entry in new:
            size += entry.tokens
            entry.entering += rate * entry.tokens
            while passed < len(steps) and steps[passed][0] < size:
                position, change = steps[passed]
                entry.entering += change * (size - position)
                rate += change
                passed += 1
        self.push(new)

    def push(self, entries: Sequence[Entry]) -> None:
        size, ends, rate, requests = self.size, self._ends, self._rate, self._requests
        for entry in entries:
            entry.base = rate
            entry.requests -= requests
            ends.append(size := size + entry.tokens)
        self.entries += entries
        self.size = size

    def pop(self, start: int = 0) -> list[Entry]:
        """Take out the entries from `start` on, with all that they have cost. Only then may their sizes change."""
        taken, rate, requests = self.entries[start:], self._rate, self._requests
        for entry in reversed(taken):
            if entry.step:
                rate -= entry.step
                entry.step = 0
            entry.carrying += entry.tokens * (rate - entry.base)
            entry.requests += requests
        del self.entries[start:], self._ends[start:]
        self._rate, self.size = rate, self._ends[-1] if self._ends else 0
        return taken

    def index_at(self, position: int) -> int:
        return bisect_right(self._ends, position)


class Branches:
    """Takes entries out of the context at a compaction, a rewind or a pruning, and brings back a resumed branch."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.set_aside: list[Entry] = []  # the conversation may yet go back to these

    def cut(self, reason: str, kept: Collection[int]) -> tuple[int, list[Entry]]:
        """Returns how many tokens from the start are as they were, and the entries that have left for good."""
        before = self._context.pop()
        known = before + self.set_aside if reason == "rewind" else before
        staying = sorted((entry for entry in known if entry.number in kept), key=_place)
        # A rewind to nothing may start another agent, with a prefix of its own.
        if before and (staying or reason != "rewind") and not (staying and staying[0].source[0] == PREFIX):
            staying = [before[0], *(entry for entry in staying if entry is not before[0])]
        self._context.push(staying)

        remaining = set(staying)
        left = [entry for entry in (*self.set_aside, *before) if entry not in remaining]
        for entry in left:
            entry.whole = False
        self.set_aside = [] if reason == "compaction" else left[-_MOST_SET_ASIDE:]
        unchanged = 0
        for old, new in zip(before, staying):
            if old is not new:
                break
            unchanged += new.tokens
        return unchanged, left[: len(left) - len(self.set_aside)]

    def sweep(self) -> list[Entry]:
        """Remove and return the entries that have shrunk to nothing."""
        prefix, *entries = self._context.pop()
        self._context.push([prefix, *(entry for entry in entries if entry.tokens)])
        return [entry for entry in entries if not entry.tokens]


def _place(entry: Entry) -> tuple[int, bool]:
    return entry.number, entry.source[0] != PREFIX
