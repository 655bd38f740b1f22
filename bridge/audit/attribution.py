"""Walks one transcript, and divides the cost of each request among what was in its prompt."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..pricing.rates import Rates
from ..transcripts.conversation import AGENTS, Cut, Details, Event, Item, Request
from . import booking, misses, origins
from .context import Context, Entry, Steps
from .reloads import Reloads
from .sizing import Arrivals, Sizer
from .sources import ASIDE, OUTPUT, PREFIX, PROMPTS, SUMMARIES, TOOL, Origin
from .tally import Evidence, Tally, units

_MOST_SET_ASIDE = 5000  # entries of abandoned branches, kept in case the conversation goes back to one
_WEB_SEARCH_FEES = (TOOL, "web search fees")


class Price(NamedTuple):
    """`Rates` in units, for one token, search or request."""

    cache_read: int = 0
    cache_write_1h: int = 0
    cache_write_5m: int = 0
    input: int = 0
    output: int = 0
    search: int = 0
    request: int = 0


@lru_cache(maxsize=1024)
def price_of(rates: Rates) -> Price:
    tokens = rates.cache_read, rates.cache_write_1h, rates.cache_write_5m, rates.input, rates.output
    fees = rates.web_searches, rates.requests
    return Price(*(units(rate) // 10**6 for rate in tokens), *(units(fee) // 1000 if fee else 0 for fee in fees))


class Step(NamedTuple):
    """One request, for whoever watches the walk."""

    request: Request
    context: Context
    cost: int
    miss: misses.Miss | None
    compacted: bool


class Attribution:
    def __init__(
        self,
        agent: str,
        details: Details,
        rates: Callable[[Request], Rates | None],
        is_billed: Callable[[Request], bool],
        watch: Callable[[Step], None] | None = None,
    ) -> None:
        """`is_billed` is asked once about each request, in order: is it on this transcript's bill?"""
        self._agent, self._details, self._rates, self._is_billed, self._watch = agent, details, rates, is_billed, watch
        self._prefix = (PREFIX, AGENTS[agent])
        self._tally, self._context = Tally(), Context()
        self._sizer = Sizer(self._context, self._prefix)
        self._origins, self._reloads, self._arrivals = origins.Origins(), Reloads(), Arrivals()
        self._set_aside: list[Entry] = []
        self._previous: Request | None = None
        self._steps = 0
        self._lifetime = 0
        self._compacted = False
        self._cut_at: int | None = None
        self._sweep_at = 1000
        self._hour_premium = 0

    def run(self, events: Iterable[Event]) -> Tally:
        number = 0
        for event in events:
            if type(event) is Item:
                self._arrive(event, number)
                number += 1
            elif type(event) is Request:
                self._request(event)
            elif type(event) is Cut:
                self._cut(event)
        tally = self._tally
        booking.book(self._context.pop() + self._set_aside, tally)
        tally.damaged, tally.unknown = self._details.damaged, self._details.unknown
        tally.hour_premium[self._agent] = self._hour_premium
        return tally

    def _arrive(self, item: Item, number: int) -> None:
        kind, arrivals = item.kind, self._arrivals
        if kind == "result":
            origin = self._origins.of(item, item.cwd or self._details.project)
            entry = _entry(item, number, origin)
            entry.waste = self._reloads.check(entry, item, origin, self._steps)
            arrivals.entries.append(entry)
            arrivals.results += 1
        elif kind in ("call", "reply", "thinking"):
            if arrivals.number < 0:
                arrivals.number = number
            if kind == "thinking":
                arrivals.thought = True
            else:
                arrivals.characters += len(item.text) or _characters(item.arguments.values())
        elif kind == "notice":
            arrivals.entries.append(_entry(item, number, origins.of_notice(item, self._details.project)))
        elif kind != "system" or self._context.entries:
            source = PROMPTS if kind == "prompt" else SUMMARIES if kind == "summary" else self._prefix
            arrivals.entries.append(Entry(source, number, item))

    def _request(self, request: Request) -> None:
        tally, billed = self._tally, self._is_billed(request)
        rates = self._rates(request) if billed else None
        price = price_of(rates) if rates else _FREE
        prompt = request.input + request.cache_read + request.cache_write
        steps, prompt_cost = _steps(request, price)
        bill = tally.bill
        if billed:
            self._bill(request, price, prompt_cost, rates is not None)
        else:
            tally.inherited += 1
        if request.aside or not prompt:
            return
        context = self._context
        new = self._sizer.size(request, prompt, self._arrivals)
        for entry in new:
            entry.entered, entry.priced = entry.tokens if billed else 0, rates is not None
            if entry.tokens < booking.LARGE and not entry.waste:
                entry.item = None
        miss = None
        if rates and context.size - request.cache_read >= misses.SMALLEST and not self._compacted:
            miss = self._miss(request, steps)
        if request.cache_write:
            self._lifetime = misses.HOUR if request.cache_write_1h else misses.MINUTES
            regular = request.cache_write - request.cache_write_1h - (miss.tokens if miss else 0)
            self._hour_premium += max(regular, 0) * (price.cache_write_1h - price.cache_write_5m)
        elif request.cache_read and not self._lifetime:
            self._lifetime = misses.MINUTES
        context.charge(steps if billed else (), new)
        if self._watch and billed:
            self._watch(Step(request, context, tally.bill - bill, miss, self._compacted))
        if len(context.entries) > self._sweep_at:
            self._sweep()
        self._arrivals, self._previous, self._compacted, self._cut_at = Arrivals(request), request, False, None
        self._steps += 1

    def _bill(self, request: Request, price: Price, prompt_cost: int, priced: bool) -> None:
        """Add a request to the bill, and book all of it but a prompt that is this context."""
        tally = self._tally
        cost, searches = request.output * price.output + price.request, request.searches * price.search
        tally.requests += 1
        tally.bill += prompt_cost + cost + searches
        if request.aside:
            booked, tokens = tally.cost((ASIDE, request.aside)), request.context + request.output
            cost += prompt_cost
        else:
            booked, tokens = tally.cost((OUTPUT, request.model)), request.output
        booked.loads += 1
        booked.tokens += tokens
        booked.entering += cost
        if searches:
            tally.cost(_WEB_SEARCH_FEES).entering += searches
        if not priced:
            tally.unpriced.add(request.model)
            booked.unpriced += tokens

    def _miss(self, request: Request, steps: Steps) -> misses.Miss | None:
        if self._previous is None:
            return None
        edits = [position for position in (self._cut_at, self._sizer.edited_at) if position is not None]
        prefix = self._context.entries[0].tokens
        cache = misses.Cache(self._previous, self._lifetime, self._context.size, prefix, min(edits, default=None))
        miss = misses.miss(request, steps, cache)
        if miss.premium <= 0:
            return None
        subject = (misses.CACHE_MISS, self._agent, miss.cause)
        self._tally.note(subject, Evidence.once(miss.tokens, miss.premium, miss.pause))
        return miss

    def _cut(self, cut: Cut) -> None:
        kept = cut.kept if isinstance(cut.kept, range) else set(cut.kept)
        context, arrivals = self._context, self._arrivals
        before = context.pop()
        known = before + self._set_aside if cut.reason == "rewind" else before
        staying = sorted((entry for entry in known if entry.number in kept), key=_place)
        if before and (staying or cut.reason != "rewind") and not (staying and staying[0].source is self._prefix):
            staying.insert(0, before[0])
        context.push(staying)
        same = next((index for index, pair in enumerate(zip(before, staying)) if pair[0] is not pair[1]), len(staying))
        self._cut_at = sum(entry.tokens for entry in staying[:same])
        self._compacted = self._compacted or cut.reason == "compaction"

        remaining = set(staying)
        left = [entry for entry in (*self._set_aside, *before) if entry not in remaining]
        for entry in (*left, *(entry for entry in arrivals.entries if entry.number not in kept)):
            entry.whole = False
        self._set_aside = [] if cut.reason == "compaction" else left[-_MOST_SET_ASIDE:]
        booking.book(left[: len(left) - len(self._set_aside)], self._tally)
        arrivals.entries = [entry for entry in arrivals.entries if entry.number in kept]
        if arrivals.number not in kept:
            self._arrivals = Arrivals()
            self._arrivals.entries = arrivals.entries
        self._reloads.forget_what_left()

    def _sweep(self) -> None:
        """Entries that were cleared without a marker would otherwise pile up."""
        prefix, *entries = self._context.pop()
        booking.book([entry for entry in entries if not entry.tokens], self._tally)
        self._context.push([prefix, *(entry for entry in entries if entry.tokens)])
        self._sweep_at = 2 * len(self._context.entries) + 1000
        self._reloads.forget_what_left()


_FREE = Price()


def _entry(item: Item, number: int, origin: Origin) -> Entry:
    parts = origin.parts
    if len(parts) == 1:
        return Entry(parts[0].source, number, item)
    return Entry(parts[0].source, number, item, origin, shares=booking.shares(parts, item.text))


def _place(entry: Entry) -> tuple[int, bool]:
    return entry.number, entry.source[0] != PREFIX


def _characters(values: Iterable[Any]) -> int:
    size = 0
    for value in values:
        size += len(value if type(value) is str else str(value))
    return size


def _steps(request: Request, price: Price) -> tuple[Steps, int]:
    """The rate along a prompt, and the prompt's cost. Longer-lived cache writes must come before shorter-lived ones."""
    rate = price.cache_read
    steps, position = [(0, rate)], request.cache_read
    cost = position * rate
    hour = request.cache_write_1h
    for tokens, next_rate in (
        (hour, price.cache_write_1h),
        (request.cache_write - hour, price.cache_write_5m),
        (request.input, price.input),
    ):
        if tokens:
            steps.append((position, next_rate - rate))
            cost += tokens * next_rate
            position += tokens
            rate = next_rate
    return steps, cost
