"""The lines of a Codex rollout, as far as Leadline reads them. Any field may be absent."""

from __future__ import annotations

from typing import Any, TypedDict


class Usage(TypedDict, total=False):
    input_tokens: int | None  # the whole prompt: cache reads and writes are parts of it
    cached_input_tokens: int | None
    cache_write_input_tokens: int | None
    output_tokens: int | None  # reasoning is a part of it
    reasoning_output_tokens: int | None


class Info(TypedDict, total=False):
    total_token_usage: Usage | None
    last_token_usage: Usage | None


class Settings(TypedDict, total=False):
    model: str | None
    service_tier: str | None


class Git(TypedDict, total=False):
    branch: str | None


class BilledPayload(Settings, total=False):
    type: str
    role: str
    turn_id: str | None
    thread_settings: Settings
    info: Info | None  # of a token_count
    usage: Usage | None  # of a token_usage_record
    thread_token_usage: Usage | None
    # Of a session_meta
    id: str | None
    cwd: str | None
    model_provider: str | None
    forked_from_id: str | None
    git: Git | None
    source: Any


class BilledRecord(TypedDict, total=False):
    """The part of a record that says what was billed."""

    type: str
    timestamp: str
    payload: BilledPayload


class Block(TypedDict, total=False):
    type: str
    text: str


class Completed(TypedDict, total=False):
    type: str
    command: Any
    cwd: str | None


class Payload(BilledPayload, total=False):
    content: str | list[Block] | None
    call_id: str | None
    name: str
    namespace: str | None
    arguments: str | dict[str, Any]
    input: str
    action: dict[str, Any] | None
    output: str | list[Block] | dict[str, Any] | None
    item: Completed
    num_turns: int
    message: Any
    replacement_history: list[Payload] | None


class Record(TypedDict, total=False):
    type: str  # session_meta, turn_context, response_item, event_msg, token_usage_record, compacted, ...
    timestamp: str
    payload: Payload
