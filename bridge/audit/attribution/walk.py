"""Walks one transcript, and divides the cost of each request among what was in its prompt."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from ...pricing.catalog import Catalog
from ...pricing.requests import rates_of
from ...transcripts.agents import AGENTS, CLAUDE
from ...transcripts.claude import listings
from ...transcripts.conversation import Change, Cut, Details, Event, Item, Request, Setup
from ..sources import origins
from ..sources.kinds import GROWTH, LISTINGS, NOTICE, PREFIX, PROMPTS, SUMMARIES, Origin
from ..totals import Evidence, Replays, Totals
from . import entry_cost, misses, request_cost
from .context import ESTIMATED, Branches, Context, Entry
from .misses import Cache, Miss
from .reloads import Reloads
from .replay import Replay
from .sizing import Arrivals, Sizer

_BATCH = 1024  # events: reading and attributing in turns keeps each one's code and data in the processor's cache
_COMMAND_WITH_ARGUMENTS = re.compile(r"<command-name>([^<]*)</command-name>\s*<command-args>([^<]+)")
_FROM_MODEL = frozenset({"call", "reply", "thinking"})
_SWEEP = 1000  # entries
_LONGEST_LISTINGS = 10_000  # tokens


class Step(NamedTuple):
    """One request, for whoever watches the walk."""

    request: Request
    price: request_cost.Price
    context: Context
    new: list[Entry]  # what it added to the context
    history: int  # tokens that earlier steps gave as the prefix, and that have proved to be history
    miss: Miss | None
    compacted: bool


class Attribution:
    def __init__(
        self,
        agent: str,
        details: Details,
        catalog: Catalog,
        is_counted: Callable[[Request], bool],
        watch: Callable[[Step], None] | None = None,
    ) -> None:
        """`is_counted` is asked once about each request, in order: does this transcript pay for it?"""
        self._details, self._catalog, self._is_counted, self._watch = details, catalog, is_counted, watch
        self._agent, self._prefix = agent, (PREFIX, AGENTS[agent].title)
        self._totals, self._context = Totals(), Context()
        self._sizer, self._branches = Sizer(self._context, self._prefix), Branches(self._context)
        self._origins, self._reloads, self._cache = origins.Origins(), Reloads(), Cache()
        self._replay, self._uses = Replay(agent, details), listings.Uses()
        self.opening = ""  # the first prompt of more than one word, or else the last one
        self._counted_steps = self._last_time = 0
        self._arrivals = Arrivals([])
        self._counted: dict[request_cost.Price, list[Request]] = defaultdict(list)  # since the last batch
        self._price = request_cost.UNPRICED  # of the latest counted request
        self._steps = 0
        self._compacted = False
        self._sweep_at = _SWEEP

    def run(self, events: Iterable[Event]) -> tuple[Totals, Replays]:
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
                elif type(event) is Change:
                    self._cache.signs.add(misses.RECORDED[event.what])
                elif type(event) is Setup:
                    self._set_up(event)
            for price, requests in self._counted.items():
                request_cost.add(requests, price, self._catalog, self._totals)
            self._counted.clear()
        self._settle(self._context.pop() + self._branches.set_aside)
        totals, replays = self._totals, self._replay.result
        replays.cost, replays.conversations = totals.cost, int(self._counted_steps > 0 and not self._details.parent)
        replays.used = set(map(":".join, self._uses.found()))
        totals.damaged, totals.unknown = self._details.damaged, self._details.unknown
        return totals, replays

    def _arrive(self, item: Item, number: int) -> None:
        kind, arrivals = item.kind, self._arrivals
        if kind == "result":
            origin = self._origins.of(item, item.cwd or self._details.project)
            arrivals.entries.append(entry := _entry(item, number, origin))
            arrivals.results += 1
            entry.finding = self._reloads.check(entry, item, origin, self._steps)
            if item.tool in misses.LOADERS:
                self._cache.signs.add(misses.LOADERS[item.tool])
        elif kind in _FROM_MODEL:
            if arrivals.number < 0:
                arrivals.number = number
            if kind == "thinking":
                arrivals.thought += len(item.text) or 1
            else:
                arrivals.characters += len(item.text) or sum(map(len, map(str, item.arguments.values())))
            if kind == "call" and self._agent == CLAUDE.name:
                self._uses.add_call(item)
        else:
            self._hear(item, number)

    def _hear(self, item: Item, number: int) -> None:
        """Something that the user or the host said."""
        entries, is_first = self._arrivals.entries, not self._context.entries
        if item.kind == "notice":
            entries.append(entry := _entry(item, number, origins.of_notice(item, self._details.project)))
            if is_first and entry_cost.is_in_every_conversation(entry.source):
                entry.finding = entry_cost.FIXED_PREFIX
            self._replay.notice(entry, item)
        elif item.kind == "prompt":
            entries.append(Entry(PROMPTS, number, item=item))
            self._uses.add_prompt(item)
            self._arrivals.was_typed = True
            if " " not in self.opening:
                self.opening = _opening(item.text) or self.opening
        elif item.kind == "summary" or not is_first:  # the first system prompt is part of the prefix
            entries.append(Entry(SUMMARIES if item.kind == "summary" else self._prefix, number, item=item))

    def _set_up(self, setup: Setup) -> None:
        """Some versions of Claude Code record it only after the first request."""
        if self._context.entries and not self._sizer.setup:
            self._replay.prefix(self._context.entries[0], setup, self._sizer.family)
        self._sizer.setup = setup

    def _request(self, request: Request) -> None:
        price, steps = request_cost.UNPRICED, request_cost.NO_STEPS
        if counted := self._is_counted(request):
            if (rates := rates_of(request, self._catalog)) is not self._price.rates:
                self._price = request_cost.price_of(rates)
            price, steps = self._price, request_cost.rate_steps(request, self._price)
            self._counted[price].append(request)
        else:
            self._totals.inherited += 1
        if request.aside or not (prompt := request.input + request.cache_read + request.cache_write):
            return

        context, shrinker, cache = self._context, self._sizer.shrinker, self._cache
        self._counted_steps += counted
        new = self._new_entries(request, prompt, price, counted)
        if miss := cache.check(request, () if self._compacted else steps, context, shrinker.edited_at):
            evidence = Evidence(
                1, miss.tokens, miss.premium, miss.premium, miss.tokens, cache.pause, self._counted_steps
            )
            self._totals.note((misses.CACHE_MISS, self._agent, miss.cause), evidence)
        if price.cache_write_1h > price.cache_write_5m:
            self._replay.other_lifetime(request, price, cache, miss)
        self._replay.compactions(request, prompt, price, self._arrivals.was_typed and cache.pause > cache.lifetime > 0)
        context.charge(steps, new)
        if self._watch and counted:
            self._watch(Step(request, price, context, new, shrinker.history, miss, self._compacted))

        if len(context.entries) > self._sweep_at:  # or what was cleared without a marker would pile up
            self._settle(self._branches.sweep())
            self._sweep_at = 2 * len(context.entries) + _SWEEP
        self._arrivals, self._last_time = Arrivals([], request.output, request.reasoning), request.time
        self._compacted, shrinker.edited_at = False, None
        self._steps += 1

    def _new_entries(self, request: Request, prompt: int, price: request_cost.Price, counted: bool) -> list[Entry]:
        sizer = self._sizer
        new = sizer.size(request, prompt, self._arrivals, self._compacted)
        if self._steps == 1 and self._agent == CLAUDE.name and self._details.parent:
            _name_listings(self._context, new)
        if sizer.setup and not self._context.entries:
            self._replay.prefix(new[0], sizer.setup, sizer.family)
        for entry in new:
            if counted:
                entry.entered, entry.priced, entry.request = entry.tokens, price.rates is not None, self._counted_steps
            if entry.tokens >= entry_cost.LARGE:
                self._replay.cap(entry, request, price)
            elif not entry.finding:
                entry.item = None
        return new

    def _cut(self, cut: Cut) -> None:
        kept, waiting = set(cut.kept), self._arrivals.entries
        for entry in waiting:
            entry.whole = entry.number in kept
        if self._arrivals.number not in kept:
            self._arrivals = Arrivals([])
        self._arrivals.entries = [entry for entry in waiting if entry.whole]
        self._arrivals.was_typed = any(entry.source is PROMPTS for entry in self._arrivals.entries)
        self._sizer.shrinker.edited_at, gone = self._branches.cut(cut.reason, kept)
        if cut.reason == "prune":
            self._cache.signs.add(misses.CLEARED)
        self._compacted = self._compacted or cut.reason == "compaction"
        self._settle(gone)

    def _settle(self, gone: list[Entry]) -> None:
        entry_cost.add(gone, self._totals, self._last_time)
        self._reloads.forget_what_left()


def _name_listings(context: Context, new: list[Entry]) -> None:
    """Older versions of Claude Code tell a subagent its skills and tools with its first results, and record no notice.

    So where none is recorded, the growth that a subagent's second request leaves unexplained is taken for those lists.
    """
    is_recorded = any(entry.source[0] == NOTICE for entry in (*context.entries, *new))
    if new and new[-1].source is GROWTH and new[-1].tokens <= _LONGEST_LISTINGS and not is_recorded:
        new[-1].source, new[-1].basis = LISTINGS, ESTIMATED


def _opening(prompt: str) -> str:
    """A prompt that the host wrote is in tags. Of those, only a slash command with arguments says what was wanted."""
    if command := _COMMAND_WITH_ARGUMENTS.search(prompt):
        return " ".join(command.groups())
    return "" if prompt.lstrip().startswith("<") else prompt.strip()


def _entry(item: Item, number: int, origin: Origin) -> Entry:
    parts = origin.parts
    if len(parts) == 1:
        return Entry(parts[0].source, number, 0, ESTIMATED, item)
    return Entry(parts[0].source, number, item=item, origin=origin, shares=entry_cost.shares(parts, item.text))
