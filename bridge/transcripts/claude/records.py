"""The lines of a Claude Code transcript, as far as Leadline reads them. Any field may be absent.

msgspec decodes straight into these and skips the rest; `json.loads` gives the same shape, unchecked.
"""

from __future__ import annotations

from typing import Any, TypedDict


class CacheCreation(TypedDict, total=False):
    ephemeral_1h_input_tokens: int | None


class ServerToolUse(TypedDict, total=False):
    web_search_requests: int | None


class OutputDetails(TypedDict, total=False):
    thinking_tokens: int | None


class Usage(TypedDict, total=False):
    input_tokens: int | None
    output_tokens: int | None
    cache_read_input_tokens: int | None
    cache_creation_input_tokens: int | None
    cache_creation: CacheCreation | None
    output_tokens_details: OutputDetails | None
    server_tool_use: ServerToolUse | None
    service_tier: str | None
    speed: str | None
    inference_geo: str | None
    iterations: list[Usage] | None  # the server's own requests within one reply
    type: str  # of an iteration
    model: str | None  # of an iteration


class Block(TypedDict, total=False):
    type: str  # text, thinking, tool_use, tool_result, image, document, ...
    text: str
    thinking: str
    id: str
    name: str
    input: dict[str, Any]
    tool_use_id: str
    content: str | list[Block] | Block | None
    is_error: bool | None
    trigger: Any  # of a fallback: why a model declined


class BilledMessage(TypedDict, total=False):
    id: str | None
    model: str | None
    usage: Usage | None
    stop_reason: Any


class MissReason(TypedDict, total=False):
    type: str


class Diagnostics(TypedDict, total=False):
    cache_miss_reason: MissReason | None


class Message(BilledMessage, total=False):
    diagnostics: Diagnostics | None
    role: str
    content: str | list[Block] | None


class Call(TypedDict, total=False):
    """One half of a request that the host made for itself, such as a compaction."""

    model: str | None
    usage: Usage | None


class BilledAttachment(TypedDict, total=False):
    type: str
    source: Any  # of a model_call: what it was for
    sent: Call
    came: Call
    usage: Usage | None  # in no kind of attachment that is known


class Attachment(BilledAttachment, total=False):
    content: Any
    filename: str
    path: str
    prompt: Any  # of a queued_command: text or blocks
    files: Any  # of instructions: each with its path
    snippet: str
    planContent: str
    addedLines: list[str]
    addedBlocks: list[str]
    addedNames: list[str]
    names: list[str]  # of a skill_listing
    hookName: str
    systemPrompt: Any  # of a prompt_snapshot
    tools: Any


class Rendered(TypedDict, total=False):
    """An attachment as the model saw it."""

    content: str | list[Block] | None


class PreservedMessages(TypedDict, total=False):
    anchorUuid: str
    uuids: list[str]


class PreservedSegment(TypedDict, total=False):
    anchorUuid: str
    headUuid: str
    tailUuid: str


class CompactMetadata(TypedDict, total=False):
    preservedMessages: PreservedMessages | None
    preservedSegment: PreservedSegment | None
    postTokens: int | None


class MicrocompactMetadata(TypedDict, total=False):
    compactedToolIds: list[str]


class Shape(TypedDict, total=False):
    """All of a request that stands before its messages."""

    system: Any
    tools: list[dict[str, Any]]


class Progress(TypedDict, total=False):
    hookName: str


class Record(TypedDict, total=False):
    type: str  # user, assistant, attachment, system, custom-title, cost-state, ...
    subtype: str
    uuid: str
    parentUuid: str | None
    logicalParentUuid: str | None
    leafUuid: str | None
    timestamp: str
    sessionId: str
    forkedFrom: Any
    cwd: str
    isSidechain: bool
    isMeta: bool
    isCompactSummary: bool
    isApiErrorMessage: bool
    message: Message
    attachment: Attachment
    rendered: list[Rendered] | None
    shape: Shape  # of an api-request-shape
    data: Progress
    compactMetadata: CompactMetadata
    microcompactMetadata: MicrocompactMetadata
    usage: Usage | None  # in no kind of record that is known
    customTitle: str
    aiTitle: str
    totalCostUSD: float
    requestId: str | None
    gitBranch: str | None
    prNumber: Any  # of a pr-link
    prRepository: str | None


class LiveRecord(Record, total=False):
    """What only a hand-off reads."""

    error: Any  # of an API error message
    operation: str  # of a queue-operation
    content: Any
    toolUseResult: Any
    leadline: Any  # in a conversation that Leadline wrote: the Codex thread, and how far it was read


class Envelope(TypedDict, total=False):
    type: str
    uuid: str
    parentUuid: str | None
    requestId: str | None
    gitBranch: str | None
    prNumber: Any
    prRepository: str | None
    timestamp: str
    sessionId: str
    forkedFrom: Any
    cwd: str
    attachment: BilledAttachment
    usage: Usage | None


class BilledRecord(Envelope, total=False):
    """The part of a record that says what was billed."""

    message: BilledMessage
