"""A Pi session as a stream of events."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .. import decoding
from ..context import Branch, Context, forget_oldest, text_and_images
from ..conversation import Cut, Details, Event, Item, Request, Transcript
from .billing import Meter
from .records import BilledEntry, Block, Entry, Message


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    return filter(None, map(Meter(transcript, details).add, decoding.lines(transcript.path, BilledEntry, details)))


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    meter, tree = Meter(transcript, details), _Tree()
    for index, entry in enumerate(decoding.lines(transcript.path, Entry, details, at_least=BilledEntry)):
        whole = isinstance(entry, Entry)  # and not just its billed part
        if whole and (cut := tree.follow(entry)):
            yield cut
        if request := meter.add(entry):
            yield request
        if whole:
            yield from tree.read(entry, entry.id or str(index))
            if entry.type == "session_info":
                details.title = entry.name or ""


class _Tree:
    """Entries name their parents, and the user can go on from any of them."""

    def __init__(self) -> None:
        self._context = Context()
        self._entries: dict[str, tuple[Branch, int]] = {}  # each one's own branch, and the number of its first item
        self._calls: dict[str, Item] = {}

    def follow(self, entry: Entry) -> Cut | None:
        context = self._context
        if entry.parent_id is None:
            return context.rewind(None) if context.count else None
        known = self._entries.get(entry.parent_id)
        return context.rewind(known[0]) if known and known[0] is not context.tip else None

    def read(self, entry: Entry, key: str) -> Iterable[Event]:
        context = self._context
        context.branch()
        first = context.count
        found = list(map(context.add, self._items(entry.message))) if entry.message else self._other(entry)
        self._entries[key] = context.tip, first
        forget_oldest(self._entries)
        return found

    def _other(self, entry: Entry) -> list[Event]:
        context = self._context
        if entry.type == "compaction":
            start = self._entries.get(entry.first_kept_entry_id or str(entry.first_kept_entry_index))
            cut = context.compact(number for number in context.numbers() if start and number >= start[1])
            return [cut, context.add(Item("summary", entry.summary))]
        if entry.type == "branch_summary":
            return [context.add(Item("summary", entry.summary))]
        if entry.type == "custom_message":
            text, images = _said(entry.content)
            return [context.add(Item("notice", text, entry.custom_type, images=images))]
        if entry.type == "context_edit" and (target := self._entries.get(entry.target_id)):
            found: list[Event] = [context.prune(number for number in target[0][1] if number >= target[1])]
            if isinstance(entry.replacement, dict):
                found.append(
                    context.add(Item("notice", text_and_images(entry.replacement.get("content"))[0], entry.type))
                )
            return found
        return []

    def _items(self, message: Message) -> list[Item]:
        role = message.role
        if role == "assistant":
            content = message.content or []
            return [Item("reply", content)] if isinstance(content, str) else list(map(self._replied, content))
        text, images = _said(message.content)
        if role == "toolResult":
            call = self._calls.pop(message.tool_call_id, None) or Item("call", "", message.tool_name)
            return [Item("result", text, call.tool, call.arguments, images, message.is_error)]
        if role == "user":
            return [Item("prompt", text, images=images)]
        if role == "bashExecution":
            ran = Item("result", message.output, "bash", {"command": message.command})
            return [] if message.exclude_from_context else [ran]
        if role == "system":
            return [Item("system", text_and_images([text, *(message.sections or {}).values()])[0])]
        return [Item("notice", text, message.custom_type, images=images)]

    def _replied(self, block: Block) -> Item:
        if block.type == "toolCall":
            call = self._calls[block.id] = Item("call", "", block.name, block.arguments or {})
            return call
        return Item("thinking", block.thinking) if block.type == "thinking" else Item("reply", block.text)


def _said(content: str | list[Block] | None) -> tuple[str, int]:
    if not isinstance(content, list):
        return content or "", 0
    texts = [block.text for block in content if block.type != "image"]
    return "\n".join(texts), len(content) - len(texts)
