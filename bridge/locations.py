"""Where Leadline and its hosts keep things. Nothing here creates a folder."""

from __future__ import annotations

import os
from pathlib import Path

from .folders import folder

PACKAGE = Path(__file__).parent
IS_WHEEL = PACKAGE.name == "leadline"


def data() -> Path:
    """What must last: usage history, hand-off records, refreshed prices."""
    return Path(folder("data"))


def config() -> Path:
    """What the user edits: settings and price overrides."""
    return Path(folder("config"))


def cache() -> Path:
    """What can be made again."""
    return Path(folder("cache"))


def last_reply() -> Path:
    """The whole of a slash command's reply that was too long to show."""
    return cache() / "last-reply.txt"


def runtime() -> Path:
    return from_variable("LEADLINE_RUNTIME") or data() / "runtime"


def launcher() -> str:
    """How a shell starts Leadline. Only a wheel puts it on PATH."""
    return "leadline" if IS_WHEEL else f'"{PACKAGE.parent.as_posix()}/scripts/leadline"'


def claude_home() -> Path:
    return from_variable("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def codex_home() -> Path:
    return from_variable("CODEX_HOME") or Path.home() / ".codex"


def nearby_folders() -> list[Path]:
    """Where "this project" may have been worked on: the current folder, then those above it in its repository."""
    above = [Path.cwd(), *Path.cwd().parents]
    return above[: next((number for number, folder in enumerate(above) if (folder / ".git").exists()), 0) + 1]


def from_variable(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None
