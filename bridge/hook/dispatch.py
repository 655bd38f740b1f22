"""Gives an event to the module that answers it, and turns any error into a message, never a blocked prompt."""

from __future__ import annotations

import json
from typing import cast

from ..system.errors import explain
from .events import Event, Output, Reply, codex_command, output

# Each has `handle(event) -> Output`.
HANDLERS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "prompt",
    "UserPromptExpansion": "command",
    "PreToolUse": "before_read",
    "PostToolUse": "after_read",
    "PostToolUseFailure": "after_read",
    "SubagentStart": "subagent_start",
    "StopFailure": "usage_limit",
    "PostModelRequest": "usage_limit",
}


def answer(raw: bytes) -> str:
    try:
        event = cast(Event, json.loads(raw))
        handler = HANDLERS[event["hook_event_name"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""
    try:
        if handler == "prompt" and codex_command(event):
            handler = "command"
        result: Output = __import__(f"{__package__}.{handler}", fromlist=["handle"]).handle(event)
    except Exception as error:
        result = output(event, [Reply(to_user=f"Leadline: {explain(error)}")])
    return json.dumps(result) if result else ""
