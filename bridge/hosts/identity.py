"""Which host Leadline is running in."""

from __future__ import annotations

import os
from collections.abc import Mapping
from enum import Enum


class Host(Enum):
    CLAUDE = "Claude Code"
    CODEX = "Codex"


def of_event(event: Mapping[str, object]) -> Host:
    """The sender of a hook's event. The environment cannot tell: after a hand-off, each host has the other's.

    Codex names a transcript `rollout-…`, and gives null for a conversation that it does not save.
    """
    transcript = event.get("transcript_path", "")
    return Host.CODEX if transcript is None or os.path.basename(str(transcript)).startswith("rollout-") else Host.CLAUDE


def of_shell() -> Host | None:
    """The host whose model runs this command. Claude Code counts first, since no sandbox enforces its rules."""
    if os.environ.get("CLAUDECODE"):
        return Host.CLAUDE
    return Host.CODEX if os.environ.get("CODEX_THREAD_ID") else None
