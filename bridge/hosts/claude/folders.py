"""Where Claude Code keeps its files."""

from __future__ import annotations

from pathlib import Path

from ...system.paths import from_variable


def claude_home() -> Path:
    return from_variable("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"
