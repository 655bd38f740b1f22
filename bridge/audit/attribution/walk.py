"""Walks one transcript, and divides the cost of each request among what was in its prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from ...pricing.rates import Rates
from ...transcripts.agents import AGENTS
from ...transcripts.conversation import Cut, Details, Event, Item, Request
from ..sources import origins
from ..sources.kinds import GROWTH, LISTINGS, NOTICE, PREFIX, PROMPTS, SUMMARIES, Origin
from ..totals import Totals
from . import entry_cost, request_cost
from .context import ESTIMATED, Branches, Context, Entry
from .misses import Cache, Miss
from .reloads import Reloads
from .sizing import Arrivals, Sizer

_BATCH = 1024  # events: reading and attributing in turns keeps each one's code and data in the processor's cache
_SWEEP = 1000  # entries
_LONGEST_LISTINGS = 10_000  # tokens


class Step(NamedTuple):
    """One request, for whoever watches the walk."""

    request: Request
    price: request_cost.Price
    context: Context
    miss: Miss | None
    compacted: bool


class Attribution:
    def __init__(
        self,
        agent: str,
        details: Details,
        rates: Callable[[Request], Rates | None],
        is_counted: Callable[[Request], bool],
        watch: Callable[[Step], None] | None = None,
    ) -> None:
        """`is_counted` is asked once about each request, in order: does this transcript pay for it?"""
        self._details, self._rates, self._is_counted, self._watch = details, rates, is_counted, watch
        self._agent, self._prefix = agent, (PREFIX, AGENTS[agent].title)
        self._totals, self._context = Totals(), Context()
        self._sizer, self._branches = Sizer(self._context, self._prefix), Branches(self._context)
        self._origins, self._reloads, self._cache = origins.Origins(), Reloads(), Cache(agent, self._totals)
        self._arrivals = Arrivals([])
        self._counted: list[tuple[Request, request_cost.Price]] = []  # since the last batch
        self._steps = 0
        self._compacted = False
        self._sweep_at = _SWEEP

    def run(self, events: Iterable[Event]) -> Totals:
        number, stream = 0, iter(events)
        while batch := list(islice(stream, _BATCH)):
            for event in batch:
                if type(event) is Item:
                    self._arrive(event, number)
                    number += 1
                elif type(event) is Request:
                    self._request(event)
                elif type(event) is Cut:
                    self._cut(event)
            request_cost.add(self._counted, self._totals)
            self._counted.clear()
        totals = self._totals
        entry_cost.add(self._context.pop() + self._branches.set_aside, totals)
        totals.damaged, totals.unknown = self._details.damaged, self._details.unknown
        return totals

    def _arrive(self, item: Item, number: int) -> None:
        kind, arrivals = item.kind, self._arrivals
        if kind in ("call", "reply", "thinking"):
            if arrivals.number < 0:
                arrivals.number = number
            if kind == "thinking":
                arrivals.thought += len(item.text) or 1
            elif item.text:
                arrivals.characters += len(item.text)
            else:
                arrivals.characters += sum(map(len, map(str, item.arguments.values())))
        elif kind == "result":
            origin = self._origins.of(item, item.cwd or self._details.project)
            arrivals.entries.append(entry := _entry(item, number, origin))
            arrivals.results += 1
            entry.finding = self._reloads.check(entry, item, origin, self._steps)
        elif kind == "notice":
            arrivals.entries.append(entry := _entry(item, number, origins.of_notice(item, self._details.project)))
            if not self._context.entries and entry_cost.is_in_every_conversation(entry.source):
                entry.finding = entry_cost.FIXED_PREFIX
        elif kind != "system" or self._context.entries:  # the first system prompt is part of the prefix
            source = PROMPTS if kind == "prompt" else SUMMARIES if kind == "summary" else self._prefix
            arrivals.entries.append(Entry(source, number, item=item))

    def _request(self, request: Request) -> None:
        totals, context, counted = self._totals, self._context, self._is_counted(request)
        if counted:
            price = request_cost.price_of(self._rates(request))
            steps = request_cost.rate_steps(request, price)
            self._counted.append((request, price))
        else:
            price, steps = request_cost.UNPRICED, ()
            totals.inherited += 1
        prompt = request.input + request.cache_read + request.cache_write
        if request.aside or not prompt:
            return

        new = self._sizer.size(request, prompt, self._arrivals, self._compacted)
        if self._steps == 1 and self._agent == "claude" and self._details.parent:
            _name_listings(context, new)
        for entry in new:
            if counted:
                entry.entered, entry.priced = entry.tokens, price is not request_cost.UNPRICED
            if entry.tokens < entry_cost.LARGE and not entry.finding:
                entry.item = None
        shrinker = self._sizer.shrinker
        miss = self._cache.check(request, price, () if self._compacted else steps, context, shrinker.edited_at)
        context.charge(steps, new)
        if self._watch and counted:
            self._watch(Step(request, price, context, miss, self._compacted))

        if len(context.entries) > self._sweep_at:  # or what was cleared without a marker would pile up
            self._settle(self._branches.sweep())
            self._sweep_at = 2 * len(context.entries) + _SWEEP
        self._arrivals = Arrivals([], request.output, request.reasoning)
        self._compacted, shrinker.edited_at = False, None
        self._steps += 1

    def _cut(self, cut: Cut) -> None:
        kept, waiting = set(cut.kept), self._arrivals.entries
        for entry in waiting:
            entry.whole = entry.number in kept
        if self._arrivals.number not in kept:
            self._arrivals = Arrivals([])
        self._arrivals.entries = [entry for entry in waiting if entry.whole]
        self._sizer.shrinker.edited_at, gone = self._branches.cut(cut.reason, kept)
        self._compacted = self._compacted or cut.reason == "compaction"
        self._settle(gone)

    def _settle(self, gone: list[Entry]) -> None:
        entry_cost.add(gone, self._totals)
        self._reloads.forget_what_left()


def _name_listings(context: Context, new: list[Entry]) -> None:
    """Older versions of Claude Code tell a subagent its skills and tools with its first results, and record no notice.

    So where none is recorded, the growth that a subagent's second request leaves unexplained is taken for those lists.
    """
    is_recorded = any(entry.source[0] == NOTICE for entry in (*context.entries, *new))
    if new and new[-1].source is GROWTH and new[-1].tokens <= _LONGEST_LISTINGS and not is_recorded:
        new[-1].source, new[-1].basis = LISTINGS, ESTIMATED


def _entry(item: Item, number: int, origin: Origin) -> Entry:
    parts = origin.parts
    if len(parts) == 1:
        return Entry(parts[0].source, number, 0, item=item)
    return Entry(parts[0].source, number, item=item, origin=origin, shares=entry_cost.shares(parts, item.text))
