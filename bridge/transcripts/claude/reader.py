"""A Claude Code transcript as a stream of events."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypedDict, cast, get_type_hints

import msgspec

from .. import decoding
from ..context import REMEMBERED, Branch, Context, forget_oldest, text_and_images
from ..conversation import Change, Details, Event, Item, Request, Setup, Transcript
from . import listings
from .billing import Meter
from .records import Attachment, BilledMessage, BilledRecord, Block, CompactMetadata, Envelope, Record

# Before 2.1.3xx an attachment has no rendered text. These are the kinds that reached the model, and their text's field.
_SHOWN = {
    "agent_listing_delta": "addedLines",
    "deferred_tools_delta": "addedLines",
    "directory": "content",
    "edited_text_file": "snippet",
    "file": "content",
    "hook_additional_context": "content",
    "hook_success": "content",
    "mcp_instructions_delta": "addedBlocks",
    "nested_memory": "content",
    "plan_file_reference": "planContent",
    "queued_command": "prompt",
    "skill_listing": "content",
}
# How the bulky lines that never carry usage begin. A line in any other form is decoded.
_BOOKKEEPING = rb'{"type":"(?:file-history-|api-request(?!-shape)|last-prompt"|mode"|permission-mode")'
_NEVER_READ = decoding.whole_lines(_BOOKKEEPING)
_NEVER_BILLED = decoding.whole_lines(
    rb'{"parentUuid":[^{]*{(?:"role":"user"|(?<="data":{)"type":"\w+_progress"'
    rb'|(?<="attachment":{)"type":"(?:hook_|file"|skill_|prompt_snapshot"))|{"type":"api-request|' + _BOOKKEEPING
)
_RESUME_HOOK = "SessionStart:resume"
_MISS_REASONS = {
    "model_changed": Change("model"),
    "tools_changed": Change("tools"),
    "system_changed": Change("system"),
    "messages_changed": Change("messages"),
}
_SHELL_INPUT = re.compile("<bash-input>(.*)</bash-input>", re.DOTALL)


def _extended(shape: Any, **fields: object) -> Any:
    """A subclass in this module would not do: from Python 3.14, its inherited fields' types are looked up here."""
    return cast(Any, TypedDict)(shape.__name__, get_type_hints(shape) | fields, total=False)


# What was billed, with a reply's content, whose length shows whether its output was counted. That is decoded only for
# the few replies whose usage is in doubt.
_METERED: type[BilledRecord] = _extended(Envelope, message=_extended(BilledMessage, content=msgspec.Raw))


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    meter = Meter(transcript, details)
    records = decoding.lines(
        transcript.path, _METERED, details, skim=lambda: _NEVER_BILLED if details.project else None
    )
    for finished in filter(None, map(meter.add, records)):
        yield from finished
    yield from meter.close()


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    if transcript.path.endswith(".record"):  # the host's own calls, which have no context of their own
        yield from requests(transcript, details)
        return
    meter, tree = Meter(transcript, details), _Tree()
    held: list[Event] = []  # what follows a request whose usage may still grow
    for record in decoding.lines(transcript.path, Record, details, skim=lambda: _NEVER_READ, at_least=BilledRecord):
        open_reply = meter.reply
        if finished := meter.add(record):
            yield from finished
        begins_reply = meter.reply != open_reply
        if begins_reply:
            yield from held
            held = []
            yield from tree.follow(record, begins_turn=True)
        # A diagnosis is about the open reply's request, which has not been yielded yet.
        if (message := record.get("message")) and (diagnostics := message.get("diagnostics")):
            reason = diagnostics.get("cache_miss_reason") or {}
            yield from filter(None, [_MISS_REASONS.get(reason.get("type", ""))])
        if "uuid" in record or "message" in record:
            held += tree.read(record, followed=begins_reply)
        elif tools := record.get("shape", {}).get("tools"):  # a side request, such as for a title, has none
            held += tree.set_up(record["shape"].get("system"), tools)
        else:
            details.title = record.get("customTitle") or details.title or record.get("aiTitle", "")
        if meter.reply is None:
            yield from held
            held = []
    yield from meter.close()
    yield from held


class _Tree:
    """Records name their parents. All that hangs from one prompt or reply is one branch, as parallel results are."""

    def __init__(self) -> None:
        self._context = Context()
        self._records: dict[str, tuple[Branch, int, int]] = {}  # with the start and the end of its items' numbers
        self._calls: dict[str, Item] = {}
        self._results: dict[str, int] = {}
        self._typed_command = ""
        self._setup: Setup | None = None

    def set_up(self, system: object, tools: list[dict[str, Any]]) -> list[Event]:
        before, self._setup = self._setup, listings.setup(text_and_images(system)[0], tools)
        if before is None:
            return [self._setup]
        if before.tools != self._setup.tools:
            return [Change("tools"), self._setup]
        return [Change("system"), self._setup] if before.system != self._setup.system else []

    def follow(self, record: Record, *, begins_turn: bool) -> list[Event]:
        context = self._context
        cuts: list[Event] = []
        if parent := record.get("parentUuid"):
            if (known := self._records.get(parent)) and known[0] is not context.tip:
                cuts.append(context.rewind(known[0]))
        elif "parentUuid" in record and context.count:
            cuts.append(context.rewind(None))
        if begins_turn:
            context.branch()
            if len(self._records) > 2 * REMEMBERED:
                for remembered in self._records, self._calls, self._results:
                    forget_oldest(remembered)  # type: ignore[misc]
        return cuts

    def read(self, record: Record, *, followed: bool) -> list[Event]:
        context, kind = self._context, record.get("type")
        first = context.count
        found: list[Event] = []
        if kind == "assistant":
            found = [] if followed else self.follow(record, begins_turn=False)
            if record.get("message", {}).get("model") != "<synthetic>":
                self._assistant(record, found)
        elif kind == "user":
            found = self._user(record)
        elif kind == "attachment":
            found = self._attachment(record)
        elif kind == "progress" and record.get("data", {}).get("hookName") == _RESUME_HOOK:
            found = [Change("resume")]
        elif record.get("subtype") == "compact_boundary":
            found = [context.compact(self._preserved(record.get("compactMetadata", {})))]
        elif cleared := record.get("microcompactMetadata", {}).get("compactedToolIds"):
            found = [context.prune(self._results[call] for call in cleared if call in self._results)]
        self._records[record.get("uuid", "")] = context.tip, first, context.count
        return found

    def _attachment(self, record: Record) -> list[Event]:
        attachment = record.get("attachment", {})
        found: list[Event] = [self._context.add(notice)] if (notice := _notice(record, attachment)) else []
        if attachment.get("hookName") == _RESUME_HOOK:
            found.append(Change("resume"))
        elif (
            attachment.get("type") == "prompt_snapshot"
            and not self._setup
            and isinstance(attachment.get("tools"), list)
        ):
            schemas = [tool.get("schema") for tool in attachment["tools"] if isinstance(tool, dict)]
            found += self.set_up(attachment.get("systemPrompt"), [each for each in schemas if isinstance(each, dict)])
        return found

    def _assistant(self, record: Record, found: list[Event]) -> None:
        add = self._context.add
        for block in _blocks(record):
            kind = block.get("type", "")
            if kind == "text":
                found.append(add(Item("reply", block.get("text", ""))))
            elif kind.endswith("tool_use"):
                call = Item("call", "", block.get("name", ""), block.get("input", {}), cwd=record.get("cwd", ""))
                self._calls[block.get("id", "")] = call
                found.append(add(call))
            elif kind.endswith("thinking"):
                found.append(add(Item("thinking", block.get("thinking", ""))))
            elif kind.endswith("tool_result"):  # of a tool that the server runs
                found.append(self._result(block))

    def _user(self, record: Record) -> list[Event]:
        blocks = _blocks(record)
        results = [block for block in blocks if block.get("type") == "tool_result"]
        found = self.follow(record, begins_turn=not results and not record.get("isMeta"))
        found += map(self._result, results)
        if len(results) < len(blocks):
            text, images = text_and_images([block for block in blocks if block.get("type") != "tool_result"])
            found.append(self._context.add(self._said(record, text, images, beside_result=bool(results))))
        return found

    def _said(self, record: Record, text: str, images: int, *, beside_result: bool) -> Item:
        if record.get("isCompactSummary"):
            return Item("summary", text)
        if record.get("isMeta") or beside_result:
            return Item("notice", text, "meta", images=images)
        if text.startswith(("<bash-stdout>", "<bash-stderr>")):
            return Item("result", text, "bash", {"command": self._typed_command}, cwd=record.get("cwd", ""))
        if typed := _SHELL_INPUT.match(text):
            self._typed_command = typed[1]
        return Item("prompt", text, images=images)

    def _result(self, block: Block) -> Item:
        key = block.get("tool_use_id", "")
        call = self._calls.pop(key, None) or Item("call", "")
        text, images = text_and_images(block.get("content"))
        self._results[key] = self._context.count
        failed = bool(block.get("is_error"))
        return self._context.add(Item("result", text, call.tool, call.arguments, images, failed, call.cwd))

    def _preserved(self, metadata: CompactMetadata) -> list[int]:
        records = self._records
        if messages := metadata.get("preservedMessages"):
            return [
                number for uuid in messages.get("uuids", ()) if uuid in records for number in range(*records[uuid][1:])
            ]
        segment = metadata.get("preservedSegment") or {}
        head, tail = records.get(segment.get("headUuid") or "?"), records.get(segment.get("tailUuid") or "?")
        return [n for n in self._context.numbers() if head[1] <= n < tail[2]] if head and tail else []


def _blocks(record: Record) -> list[Block]:
    content = record.get("message", {}).get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _notice(record: Record, attachment: Attachment) -> Item | None:
    kind = attachment.get("type", "")
    if rendered := record.get("rendered"):
        parts = [text_and_images(part.get("content")) for part in rendered]
        text, images = "\n".join(text for text, _ in parts), sum(images for _, images in parts)
    elif kind in _SHOWN and (content := _unrendered(attachment)):
        text, images = text_and_images(content)
    else:
        return None
    if not text and not images:
        return None
    if kind == "queued_command":
        return Item("prompt", text, images=images)
    listed = listings.in_attachment(attachment) if text else []
    return Item("notice", text, kind, {"listed": listed} if listed else _files(attachment), images)


def _files(attachment: Attachment) -> dict[str, object]:
    if path := attachment.get("filename") or attachment.get("path"):
        return {"path": path}
    listed = attachment["files"] if isinstance(attachment.get("files"), list) else ()
    paths = [file["path"] for file in listed if isinstance(file, dict) and isinstance(file.get("path"), str)]
    return {"path": paths[0]} if len(paths) == 1 else {"paths": paths} if paths else {}


def _unrendered(attachment: Attachment) -> object:
    content = attachment.get(_SHOWN[attachment["type"]])
    if isinstance(content, dict):  # a file, or a memory
        file = content.get("file")
        return (file if isinstance(file, dict) else content).get("content", content)
    return content
