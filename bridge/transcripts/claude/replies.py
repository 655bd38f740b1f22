"""Gathering the lines of a Claude Code transcript into replies.

A reply has one line for each of its blocks, and they share a message id. A relay may give every reply the same id, so
the lines themselves must show which belong together. A long id is taken to be unique, until it is seen to repeat.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import copies

if TYPE_CHECKING:
    from .records import BilledMessage, BilledRecord, MeteredRecord, Record, Usage

    Line = BilledRecord | MeteredRecord | Record

_SHORTEST_UNIQUE_ID = 20  # characters; Anthropic's have 28
_INTERLEAVED = 16  # replies whose lines may be mixed, as when early versions wrote subagents into the same file
# A line that is written while the reply streams has a placeholder for its output, and the real count may never come.
_LARGEST_PLACEHOLDER = 100  # tokens; the largest seen in published transcripts is 49
_USUAL_TOKEN, _LONGEST_TOKEN = 2.6, 8  # characters, on average over a reply; published ones have 2 to 3.2


class Reply:
    __slots__ = ("_contents", "_last", "before", "first", "id", "key", "stamp", "usage")

    def __init__(self, reply_id: str, key: str, stamp: str, first: Line) -> None:
        self.id, self.key, self.stamp = reply_id, key, stamp
        self.first = self._last = first
        self.usage: Usage = {}  # of the line with the most output
        self._contents: list[Any] = []
        self.before: dict[str, Any] = {}  # what an earlier reading of the transcript saw of this reply

    @classmethod
    def resumed(cls, summary: dict[str, Any]) -> Reply:
        reply = cls(summary["id"], summary["key"], summary["stamp"], {})
        reply._last, reply.before = summary["last"], summary
        return reply

    def summary(self) -> dict[str, Any]:
        """What `resumed` needs, as JSON that holds none of the reply's content."""
        last = {name: self._last.get(name) for name in ("uuid", "parentUuid", "requestId")}
        sizes = {"prompt": self._prompt(), "characters": self._characters(), "calls": self._calls()}
        return {"id": self.id, "key": self.key, "stamp": self.stamp, "last": last, **sizes}

    def add(self, record: Line, content: object, usage: Usage) -> None:
        self.first, self._last = self.first or record, record
        self._contents.append(content)
        if not self.usage or (usage.get("output_tokens") or 0) >= (self.usage.get("output_tokens") or 0):
            self.usage = usage

    def goes_on_in(self, record: Line, usage: Usage) -> bool:
        """Whether a line with this reply's id is a part of it."""
        last, request = self._last, record.get("requestId")
        if request and last.get("requestId") and (request != last["requestId"] or self.key == self.id):
            return request == last["requestId"]
        parent = record.get("parentUuid")
        if parent and parent == last.get("uuid"):
            return True
        if parent and parent != last.get("parentUuid") and self._characters() and not self._calls():
            return False  # only the results of its own calls come between the lines of a reply
        return not self._prompt() or _prompt_size(usage) in (0, self._prompt())

    def missing_output(self) -> int:
        output = self.usage.get("output_tokens") or 0
        if output > _LARGEST_PLACEHOLDER or (characters := self._characters()) <= (output + 2) * _LONGEST_TOKEN:
            return 0
        return round(characters / _USUAL_TOKEN) - output

    def refusals(self) -> list[str]:
        """The categories for which a model declined, before another answered."""
        triggers = (block.get("trigger") for block in self._blocks() if block.get("type") == "fallback")
        return [str(trigger.get("category")) for trigger in triggers if isinstance(trigger, dict)]

    def _prompt(self) -> int:
        """The tokens of its prompt, or 0 before its output is counted: until then a gateway only guesses at them."""
        if not self.usage:
            return int(self.before.get("prompt", 0))
        return _prompt_size(self.usage) if (self.usage.get("output_tokens") or 0) > 1 else 0

    def _blocks(self) -> list[dict[str, Any]]:
        listed = (content if isinstance(content, list) else [{"text": content}] for content in self._contents)
        return [block for blocks in listed for block in blocks if isinstance(block, dict)]

    def _characters(self) -> int:
        said = (block.get("text") or block.get("thinking") or block.get("input") or "" for block in self._blocks())
        return int(self.before.get("characters", 0)) + sum(map(len, map(str, said)))

    def _calls(self) -> bool:
        return bool(self.before.get("calls")) or any("input" in block for block in self._blocks())


class Replies:
    def __init__(self, summary: dict[str, Any] | None) -> None:
        self.open = Reply.resumed(summary) if summary else Reply("", "", "", {})
        self._recent: dict[str, Reply] = {}  # by an id that may repeat

    def add(self, record: Line, message: BilledMessage, usage: Usage) -> Reply | None:
        """Take a line. If it is not a part of the open reply, return that one."""
        ended, stamp = self.open, record.get("timestamp", "")
        reply_id = message.get("id") or stamp
        known = ended if reply_id == ended.id and ended.key else self._recent.get(reply_id)
        if known and known.goes_on_in(record, usage):
            self.open = known
        elif not known and len(reply_id) >= _SHORTEST_UNIQUE_ID:
            self.open = Reply(reply_id, reply_id, stamp, record)
        else:
            if known is ended and not ended.before:  # or an earlier reading has stored it under its key
                ended.key = copies.qualified(reply_id, ended.stamp)
            self.open = self._recent[reply_id] = Reply(reply_id, copies.qualified(reply_id, stamp), stamp, record)
            if len(self._recent) > _INTERLEAVED:
                del self._recent[next(iter(self._recent))]
        self.open.add(record, message.get("content"), usage)
        return None if self.open is ended else ended


def _prompt_size(usage: Usage) -> int:
    cached = (usage.get("cache_read_input_tokens") or 0) + (usage.get("cache_creation_input_tokens") or 0)
    return (usage.get("input_tokens") or 0) + cached
