"""Spots requests that paid again for context which the cache should have served, and names the cause."""

from __future__ import annotations

from typing import NamedTuple

from ...transcripts.conversation import Request
from .context import Context, Steps

CACHE_MISS = "cache_miss"
SMALLEST = 2048  # tokens; OpenAI's cache trails the prompt by up to about half of this on every request
MINUTES, HOUR = 300, 3600  # the lifetimes of a cache, in seconds

PAUSE = "pause of 5 to 60 minutes"
BREAK = "pause of over an hour"
SWITCH = "change of model or mode"
CLEARED = "old results were cleared"
RESUMED = "the conversation was resumed"
LOADED_TOOL = "a tool was loaded"
LOADED_SKILL = "a skill was loaded"
NEW_TOOLS = "the tools changed"
NEW_SYSTEM = "the system prompt changed"
EDIT = "earlier context changed"
NO_CACHE = "no prompt caching"
UNKNOWN = "no cause in the transcript"

LOADERS = {"ToolSearch": LOADED_TOOL, "tool_search": LOADED_TOOL, "Skill": LOADED_SKILL, "skill": LOADED_SKILL}
RECORDED = {"model": SWITCH, "tools": NEW_TOOLS, "system": NEW_SYSTEM, "messages": EDIT, "resume": RESUMED}
# Where a request has several signs, the first of these is its cause. A loaded tool explains why the tools changed,
# and a resume explains either change. Most skills load without a miss, so a skill is blamed last.
_LIKELIEST_FIRST = (CLEARED, RESUMED, NEW_SYSTEM, LOADED_TOOL, NEW_TOOLS, EDIT, LOADED_SKILL)


class Miss(NamedTuple):
    cause: str
    tokens: int
    premium: int  # what they cost beyond the rate for reading them from the cache
    is_only_expiry: bool  # nothing else happened that could have spoiled the cache


class Cache:
    """What the requests of one context show of the provider's cache."""

    def __init__(self) -> None:
        self.signs: set[str] = set()  # the possible causes of a miss that have come since the last request
        self.pause = 0  # seconds before the latest request
        self.lifetime = 0  # of what the requests before the latest one cached, or 0 if they used no cache
        self._previous: Request | None = None

    def check(self, request: Request, steps: Steps, sent: Context, edited_at: int | None) -> Miss | None:
        """A miss on `sent`, which is the part of the request's prompt that an earlier request has sent."""
        miss, missed = None, sent.size - request.cache_read
        if previous := self._previous:
            self.pause = request.time - previous.time if previous.time else 0
            if previous.cache_write:
                self.lifetime = HOUR if previous.cache_write_1h else MINUTES
            elif previous.cache_read and not self.lifetime:
                self.lifetime = MINUTES
            if missed >= SMALLEST:
                premium = sum(change * (sent.size - start) for start, change in steps[1:] if start < sent.size)
                if premium > 0:
                    cause = self._cause(request, previous, sent.entries[0].tokens, edited_at)
                    miss = Miss(cause, missed, premium, cause == PAUSE and not self.signs and edited_at is None)
        self._previous = request
        self.signs.clear()
        return miss

    def _cause(self, request: Request, previous: Request, prefix: int, edited_at: int | None) -> str:
        read = request.cache_read
        if (request.model, request.mode) != (previous.model, previous.mode) or SWITCH in self.signs:
            return SWITCH
        if not (self.lifetime or read or request.cache_write):
            return NO_CACHE
        if edited_at is not None and read > max(prefix, edited_at - SMALLEST):  # the cache held up to the edit
            return CLEARED if CLEARED in self.signs else EDIT
        if self.pause > max(self.lifetime, MINUTES):
            return BREAK if self.pause > HOUR else PAUSE
        if self.signs:
            return min(self.signs, key=_LIKELIEST_FIRST.index)
        # An edit cannot explain why a cache that is written explicitly was missed within the prefix, before the edit.
        lost_prefix = request.cache_write and (not read or read < prefix - SMALLEST)
        return UNKNOWN if edited_at is None or lost_prefix else EDIT
