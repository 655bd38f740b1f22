"""What Claude Code sends to a hook, and what it takes back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from ..system import paths

Output = dict[str, Any]
LONGEST_CONTEXT = 9_000  # the host cuts added context at 10,000 characters


class Event(TypedDict, total=False):
    hook_event_name: str
    session_id: str
    transcript_path: str
    cwd: str
    permission_mode: str
    prompt: str  # UserPromptSubmit
    command_name: str  # UserPromptExpansion
    command_args: str
    tool_name: str  # the tool events
    tool_input: dict[str, Any]
    tool_response: Any
    context_window: dict[str, int]  # PreToolUse
    error: str  # PostToolUseFailure, StopFailure


class Reply(NamedTuple):
    to_model: str = ""
    to_user: str = ""


def output(event: Event, replies: Iterable[Reply]) -> Output:
    """Replies as the host takes them: context for the model, and a message on the user's screen."""
    replies = list(replies)
    result: Output = {}
    if context := "\n\n".join(reply.to_model for reply in replies if reply.to_model):
        result["hookSpecificOutput"] = {"hookEventName": event["hook_event_name"], "additionalContext": context}
    if message := "\n".join(reply.to_user for reply in replies if reply.to_user):
        result["systemMessage"] = with_slash_commands(message)
    return result


def with_slash_commands(text: str) -> str:
    """The text with each `leadline ...` in a form that the user can run, since a plugin puts nothing on PATH."""

    def runnable(found: re.Match[str]) -> str:
        is_command = (paths.PACKAGE.parent / "commands" / f"{found[1]}.md").exists()
        return f"`/leadline:{found[1]}" if is_command else f"`{paths.launcher()} {found[1]}"

    return re.sub(r"`leadline ([\w-]+)", runnable, text) if "`leadline " in text else text
