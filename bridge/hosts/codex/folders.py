"""Where Codex keeps its files."""

from __future__ import annotations

from pathlib import Path

from ...system.paths import from_variable


def codex_home() -> Path:
    return from_variable("CODEX_HOME") or Path.home() / ".codex"
