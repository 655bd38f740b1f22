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
    """The host whose model runs this command.

    Where one host started the other, both have set their variables. Claude Code then counts, since no sandbox
    enforces its rules, unless this is Codex's sandbox without a network, in which Claude Code could not run.
    """
    in_codex = bool(os.environ.get("CODEX_THREAD_ID"))
    if os.environ.get("CLAUDECODE") and not (in_codex and os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED")):
        return Host.CLAUDE
    return Host.CODEX if in_codex else None
