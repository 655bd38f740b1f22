"""The context of one transcript, request by request and source by source, for the page's chart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from .attribution.request_cost import tokens_of
from .attribution.walk import Step
from .sources.kinds import Source
from .totals import divide, units

MOST_POINTS = 1000  # a longer conversation is sampled, and each point then holds the dollars until the next


class Point(NamedTuple):
    request: int  # counted from 1
    time: int
    tokens: Counter[Source]  # a source that is not featured is under its kind, with no name
    cost: int
    premium: int  # the part of the cost that went on cache misses
    cause: str
    compacted: bool

    def plus(self, later: Point) -> Point:
        return self._replace(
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
        self._seen = 0

    def watch(self, step: Step) -> None:
        cause, premium = (step.miss.cause, step.miss.premium) if step.miss else ("", 0)
        cost = units(step.price.rates.cost(tokens_of(step.request)).total) if step.price.rates else 0
        point = Point(self._seen + 1, step.request.time, Counter(), cost, premium, cause, step.compacted)
        if self._seen % self.stride:
            self.points[-1] = self.points[-1].plus(point)
        else:
            self._count(step, point.tokens)
            self.points.append(point)
        self._seen += 1

    def _count(self, step: Step, tokens: Counter[Source]) -> None:
        for entry in step.context.entries:
            sizes = [(entry.source, entry.tokens)]
            if entry.origin:
                sizes = list(zip((part.source for part in entry.origin.parts), divide(entry.tokens, entry.shares)))
            for source, size in sizes:
                tokens[source if source in self._featured else (source[0], "")] += size
