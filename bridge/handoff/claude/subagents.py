"""The files that a conversation's subagents changed. Their steps are in transcripts of their own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...system import lines
from ...transcripts.agents import ACTIONS
from ...transcripts.claude.live import blocks
from .. import changed_files


def changes(transcript: Path, since: float) -> list[str]:
    found: list[str] = []
    for path in sorted(transcript.with_suffix("").glob("subagents/**/agent-*.jsonl")):
        with suppress(OSError):
            if path.stat().st_mtime >= since:
                found += _changed_in(path)
    return found


def _changed_in(path: Path) -> Iterator[str]:
    calls: dict[str, list[str]] = {}
    with open(path, "rb") as file:
        for line in lines.forwards(file):
            record = lines.decode(line) if b'"tool_use"' in line or b'"is_error":true' in line else None
            message = (record or {}).get("message")
            for block in blocks(message.get("content")) if isinstance(message, dict) else ():
                given = arguments if isinstance(arguments := block.get("input"), dict) else {}
                action = ACTIONS.get(str(block.get("name")))
                if block.get("is_error"):
                    calls.pop(str(block.get("tool_use_id")), None)
                elif action in ("write", "edit"):
                    calls[str(block.get("id"))] = [str(given.get("file_path") or given.get("notebook_path"))]
                elif action == "shell":
                    calls[str(block.get("id"))] = list(changed_files.written_by(str(given.get("command"))))
    return (name for names in calls.values() for name in names)
