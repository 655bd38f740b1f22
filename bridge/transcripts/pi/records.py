"""The entries of a Pi session, as far as Leadline reads them.

Pi records several times as many requests in a megabyte as the others do, and only the second layer reads it. So these
are msgspec's own structs, which are quicker to make and to read than dictionaries.
"""

from __future__ import annotations

from typing import Any

from msgspec import Struct, field


class Fields(Struct, gc=False, rename="camel"):
    pass


class Usage(Fields):
    input: int | None = 0
    output: int | None = 0  # reasoning is a part of it
    reasoning: int | None = 0
    cache_read: int | None = 0
    cache_write: int | None = 0
    cache_write_1h: int | None = field(default=0, name="cacheWrite1h")


class Billed(Fields):
    model: str | None = None
    response_model: str | None = None  # as the provider spells it, which the prices may not
    provider: str | None = None
    usage: Usage | None = None


class BilledMessage(Billed):
    role: str = ""


class BilledEntry(Billed):
    """The part of an entry that says what was billed."""

    type: str = ""  # session, message, model_change, compaction, branch_summary, usage, context_edit, ...
    id: str = ""
    timestamp: str = ""
    cwd: str = ""
    model_id: str = ""
    message: BilledMessage | None = None


class Block(Fields):
    type: str = ""
    text: str = ""
    thinking: str = ""
    id: str = ""
    name: str = ""
    arguments: dict[str, Any] | None = None


class Message(BilledMessage):
    content: str | list[Block] | None = None
    tool_call_id: str = ""
    tool_name: str = ""
    is_error: bool = False
    custom_type: str = ""
    sections: dict[str, Any] | None = None
    # Of a command that the user ran
    command: str = ""
    output: str = ""
    exclude_from_context: bool = False


class Entry(BilledEntry):
    parent_id: str | None = ""  # None at the root, and absent in format 1
    message: Message | None = None
    name: str | None = None
    summary: str = ""
    first_kept_entry_id: str | None = None
    first_kept_entry_index: int | None = None  # in format 1
    target_id: str = ""
    replacement: Any = None
    custom_type: str = ""
    content: str | list[Block] | None = None
