"""Where Leadline keeps things. Nothing here creates a folder."""

from __future__ import annotations

import os
from pathlib import Path

from .folders import folder

PACKAGE = Path(__file__).parents[1]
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
    from . import shell

    return "leadline" if IS_WHEEL else shell.program(PACKAGE.parent / f"scripts/leadline{'.cmd' * shell.WINDOWS}")


def repository_root(folder: Path) -> Path | None:
    """The nearest folder, from this one upwards, that is a git checkout."""
    return next((above for above in (folder, *folder.parents) if _is_git(above / ".git")), None)


def _is_git(marker: Path) -> bool:
    """While a command runs, Codex's sandbox leaves an empty .git in each folder that it may write to, even /tmp."""
    return os.path.exists(marker / "HEAD") or (os.path.isfile(marker) and os.path.getsize(marker) > 0)


def nearby_folders() -> list[Path]:
    """Where "this project" may have been worked on: the current folder, then those above it in its repository."""
    above = [Path.cwd(), *Path.cwd().parents]
    return above[: above.index(repository_root(above[0]) or above[0]) + 1]


def from_variable(name: str) -> Path | None:
    value = os.environ.get(name)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None
