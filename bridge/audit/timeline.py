"""The context of one transcript, request by request and source by source, for the page's chart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ..pricing.requests import tokens_of
from .attribution.context import Entry
from .attribution.walk import Step
from .sources.kinds import HISTORY, PREFIX, Source
from .store import safe
from .totals import divide, units

MOST_POINTS = 1000  # a longer conversation is sampled, and each point then holds the dollars until the next


class Point(NamedTuple):
    request: int  # counted from 1
    time: int
    tokens: Counter[Source]  # a source that is not featured is under its kind, with no name
    added: Counter[Source]
    cost: int
    premium: int  # the part of the cost that went on cache misses
    cause: str
    compacted: bool

    def plus(self, later: Point) -> Point:
        return self._replace(
            added=later.added + self.added,
            cost=later.cost + self.cost,
            premium=later.premium + self.premium,
            cause=later.cause if later.premium > self.premium else self.cause,
            compacted=later.compacted or self.compacted,
        )


class Timeline:
    def __init__(self, featured: Collection[Source], requests: int) -> None:
        self._featured = featured
        self.stride = max(1, -(-requests // MOST_POINTS))
        self.points: list[Point] = []
        self.requests = self._history = 0

    def watch(self, step: Step) -> None:
        if step.history > self._history:
            self._move_to_history(step.history - self._history)
            self._history = step.history
        cause, premium = (step.miss.cause, step.miss.premium) if step.miss else ("", 0)
        cost = units(step.price.rates.cost(tokens_of(step.request)).total) if step.price.rates else 0
        point = Point(self.requests + 1, step.request.time, Counter(), Counter(), cost, premium, cause, step.compacted)
        for source, size in _sizes(step.new):
            point.added[source] += size
        if self.requests % self.stride:
            self.points[-1] = self.points[-1].plus(point)
        else:
            for source, size in _sizes(step.context.entries):
                point.tokens[source if source in self._featured else (source[0], "")] += size
            self.points.append(point)
        self.requests += 1

    def _move_to_history(self, tokens: int) -> None:
        """Only a compaction shows how much of the first prompt was inherited, so the points before it are corrected."""
        for counts in (each for point in self.points for each in (point.tokens, point.added)):
            for prefix in [source for source in counts if source[0] == PREFIX]:
                moved = min(tokens, counts[prefix])
                counts[prefix] -= moved
                counts[HISTORY, ""] += moved


def _sizes(entries: Iterable[Entry]) -> Iterator[tuple[Source, int]]:
    for entry in entries:
        if entry.origin is None:
            yield _named(entry.source), entry.tokens
        else:
            yield from zip((_named(part.source) for part in entry.origin.parts), divide(entry.tokens, entry.shares))


@lru_cache(maxsize=4096)
def _named(source: Source) -> Source:
    """As the stored results name it."""
    return source[0], safe(source[1])
