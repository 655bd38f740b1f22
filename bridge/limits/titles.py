"""What each host calls a conversation in its own list of them. The usage index holds no titles."""

from __future__ import annotations

import glob
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..hosts.claude.folders import claude_home
from ..hosts.codex.folders import codex_home
from ..masking import credentials
from ..system import lines
from ..system.errors import LeadlineError
from ..transcripts.agents import CLAUDE, Agent

_CLAUDE_FIELDS = "customTitle", "aiTitle", "lastPrompt"  # the best first
_LAST_LINES = 200  # Claude Code writes those fields again as a transcript grows
_LONGEST = 300  # characters


def of(agent: Agent, conversation: str) -> str:
    """One line with its secrets masked, or nothing if the host has no title."""
    title = ""
    with suppress(OSError, LeadlineError):
        title = _in_claude(conversation) if agent is CLAUDE else _in_codex(conversation)
    return " ".join(credentials.mask(title).text[:_LONGEST].split())


def _in_claude(session: str) -> str:
    for transcript in claude_home().glob(f"projects/*/{glob.escape(session)}.jsonl"):
        last = _last_lines(transcript, _LAST_LINES)
        for field in _CLAUDE_FIELDS:
            for line in last:
                if f'"{field}"'.encode() in line and (title := (lines.decode(line) or {}).get(field)):
                    return str(title)
    return ""


def _in_codex(thread: str) -> str:
    named = (line for line in _last_lines(codex_home() / "session_index.jsonl", None) if thread.encode() in line)
    return str((lines.decode(next(named, b"")) or {}).get("thread_name") or "")


def _last_lines(path: Path, most: int | None) -> list[bytes]:
    with path.open("rb") as file:
        return [line for _, line in islice(lines.backwards(file, path.stat().st_size), most)]
