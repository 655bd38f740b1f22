"""What Codex puts before every conversation: its instructions and tools, the project's AGENTS.md and the skills."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from ...system.errors import LeadlineError
from .program import Codex

COMMAND = "codex debug prompt-input"


class Prefix(NamedTuple):
    messages: list[str]
    tools: str  # as JSON. It is empty where Codex sends its tools and instructions apart, and so does not show them.


def read(codex: Codex, folder: Path) -> Prefix:
    printed = codex.output(*COMMAND.split()[1:], cwd=folder)
    try:
        items = json.loads(printed)
        messages = [part.get("text", "") for item in items for part in item.get("content") or ()]
        tools = [tool for item in items for tool in item.get("tools") or ()]
    except (ValueError, AttributeError, TypeError):
        raise LeadlineError(f"`{COMMAND}` printed something that Leadline cannot read. Update Leadline.") from None
    return Prefix(messages, json.dumps(tools, separators=(",", ":"), ensure_ascii=False) if tools else "")
