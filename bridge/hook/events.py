"""What a host sends to a hook, and what it takes back."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, TypedDict

from ..hosts import identity
from ..hosts.identity import Host
from ..system import paths

Output = dict[str, Any]
PREFIXES = {Host.CLAUDE: "/leadline:", Host.CODEX: "$leadline:"}  # of our commands
LONGEST_CONTEXT = 9_000  # the host cuts added context at 10,000 characters


class Event(TypedDict, total=False):
    hook_event_name: str
    session_id: str
    transcript_path: str
    cwd: str
    permission_mode: str
    source: str  # SessionStart
    agent_id: str  # in a subagent
    prompt: str  # UserPromptSubmit
    command_name: str  # UserPromptExpansion
    command_args: str
    tool_name: str  # the tool events
    tool_input: dict[str, Any]
    tool_response: Any
    context_window: dict[str, int]  # PreToolUse
    error: str | None  # PostToolUseFailure, StopFailure, PostModelRequest
    last_assistant_message: str  # StopFailure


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
        result["systemMessage"] = with_commands(message, identity.of_event(event))
    return result


def is_command(name: str, host: Host) -> bool:
    path = f"commands/{name}.md" if host is Host.CLAUDE else f"codex/skills/{name}"
    return (paths.PACKAGE.parent / path).exists()


def codex_command(event: Event) -> tuple[str, str] | None:
    """The name and arguments of the command that a prompt in Codex starts with. The desktop app makes it a link."""
    prompt = event.get("prompt", "")
    if PREFIXES[Host.CODEX] not in prompt or identity.of_event(event) is not Host.CODEX:
        return None
    if "agent_id" in event:  # a model wrote a subagent's prompt, and a command runs outside the sandbox
        return None
    found = re.match(r"\s*(\[)?\$leadline:([a-z-]+)(?(1)\]\(.*?SKILL\.md\))[,:.?!]?(?:\s+|$)", prompt)
    return (found[2], prompt[found.end() :]) if found and found[2] != "documents" else None


def with_commands(text: str, host: Host) -> str:
    """The text with each `leadline ...` in a form that the user can run, since a plugin puts nothing on PATH."""

    def runnable(found: re.Match[str]) -> str:
        name = "to-claude" if (host, found[1]) == (Host.CODEX, "from-codex") else found[1]
        return f"`{PREFIXES[host]}{name}" if is_command(name, host) else f"`{paths.launcher()} {name}"

    return re.sub(r"`leadline ([\w-]+)", runnable, text) if "`leadline " in text else text
