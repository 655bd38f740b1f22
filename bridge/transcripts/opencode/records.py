"""OpenCode's messages and parts, of both versions, as far as Leadline reads them. Any field may be absent."""

from __future__ import annotations

from typing import Any, TypedDict


class Cache(TypedDict, total=False):
    read: int | None
    write: int | None


class Tokens(TypedDict, total=False):
    total: int | None
    input: int | None
    output: int | None
    reasoning: int | None
    cache: Cache | None


class Time(TypedDict, total=False):
    """Milliseconds since 1970."""

    created: float
    compacted: float | None  # when a result was pruned


class Model(TypedDict, total=False):
    id: str
    providerID: str


class Path(TypedDict, total=False):
    cwd: str


class BilledMessage(TypedDict, total=False):
    """The part of a message that says what was billed."""

    role: str  # in version 2, the row's type
    time: Time
    tokens: Tokens | None
    model: Model | None  # version 2
    modelID: str
    providerID: str
    mode: str


class State(TypedDict, total=False):
    status: str
    input: Any
    output: str
    content: list[MessagePart] | None  # version 2
    attachments: list[MessagePart] | None
    error: Any
    time: Time


class MessagePart(TypedDict, total=False):
    type: str
    text: str
    synthetic: bool
    ignored: bool
    mime: str
    tool: str
    name: str  # version 2
    state: State
    tail_start_id: str | None
    tokens: Tokens | None  # of a step-finish


class Metadata(TypedDict, total=False):
    keepID: str | None


class Message(BilledMessage, total=False):
    path: Path
    # Version 2 keeps a message's parts in it.
    text: str
    content: list[MessagePart]
    status: str
    summary: Any
    metadata: Metadata | None


class SessionFile(TypedDict, total=False):
    parentID: str | None
    directory: str
    version: str
    title: str
    time: Time
