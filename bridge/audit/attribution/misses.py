"""Spots requests that paid again for context which the cache should have served, and names the likely cause."""

from __future__ import annotations

from typing import NamedTuple

from ...transcripts.conversation import Request
from ..totals import Evidence, Totals
from .context import Context, Steps
from .request_cost import Price

CACHE_MISS = "cache_miss"
SMALLEST = 2048  # tokens; OpenAI's cache trails the prompt by up to about half of this on every request
MINUTES, HOUR = 300, 3600  # the lifetimes of a cache, in seconds

PAUSE = "pause of 5 to 60 minutes"
BREAK = "pause of over an hour"
SWITCH = "change of model or mode"
EDIT = "earlier context changed"
NEW_PREFIX = "tools or system prompt changed"
NO_CACHE = "no prompt caching"
UNKNOWN = "no cause in the transcript"


class Miss(NamedTuple):
    cause: str
    tokens: int
    premium: int  # what they cost beyond the rate for reading them from the cache
    pause: int  # seconds since the request before


class Cache:
    """What the requests of one context show of the provider's cache."""

    def __init__(self, agent: str, totals: Totals) -> None:
        self._agent, self._totals = agent, totals
        self._previous: Request | None = None
        self._lifetime = 0  # while no request has used a cache
        totals.hour_premium[agent] = 0

    def check(self, request: Request, price: Price, steps: Steps, sent: Context, edited_at: int | None) -> Miss | None:
        """Note a miss on `sent`, which is the part of the request's prompt that an earlier request has sent."""
        miss, previous, missed = None, self._previous, sent.size - request.cache_read
        if missed >= SMALLEST and previous:
            premium = sum(change * (sent.size - position) for position, change in steps[1:] if position < sent.size)
            pause = request.time - previous.time if previous.time else 0
            if premium > 0:
                cause = self._cause(request, previous, pause, sent.entries[0].tokens, edited_at)
                miss = Miss(cause, missed, premium, pause)
                self._totals.note(
                    (CACHE_MISS, self._agent, cause), Evidence(1, missed, premium, premium, missed, pause)
                )
        if request.cache_write:
            self._lifetime = HOUR if request.cache_write_1h else MINUTES
            written = request.cache_write - request.cache_write_1h - (missed if miss and miss.cause == PAUSE else 0)
            if written > 0:
                self._totals.hour_premium[self._agent] += written * (price.cache_write_1h - price.cache_write_5m)
        elif request.cache_read and not self._lifetime:
            self._lifetime = MINUTES
        self._previous = request
        return miss

    def _cause(self, request: Request, previous: Request, pause: int, prefix: int, edited_at: int | None) -> str:
        read = request.cache_read
        if (request.model, request.mode) != (previous.model, previous.mode):
            return SWITCH
        if not (self._lifetime or read or request.cache_write):
            return NO_CACHE
        if edited_at is not None and read > max(prefix, edited_at - SMALLEST):
            return EDIT
        if pause > max(self._lifetime, MINUTES):
            return BREAK if pause > HOUR else PAUSE
        # A cache that is written explicitly is kept for its lifetime; an automatic one may be lost at any time.
        if request.cache_write and (not read or read < prefix - SMALLEST):
            return NEW_PREFIX
        return UNKNOWN if edited_at is None else EDIT
