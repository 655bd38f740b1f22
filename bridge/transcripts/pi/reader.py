"""A Pi session as a stream of events."""

from __future__ import annotations

from collections.abc import Iterator

from .. import decoding
from ..context import Branch, Context, forget_oldest, text_and_images
from ..conversation import Cut, Details, Event, Item, Request, Transcript, new_item
from .billing import Meter
from .records import BilledEntry, Entry, Message


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    return filter(None, map(Meter(transcript, details).add, decoding.lines(transcript.path, BilledEntry, details)))


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    meter, tree = Meter(transcript, details), _Tree()
    for index, entry in enumerate(decoding.lines(transcript.path, Entry, details, at_least=BilledEntry)):
        if cut := tree.follow(entry):
            yield cut
        if request := meter.add(entry):
            yield request
        yield from tree.read(entry, entry.get("id") or str(index))
        if entry.get("type") == "session_info":
            details.title = entry.get("name") or ""


class _Tree:
    """Entries name their parents, and the user can go on from any of them."""

    def __init__(self) -> None:
        self._context = Context()
        self._entries: dict[str, tuple[Branch, range]] = {}
        self._calls: dict[str, Item] = {}

    def follow(self, entry: Entry) -> Cut | None:
        context = self._context
        if parent := entry.get("parentId"):
            known = self._entries.get(parent)
            return context.rewind(known[0]) if known and known[0] is not context.tip else None
        return context.rewind(None) if "parentId" in entry and context.count else None

    def read(self, entry: Entry, key: str) -> list[Event]:
        context, kind = self._context, entry.get("type")
        context.branch()
        first = context.count
        cuts: list[Event] = []
        items = []
        if "message" in entry:
            items = self._items(entry["message"])
        elif kind in ("compaction", "branch_summary"):
            if kind == "compaction":
                start = self._entries.get(entry.get("firstKeptEntryId") or str(entry.get("firstKeptEntryIndex")))
                cuts = [context.compact(n for n in context.numbers() if start and n >= start[1].start)]
            items = [Item("summary", entry.get("summary", ""))]
        elif kind == "custom_message":
            items = self._items({"customType": entry.get("customType", ""), "content": entry.get("content")})
        elif kind == "context_edit" and (target := self._entries.get(entry.get("targetId", ""))):
            cuts, replacement = [context.prune(target[1])], entry.get("replacement")
            if isinstance(replacement, dict):
                items = [Item("notice", text_and_images(replacement.get("content"))[0], "context_edit")]
        found = [*cuts, *map(context.add, items)]
        self._entries[key] = context.tip, range(first, context.count)
        forget_oldest(self._entries)
        return found

    def _items(self, message: Message) -> list[Item]:
        role, content = message.get("role"), message.get("content")
        if role == "assistant":
            return self._reply(message)
        if role == "bashExecution":
            ran = Item("result", message.get("output", ""), "bash", {"command": message.get("command", "")})
            return [] if message.get("excludeFromContext") else [ran]
        text, images = text_and_images(content)
        if role == "toolResult":
            call = self._calls.pop(message.get("toolCallId", ""), None) or Item("call", "", message.get("toolName", ""))
            return [new_item(("result", text, call.tool, call.arguments, images, message.get("isError", False), ""))]
        if role == "system":
            return [Item("system", text_and_images([text, *message.get("sections", {}).values()])[0])]
        if role == "user":
            return [Item("prompt", text, images=images)]
        return [Item("notice", text, message.get("customType", ""), images=images)]

    def _reply(self, message: Message) -> list[Item]:
        content = message.get("content") or []
        if isinstance(content, str):
            return [Item("reply", content)]
        items = []
        for block in content:
            if block.get("type") == "toolCall":
                items.append(new_item(("call", "", block.get("name", ""), block.get("arguments") or {}, 0, False, "")))
                self._calls[block.get("id", "")] = items[-1]
            elif block.get("type") == "thinking":
                items.append(Item("thinking", block.get("thinking", "")))
            else:
                items.append(Item("reply", block.get("text", "")))
        return items
