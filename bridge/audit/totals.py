"""Running totals: of one transcript, and then of all that were audited."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Context, Decimal

from msgspec import Struct

from ..pricing.requests import UNPRICED, Caveat
from .sources.kinds import Source

UNIT = 24  # dollars are counted in whole units of 10 ** -UNIT, finer than any listed rate for one token
_EXACT = Context(prec=80)


def units(dollars: Decimal) -> int:
    return int(dollars.scaleb(UNIT, _EXACT))


def dollars(amount: int) -> Decimal:
    return Decimal(amount).scaleb(-UNIT, _EXACT)


def divide(whole: int, weights: Sequence[int]) -> list[int]:
    """Whole numbers in proportion to the weights, which add up to `whole`."""
    if not any(weights):
        weights = [1] * len(weights)
    total, passed, given = sum(weights), 0, 0
    shares = []
    for weight in weights:
        passed += weight
        shares.append(share := whole * passed // total - given)
        given += share
    return shares


class SourceCost(Struct, gc=False, array_like=True):
    """Of one source."""

    loads: int = 0
    tokens: int = 0  # as they entered the context, once
    split: int = 0  # the part of them that was a share of one measured growth
    estimated: int = 0  # the part of them that was sized from its text alone
    unpriced: int = 0  # the part of them that entered on a model with no price
    largest: int = 0
    entering: int = 0
    carrying: int = 0

    @property
    def total(self) -> int:
        return self.entering + self.carrying

    def add(self, other: SourceCost) -> None:
        self.loads += other.loads
        self.tokens += other.tokens
        self.split += other.split
        self.estimated += other.estimated
        self.unpriced += other.unpriced
        self.largest = max(self.largest, other.largest)
        self.entering += other.entering
        self.carrying += other.carrying


class Evidence(Struct, gc=False, array_like=True):
    """Of one finding: how often it happened, what that cost, and its costliest case."""

    count: int = 0
    tokens: int = 0
    cost: int = 0
    worst_cost: int = -1
    worst_tokens: int = 0
    worst_length: int = 0  # requests that held it, or seconds of a pause
    worst_request: int = 0  # where in its transcript that case began
    worst_call: str = ""
    worst_thread: tuple[str, str] = ("", "")  # the agent and id of its conversation or subagent

    def add(self, other: Evidence) -> None:
        self.count += other.count
        self.tokens += other.tokens
        self.cost += other.cost
        if other.worst_cost > self.worst_cost:
            self.worst_cost, self.worst_tokens = other.worst_cost, other.worst_tokens
            self.worst_length, self.worst_call = other.worst_length, other.worst_call
            self.worst_request, self.worst_thread = other.worst_request, other.worst_thread


Subject = tuple[str, str, str]  # the kind of finding, and then the source or the agent and cause that it is about


class Totals(Struct):
    cost: int = 0  # summed request by request, apart from the sources
    requests: int = 0
    inherited: int = 0  # requests that are counted in another conversation
    damaged: int = 0
    unknown: int = 0
    caveats: set[Caveat] = set()
    missing_output: int = 0  # tokens that were billed and not recorded
    missing_cost: int = 0
    sources: dict[Source, SourceCost] = {}
    evidence: dict[Subject, Evidence] = {}

    @property
    def unpriced(self) -> list[str]:
        return sorted(model for kind, model in self.caveats if kind == UNPRICED)

    def of(self, source: Source) -> SourceCost:
        return self.sources.get(source) or self.sources.setdefault(source, SourceCost())

    def note(self, subject: Subject, evidence: Evidence) -> None:
        if (known := self.evidence.setdefault(subject, evidence)) is not evidence:
            known.add(evidence)

    def add(
        self, other: Totals, sources: Iterable[tuple[Source, SourceCost]], evidence: Iterable[tuple[Subject, Evidence]]
    ) -> None:
        """Take over another transcript's totals, sources and evidence, which must not be used again."""
        self.cost += other.cost
        self.requests += other.requests
        self.inherited += other.inherited
        self.damaged += other.damaged
        self.unknown += other.unknown
        self.caveats |= other.caveats
        self.missing_output += other.missing_output
        self.missing_cost += other.missing_cost
        for source, cost in sources:
            if (known := self.sources.setdefault(source, cost)) is not cost:
                known.add(cost)
        for subject, found in evidence:
            self.note(subject, found)


class Gain(Struct, gc=False, array_like=True):
    """What one setting or habit would have saved. A loss is negative."""

    cost: int = 0
    times: int = 0  # that it would have acted
    last: int = 0  # the time of the latest request that it applies to
    conversations: int = 0  # that it applies to
    transcripts: int = 0  # the same, with subagents
    best: int = 0  # the largest gain in one transcript


class Replays(Struct):
    """The gains in some transcripts of one agent, under the names that `levers` gives."""

    gains: dict[str, Gain] = {}
    used: set[str] = set()  # the listed things that were put to use, named as their gains are
    servers: dict[str, str] = {}  # the own name of an MCP server, by its name in tools
    cost: int = 0
    conversations: int = 0

    def of(self, name: str) -> Gain:
        return self.gains.get(name) or self.gains.setdefault(name, Gain())

    def add(self, transcript: Replays) -> None:
        self.used |= transcript.used
        self.servers |= transcript.servers
        self.cost += transcript.cost
        self.conversations += transcript.conversations
        for name, other in transcript.gains.items():
            gain = self.of(name)
            gain.cost += other.cost
            gain.times += other.times
            gain.last = max(gain.last, other.last)
            gain.conversations += transcript.conversations if other.cost else 0
            gain.transcripts += other.cost != 0
            gain.best = max(gain.best, other.cost)
