"""What a plan is made of."""

from __future__ import annotations

import enum
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Action(enum.Enum):
    CREATE = "create"
    UPDATE = "update"
    REMOVE = "remove"
    LINK = "link"
    COPY = "copy"
    KEEP = "keep"  # already as it should be
    SKIP = "skip"  # not shared, on purpose
    BLOCKED = "blocked"  # not shared until the user does something


class Step(NamedTuple):
    action: Action
    target: Path
    sources: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()
    skill: str = ""  # its name, in a step for a skill
    text: str = ""  # the instructions that Codex should be given
    before: bytes = b""  # the target's content, in a step for instructions
    after: bytes = b""
    perform: Callable[[], Action] | None = None  # returns what it did, since a link may become a copy
    confirmed: bool | None = None  # whether Codex was seen to have it; None where that was not looked at

    def blocked(self, reason: str) -> Step:
        return Step(Action.BLOCKED, self.target, self.sources, (*self.notes, reason), self.skill)


def shown(path: Path, base: Path | None = None) -> str:
    """A path as the user would type it, from `base` or the current folder."""
    base = base or Path.cwd()
    home = Path.home()
    if path.is_relative_to(base) and not home.is_relative_to(base):
        return path.relative_to(base).as_posix()
    return f"~/{path.relative_to(home).as_posix()}" if path.is_relative_to(home) else str(path)
