"""Replays one transcript's requests under other settings, and keeps what each would have gained or lost."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from ...pricing.estimates.fresh_start import EXTRA_REQUESTS, SUMMARY_OUTPUT
from ...pricing.tokens import ratios
from ...transcripts.conversation import Details, Item, Listed, Request, Setup
from .. import levers
from ..totals import Gain, Replays
from .context import Entry
from .misses import HOUR, MINUTES, Cache, Miss
from .request_cost import Price

_EXPLAINED = 1.5  # a prefix up to this many times the estimate of its recorded text holds nothing but that text


class Replay:
    def __init__(self, agent: str, details: Details) -> None:
        self.result, self._details = Replays(), details
        self._caps = levers.CAPS.get(agent, ())
        self._compaction = levers.COMPACTION.get(agent, levers.UNMEASURED_COMPACTION)
        self._compactors: list[_Compactor] = []
        self._has_diverged = False  # some replayed context is smaller than the real one
        self._first = self._previous = 0  # the sizes of two prompts

    def compactions(self, request: Request, prompt: int, price: Price, after_pause: bool) -> None:
        """A request that is not counted has no price, so it moves the replays on and changes no gain."""
        if not self._previous:
            self._first = prompt
        elif self._has_diverged or prompt > levers.LARGE_AT_PAUSE:
            self._compactors = self._compactors or self._every_compactor()
            for compactor in self._compactors:
                compactor.request(request, prompt, self._previous, price, after_pause and not self._details.parent)
            self._has_diverged = any(map(attrgetter("removed"), self._compactors))
        self._previous = prompt

    def other_lifetime(self, request: Request, price: Price, cache: Cache, miss: Miss | None) -> None:
        dearer, is_subagent = price.cache_write_1h - price.cache_write_5m, self._details.parent
        if request.cache_write_1h or (cache.lifetime == HOUR and not request.cache_write):
            if not is_subagent:
                gain = self.result.of(levers.MINUTES_CACHE)
                gain.cost += request.cache_write_1h * dearer
                # What a first request read was cached by another conversation, which may have ended long before.
                if cache.pause > MINUTES or not self._previous:
                    gain.cost -= request.cache_read * (price.cache_write_5m - price.cache_read)
                gain.last = request.time
        elif request.cache_write:
            gain = self.result.of(levers.SUBAGENT_HOUR_CACHE if is_subagent else levers.HOUR_CACHE)
            written = request.cache_write
            if miss and miss.is_only_expiry:
                gain.cost += miss.premium
                gain.times += 1
                written -= min(written, miss.tokens)
            gain.cost -= written * dearer
            gain.last = request.time

    def _every_compactor(self) -> list[_Compactor]:
        compaction = self._compaction
        triggers = {levers.compact_at(limit): limit - compaction.margin for limit in compaction.limits}
        left = self._first + compaction.kept
        return [
            _Compactor(self.result.of(case + name), trigger, self._first, left + factor * compaction.reread, factor)
            for name, trigger in {**triggers, levers.BEFORE_PAUSE: None}.items()
            for case, factor in (("", 1), (levers.CAUTIOUS, levers.MORE_REREADING))
        ]

    def cap(self, entry: Entry, request: Request, price: Price) -> None:
        """A cap saves the part that it cuts off, unless the model goes back for it with one more request."""
        if not (result := entry.item) or result.kind != "result":
            return
        for cap in self._caps:
            if result.tool in cap.tools or result.tool[: len("mcp__")] in cap.tools:
                size, limit = (entry.tokens, cap.tokens) if cap.tokens else (len(result.text), cap.characters)
                if size > limit and not result.images:
                    gain = self.result.of(cap.title)
                    fetching = request.context * price.cache_read + levers.CALL_TOKENS * price.output
                    gain.cost -= int(fetching * levers.FETCHED_AGAIN)
                    gain.times += bool(price.rates)
                    entry.avoidable = [(gain, (1 - limit / size) * (1 - levers.FETCHED_AGAIN))]

    def notice(self, entry: Entry, notice: Item) -> None:
        listed: Sequence[Listed] = notice.arguments.get("listed", ())
        entry.avoidable = [(self._gain_of(each), (len(each.text) + 1) / len(notice.text)) for each in listed]
        # A list of skills that is too long gives some only by name. Room that is made in it goes to those.
        described = [len(each.text) for each in listed if each.kind == "skill" and ": " in each.text]
        if described:
            share = sum(described) / len(described) / len(notice.text)
            shortened = [each.name for each in listed if ": " not in each.text]
            entry.avoidable += [(self.result.of(levers.UNSHORTENED + name), share) for name in shortened]

    def prefix(self, entry: Entry, setup: Setup, family: ratios.Family) -> None:
        sizes = [ratios.estimate(tool.text, family) for tool in setup.tools]
        recorded = ratios.estimate(setup.system, family) + sum(sizes)
        whole = recorded if entry.tokens <= _EXPLAINED * recorded else entry.tokens
        entry.avoidable = [(self._gain_of(tool), size / whole) for tool, size in zip(setup.tools, sizes)]

    def _gain_of(self, listed: Listed) -> Gain:
        if listed.own_name:
            self.result.servers[listed.name] = listed.own_name
        return self.result.of(f"{listed.kind}:{listed.name}")


class _Compactor:
    """The same conversation with more compactions: above `limit` tokens or, with no limit, before each pause."""

    def __init__(self, gain: Gain, limit: int | None, prefix: int, left: int, rereading: int) -> None:
        self._gain, self._limit, self._prefix, self._left = gain, limit, prefix, left
        self._requests = rereading * EXTRA_REQUESTS
        self.removed = 0  # by how many tokens this context is smaller than the real one

    def request(self, request: Request, context: int, previous: int, price: Price, after_pause: bool) -> None:
        read, limit = price.cache_read, self._limit
        if context < previous:  # the real context shrank, and this one gets no credit for having done so earlier
            self.removed = max(0, self.removed - (previous - context))
        removed, before = self.removed, min(previous, context) - self.removed
        is_due = before > limit if limit else after_pause and before > levers.LARGE_AT_PAUSE
        if not (is_due or removed):
            return
        fresh = price.input
        if request.cache_write:
            fresh = price.cache_write_1h if request.cache_write_1h else price.cache_write_5m
        missed = min(previous, context) - request.cache_read
        is_cold = missed > request.cache_read

        if is_due and before > self._left:
            self.removed = removed + before - self._left
            cached = min(request.cache_read, self._prefix)
            real = request.cache_read * read + (context - request.cache_read) * fresh
            replayed = cached * read + (context - self.removed - cached) * fresh
            summary = before * (fresh if is_cold and limit else read) + SUMMARY_OUTPUT * price.output
            rereading = self._requests * (self._left * read + levers.CALL_TOKENS * price.output)
            self._gain.cost += real - replayed - summary - rereading
            self._gain.times += bool(price.rates)
        else:
            uncached = min(removed, missed) if is_cold else 0
            self._gain.cost += uncached * fresh + (removed - uncached) * read
