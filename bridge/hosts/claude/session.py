"""A running conversation of Claude Code: its transcript, its project, and so its permission rules."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from . import projects
from .folders import claude_home
from .permissions import command_line
from .permissions.policy import Policy


def transcript_of(session: str) -> str | None:
    return next(map(str, projects.root().glob(f"*/{session}.jsonl")), None)


def policy(session: str, transcript: str | None, cwd: str, mode: str, *, in_shell: bool = False) -> Policy:
    project = _registered_folder(session) or _folder_of(transcript, cwd)
    try:
        return Policy(project, cwd, command_line.of_host(), mode)
    except OSError as error:
        # The sandbox of the Bash tool hides the host, and enforces the deny rules itself.
        doubt = "" if in_shell else f"Leadline cannot see Claude Code's command line ({error.strerror or error})."
        return Policy(project, cwd, {}, mode, doubt)


def _registered_folder(session: str) -> str | None:
    """The project as the running host records it. This follows /cd, which CLAUDE_PROJECT_DIR does not."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((claude_home() / "sessions" / f"{os.environ['CLAUDE_PID']}.json").read_bytes())
        return str(record["cwd"]) if record["sessionId"] == session else None
    return None


def _folder_of(transcript: str | None, cwd: str) -> str:
    """The folder that the transcript is filed under. `cwd` follows the model's shell, so it may be further down."""
    start = os.environ.get("CLAUDE_PROJECT_DIR") or _first_folder(transcript) or cwd
    filed_under = Path(transcript or "").parent.name
    candidates = (start, cwd, *map(str, Path(cwd).parents))
    return next((folder for folder in candidates if projects.folder_for(Path(folder)).name == filed_under), start)


def _first_folder(transcript: str | None) -> str | None:
    """Where the conversation began, which the Bash tool is not told."""
    with suppress(OSError, ValueError), open(transcript or "", "rb") as lines:
        return next((str(json.loads(line).get("cwd") or "") for line in lines if b'"cwd"' in line), None)
    return None
