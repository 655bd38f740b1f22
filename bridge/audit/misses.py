"""Spots requests that paid again for context which the cache should have served, and names the likely cause."""

from __future__ import annotations

from typing import NamedTuple

from ..transcripts.conversation import Request
from .context import Steps

CACHE_MISS = "cache_miss"
SMALLEST = 2048  # tokens; OpenAI's cache trails the prompt by up to about half of this on every request
MINUTES, HOUR = 300, 3600  # the lifetimes of a cache, in seconds

PAUSE = "pause of 5 to 60 minutes"
BREAK = "pause of over an hour"
SWITCH = "change of model or mode"
EDIT = "earlier context changed"
NEW_PREFIX = "tools or instructions changed"
NO_CACHE = "no prompt caching"
UNKNOWN = "no cause in the transcript"


class Miss(NamedTuple):
    cause: str
    tokens: int
    premium: int  # what they cost beyond the rate for reading them from the cache
    pause: int  # seconds since the request before


class Cache(NamedTuple):
    """What is known of the cache when a request is sent."""

    previous: Request
    lifetime: int  # 0 while no request of this context has used a cache
    size: int  # tokens of the context that an earlier request has sent
    prefix: int
    edited_at: int | None


def miss(request: Request, steps: Steps, cache: Cache) -> Miss:
    premium = sum(change * (cache.size - position) for position, change in steps[1:] if position < cache.size)
    pause = request.time - cache.previous.time if cache.previous.time else 0
    return Miss(_cause(request, cache, pause), cache.size - request.cache_read, premium, pause)


def _cause(request: Request, cache: Cache, pause: int) -> str:
    previous = cache.previous
    if (request.model, request.mode) != (previous.model, previous.mode):
        return SWITCH
    if not (cache.lifetime or request.cache_read or request.cache_write):
        return NO_CACHE
    if cache.edited_at is not None and 0 < request.cache_read > cache.edited_at - SMALLEST:
        return EDIT
    if pause > max(cache.lifetime, MINUTES):
        return BREAK if pause > HOUR else PAUSE
    if cache.edited_at is not None:
        return EDIT
    # A cache that is written explicitly is kept for its lifetime; an automatic one may be lost at any time.
    return NEW_PREFIX if request.cache_write and request.cache_read < cache.prefix - SMALLEST else UNKNOWN
