"""What Claude Code adds to a conversation besides messages. A kind that is not known here is carried."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ...transcripts.claude.records import LiveRecord as Record
from ...transcripts.context import text_and_images
from ..snapshot import steps as forms
from ..snapshot.saved_files import Pictures
from ..snapshot.steps import Step
from . import markup

REMINDERS, TOOL_LISTS = "reminders", "lists of tools, agents and skills"

# Claude was sent these, but they mean nothing to another agent. The user is told of them by these names.
HOSTS_OWN = {
    "prompt_snapshot": "system prompt",
    "mcp_instructions_delta": "MCP servers' instructions",
    **dict.fromkeys(("deferred_tools_delta", "agent_listing_delta", "skill_listing", "dynamic_skill"), TOOL_LISTS),
    **dict.fromkeys(("environment", "session_context", "date", "date_change", "model"), "facts about the session"),
    **dict.fromkeys(
        (
            *("output_style", "ultrathink_effort", "remote_session_change", "silent_turn_reminder", "auto_mode"),
            *("auto_mode_exit", "token_usage", "total_tokens_reminder", "budget_usd", "compaction_reminder"),
        ),
        REMINDERS,
    ),
}
# These are for the user's screen or the host's own books, also in versions that do not record what was sent.
_NEVER_SENT = frozenset(
    (
        *("command_permissions", "model_call", "structured_output", "already_read_file", "hook_system_message"),
        *("hook_non_blocking_error", "hook_error_during_execution", "hook_cancelled", "hook_permission_decision"),
    )
)
_HOOKS_THAT_SPEAK = ("SessionStart", "UserPromptSubmit")
_FILE_NOTICES = {
    "edited_text_file": "Changed outside Claude's edits",
    "pdf_reference": "Attached",
    "selected_lines_in_ide": "Selected in the editor",
    "file": "Attached",
    "directory": "Folder listed",
    "compact_file_reference": "Read or changed before the summary",
}


def was_sent(record: Record, *, host_says: bool) -> bool:
    """`host_says` is whether this transcript records each attachment as Claude got it."""
    attachment: Mapping[str, Any] = record["attachment"]
    if "rendered" in record or "renderedRole" in record or attachment["type"] in _FILE_NOTICES:
        return True
    if attachment["type"] == "hook_success":
        return bool(attachment.get("content")) and attachment.get("hookEvent") in _HOOKS_THAT_SPEAK
    return not host_says and attachment["type"] not in _NEVER_SENT


def as_steps(record: Record, pictures: Pictures) -> Iterator[Step]:
    attachment: Mapping[str, Any] = record["attachment"]
    kind, content = attachment["type"], attachment.get("content")
    if kind == "instructions" and isinstance(files := attachment.get("files"), list):
        yield from (forms.instructions(f.get("path"), f.get("content")) for f in files if isinstance(f, dict))
    elif kind == "nested_memory" and isinstance(content, dict):
        scope = f", for {', '.join(map(str, globs))}" if isinstance(globs := content.get("globs"), list) else ""
        yield forms.instructions(f"{attachment.get('path')}{scope}", content.get("content"))
    elif kind in ("output_style_instructions", "language"):
        yield forms.instructions(
            f"Claude Code's setting for {kind.split('_instr')[0].replace('_', ' ')}", _sent(record)
        )
    elif kind == "plan_file_reference":
        yield Step("noted", forms.PLAN, str(attachment.get("planContent")))
    elif kind in _FILE_NOTICES:
        yield _file(f"{_FILE_NOTICES[kind]}: {attachment.get('filename') or attachment.get('path')}", record, pictures)
    elif kind.startswith("hook_"):
        yield Step("ran", forms.HOOK, content if kind == "hook_success" and isinstance(content, str) else _sent(record))
    else:
        yield Step("ran", f"Added by Claude Code ({kind.replace('_', ' ')})", _sent(record))


def _file(head: str, record: Record, pictures: Pictures) -> Step:
    attachment: Mapping[str, Any] = record["attachment"]
    content = attachment.get("content") or attachment.get("snippet") or ""
    if not isinstance(content, dict) or not isinstance(file := content.get("file"), dict):
        return Step("ran", head, content if isinstance(content, str) else "")
    if content.get("type") == "image":
        return Step("noted", f"{head}\n{pictures.name(file.get('type'), file.get('base64'))}")
    if content.get("type") == "pdf":
        return Step("ran", head, pictures.name("application/pdf", data) if (data := file.get("base64")) else "")
    return Step("ran", head, str(file["content"]) if "content" in file else _sent(record))


def _sent(record: Record) -> str:
    """As Claude got it, or, from a version that does not record that, the attachment's fields."""
    rendered = record.get("rendered")
    parts = [part.get("content") for part in rendered if isinstance(part, dict)] if isinstance(rendered, list) else []
    if text := "\n".join(markup.unwrapped(text_and_images(part)[0]) for part in parts).strip():
        return text
    fields = ((name, value) for name, value in record["attachment"].items() if name != "type")
    return "\n".join(f"{name}: {v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)}" for name, v in fields)
