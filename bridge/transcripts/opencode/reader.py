"""An OpenCode session as a stream of events."""

from __future__ import annotations

from collections.abc import Iterator

from ..context import Context, text_and_images
from ..conversation import Details, Event, Item, Request, Transcript
from . import stores
from .billing import Meter
from .records import BilledMessage, Message, MessagePart


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    with stores.opened(transcript, details, BilledMessage) as session:
        meter = Meter(transcript, details, session)
        yield from filter(None, (meter.add(message) for _, message in session.messages))
        yield from filter(None, [meter.close()])


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    with stores.opened(transcript, details, Message) as session:
        meter, history = Meter(transcript, details, session), _History()
        for key, message in session.messages:
            yield from history.pruned_before(message)
            yield from filter(None, [meter.add(message)])
            yield from history.read(key, message, message.get("content") or session.parts(key))
        yield from filter(None, [meter.close()])


class _History:
    def __init__(self) -> None:
        self._context = Context()
        self._starts: dict[str, int] = {}  # the number of each message's first item
        self._tail: str | None = None  # the first message that the coming compaction keeps
        self._prunings: list[tuple[float, int]] = []

    def pruned_before(self, message: Message) -> list[Event]:
        now = message.get("time", {}).get("created", 0)
        due = [number for time, number in self._prunings if time <= now]
        self._prunings = [pruning for pruning in self._prunings if pruning[0] > now]
        return [self._context.prune(due)] if due else []

    def read(self, key: str, message: Message, parts: list[MessagePart]) -> list[Event]:
        role, summary = message.get("role"), message.get("summary")
        self._starts[key] = self._context.count
        if role == "compaction" and message.get("status") == "completed":
            return self._compact(text_and_images(summary)[0], (message.get("metadata") or {}).get("keepID"))
        if role == "assistant" and summary is True:
            text = text_and_images([part for part in parts if part.get("type") == "text"])[0]
            return self._compact(text, self._tail) if text else []
        if role == "assistant":
            return self._reply(parts, message.get("path", {}).get("cwd", ""))
        if "text" in message:
            parts = [{"type": "text", "text": message["text"], "synthetic": role != "user"}]
        return [self._context.add(item) for item in map(self._said, parts) if item]

    def _compact(self, summary: str, tail: str | None) -> list[Event]:
        context = self._context
        start = self._starts.get(tail or "", context.count)
        return [context.compact(n for n in context.numbers() if n >= start), context.add(Item("summary", summary))]

    def _said(self, part: MessagePart) -> Item | None:
        kind = part.get("type")
        if kind == "compaction":
            self._tail = part.get("tail_start_id")
        elif kind == "file" and part.get("mime", "").startswith(("image/", "application/pdf")):
            return Item("prompt", "", images=1)
        elif kind == "text" and not part.get("ignored"):
            text = part.get("text", "")
            return Item("notice", text, "synthetic") if part.get("synthetic") else Item("prompt", text)
        return None

    def _reply(self, parts: list[MessagePart], cwd: str) -> list[Event]:
        add = self._context.add
        found: list[Event] = []
        calls = []
        for part in parts:
            kind = part.get("type")
            if kind in ("text", "reasoning"):
                found.append(add(Item("reply" if kind == "text" else "thinking", part.get("text", ""))))
            elif kind == "tool":
                state = part.get("state", {})
                arguments = state["input"] if isinstance(state.get("input"), dict) else {}
                call = add(Item("call", "", part.get("tool") or part.get("name", ""), arguments, cwd=cwd))
                found.append(call)
                calls.append((call, state))
        for call, state in calls:
            if pruned := state.get("time", {}).get("compacted"):
                self._prunings.append((pruned, self._context.count))
            error, failed = state.get("error"), state.get("status") == "error"
            said = error.get("message") if isinstance(error, dict) else error
            text, images = text_and_images(said if failed else state.get("content") or state.get("output"))
            images += len(state.get("attachments") or ())
            found.append(add(Item("result", text, call.tool, call.arguments, images, failed, cwd)))
        return found
