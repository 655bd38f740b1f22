"""Gathering the lines of a Claude Code transcript into replies.

A reply has one line for each of its blocks, and they share a message id. A relay may give every reply the same id, so
the lines themselves must show which belong together. An id in Anthropic's own form is unique, until it repeats.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .. import copies

if TYPE_CHECKING:
    from .records import BilledRecord, Record, Usage

    Line = BilledRecord | Record

_NO_REPLY = "\0"  # as the id of the open reply, before the first one
_SHORTEST_UNIQUE_ID = 20  # characters; Anthropic's have 28
_INTERLEAVED = 16  # replies whose lines may be mixed, as when early versions wrote subagents into the same file
# A line that is written while the reply streams has a placeholder for its output, and the real count may never come.
_LARGEST_PLACEHOLDER = 100  # tokens; the largest seen in published transcripts is 49
_USUAL_TOKEN, _LONGEST_TOKEN = 2.6, 8  # characters, on average over a reply; in published transcripts, 2 to 2.8

T = TypeVar("T")


class Reply:
    __slots__ = ("before", "id", "key", "last", "lines", "output", "stamp", "usage")

    def __init__(self, reply_id: str, key: str, stamp: str, before: dict[str, Any] | None = None) -> None:
        """`before` is the `summary` of what an earlier reading of the transcript saw of it."""
        self.id, self.key, self.stamp, self.before = reply_id, key, stamp, before
        self.lines: list[Line] = []
        self.last: Mapping[str, Any] = before["last"] if before else {}  # its last line
        self.usage: Usage = {}  # of the line with the most output
        self.output = -1

    def summary(self) -> dict[str, Any]:
        """JSON that holds none of its content."""
        last = {name: self.last.get(name) for name in ("uuid", "parentUuid", "requestId")}
        sizes = {"prompt": self._prompt(), "characters": self._characters(), "calls": self._calls()}
        return {"names": [self.id, self.key, self.stamp], "last": last, **sizes}

    def goes_on_in(self, record: Line, usage: Usage) -> bool:
        """Whether a line with this reply's id is a part of it."""
        last = self.last
        request, own = record.get("requestId"), last.get("requestId")
        if request and own and (request != own or self.key == self.id):
            return bool(request == own)
        parent = record.get("parentUuid")
        if parent and parent == last.get("uuid"):
            return True
        if parent and parent != last.get("parentUuid") and self._characters(("text",)) and not self._calls():
            return False  # only the results of its own calls come between the lines of a reply
        return not self._prompt() or _prompt_size(usage) in (0, self._prompt())

    def missing_output(self) -> int:
        output = self.output
        if output > _LARGEST_PLACEHOLDER or (output > 1 and self.last["message"].get("stop_reason")):
            return 0
        characters = self._characters()
        return round(characters / _USUAL_TOKEN) - output if characters > (output + 2) * _LONGEST_TOKEN else 0

    def refusals(self) -> Iterator[str]:
        """The categories for which a model declined, before another answered."""
        triggers = (block.get("trigger") for block in self._blocks() if block.get("type") == "fallback")
        yield from (str(trigger.get("category")) for trigger in triggers if isinstance(trigger, dict))

    def _earlier(self, name: str, otherwise: T) -> T:
        return cast(T, self.before[name]) if self.before else otherwise

    def _prompt(self) -> int:
        """The tokens of its prompt, or 0 before its output is counted: until then a gateway only guesses at them."""
        return _prompt_size(self.usage) if self.output > 1 else self._earlier("prompt", 0)

    def _blocks(self) -> Iterator[dict[str, Any]]:
        for line in self.lines:
            content = _decoded(line["message"].get("content"))
            for block in content if isinstance(content, list) else [{"text": content}]:
                if isinstance(block, dict):
                    yield block

    def _characters(self, fields: tuple[str, ...] = ("text", "thinking", "input")) -> int:
        own = sum(len(str(said)) for block in self._blocks() for field in fields if (said := block.get(field)))
        return own + self._earlier("characters", 0)

    def _calls(self) -> bool:
        return self._earlier("calls", False) or any("input" in block for block in self._blocks())


class Replies:
    def __init__(self, summary: dict[str, Any] | None) -> None:
        reply_id, key, stamp = summary["names"] if summary else (_NO_REPLY, "", "")
        self.open = Reply(reply_id, key, stamp, summary)
        self._recent: dict[str, Reply] = {}  # by an id that may repeat

    def add(self, record: Line, reply_id: str, usage: Usage) -> Reply | None:
        """Take a line. If it is not a part of the open reply, return that one."""
        reply = ended = self.open
        if reply_id != reply.id or not reply.goes_on_in(record, usage):
            reply = self.open = self._other(record, reply_id, usage)
        reply.lines.append(record)
        reply.last = record
        if (output := usage.get("output_tokens") or 0) >= reply.output or not reply.usage:
            reply.usage, reply.output = usage, output
        return None if reply is ended else ended

    def _other(self, record: Line, reply_id: str, usage: Usage) -> Reply:
        stamp, ended = record.get("timestamp", ""), self.open
        known = ended if reply_id == ended.id else self._recent.get(reply_id)
        if not known and len(reply_id) >= _SHORTEST_UNIQUE_ID and (record.get("requestId") or "").startswith("req_"):
            return Reply(reply_id, reply_id, stamp)
        if known and known.goes_on_in(record, usage):
            return known
        # What an earlier reading has stored keeps its key.
        if reply_id and ended.key == reply_id and not ended.before:
            ended.key = copies.qualified(reply_id, ended.stamp)
        # Even a first reply goes by its time, since a relay's one id is also that of every other conversation.
        key = copies.qualified(reply_id, stamp) if reply_id else stamp
        reply = self._recent[reply_id] = Reply(reply_id, key, stamp)
        if len(self._recent) > _INTERLEAVED:
            del self._recent[next(iter(self._recent))]
        return reply


def _decoded(content: Any) -> object:
    """A reader that seldom needs the content leaves it as the bytes of its JSON."""
    if content is None or isinstance(content, (str, list)):
        return content
    try:
        return json.loads(bytes(content).decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None


def _prompt_size(usage: Usage) -> int:
    cached = (usage.get("cache_read_input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0)
    return (usage.get("input_tokens") or 0) + cached
