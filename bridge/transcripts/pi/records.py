"""The entries of a Pi session, as far as Leadline reads them. Any field may be absent."""

from __future__ import annotations

from typing import Any, TypedDict


class Usage(TypedDict, total=False):
    input: int | None
    output: int | None  # reasoning is a part of it
    reasoning: int | None
    cacheRead: int | None
    cacheWrite: int | None
    cacheWrite1h: int | None


class Billed(TypedDict, total=False):
    model: str | None
    provider: str | None
    usage: Usage | None


class BilledMessage(Billed, total=False):
    role: str


class Header(Billed, total=False):
    type: str  # session, message, model_change, compaction, branch_summary, usage, context_edit, ...
    id: str
    timestamp: str
    cwd: str
    modelId: str


class BilledEntry(Header, total=False):
    """The part of an entry that says what was billed."""

    message: BilledMessage


class Block(TypedDict, total=False):
    type: str
    text: str
    thinking: str
    id: str
    name: str
    arguments: dict[str, Any] | None


class Message(BilledMessage, total=False):
    content: str | list[Block] | None
    toolCallId: str
    toolName: str
    isError: bool
    customType: str
    sections: dict[str, Any]
    # Of a command that the user ran
    command: str
    output: str
    excludeFromContext: bool


class Entry(Header, total=False):
    parentId: str | None
    message: Message
    name: str | None
    summary: str
    firstKeptEntryId: str | None
    firstKeptEntryIndex: int  # in format 1
    targetId: str
    replacement: Any
    customType: str
    content: str | list[Block] | None
