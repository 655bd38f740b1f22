"""A running conversation of Claude Code: the folder beside its transcript, and its permission rules."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...system.errors import LeadlineError
from . import projects
from .permissions import command_line
from .permissions.policy import Policy


def of_hook(event: Mapping[str, Any]) -> tuple[Path | None, Policy]:
    transcript, session = event.get("transcript_path"), event.get("session_id", "")
    cwd = event.get("cwd") or os.getcwd()
    try:
        flags = command_line.of_host()
    except OSError as error:
        raise LeadlineError(f"The rules on Claude Code's command line cannot be read ({error}).") from None
    policy = Policy(os.environ.get("CLAUDE_PROJECT_DIR") or cwd, cwd, flags, event.get("permission_mode", ""))
    return Path(transcript).parent / session if transcript and _is_id(session) else None, policy


def of_shell() -> tuple[Path | None, Policy]:
    session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    transcript = next(projects.root().glob(f"*/{session}.jsonl"), None) if _is_id(session) else None
    flags: command_line.Flags = {}
    with suppress(OSError):  # a sandbox hides the host, and enforces the deny rules itself
        flags = command_line.of_host()
    policy = Policy(_first_folder(transcript) or os.getcwd(), os.getcwd(), flags)
    return transcript.with_suffix("") if transcript else None, policy


def _is_id(session: str) -> bool:
    return session.replace("-", "").replace("_", "").isalnum()


def _first_folder(transcript: Path | None) -> str | None:
    """Where the conversation began. The Bash tool is not told, and may have moved since."""
    with suppress(OSError, ValueError), open(transcript or "", "rb") as lines:
        return next((str(json.loads(line).get("cwd") or "") for line in lines if b'"cwd"' in line), None)
    return None
