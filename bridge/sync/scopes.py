"""Where Claude Code keeps instructions and skills, and where Codex looks for the same."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..hosts.claude.folders import claude_home
from ..hosts.codex.folders import codex_home
from .privacy import Rules


class Scope(NamedTuple):
    """The user's own, or one folder of a project."""

    claude: Path  # the folder with CLAUDE.md
    dot_claude: Path  # the folder with rules/ and skills/
    agents_file: Path
    skills_root: Path
    rules: Rules
    project: Path | None = None  # its root


def of_user() -> Scope:
    claude = claude_home()
    return Scope(claude, claude, codex_home() / "AGENTS.md", Path.home() / ".agents/skills", Rules(()))


def of_project(folder: Path, markers: Sequence[str]) -> list[Scope]:
    """Each folder whose AGENTS.md Codex reads when it starts in this one, from the project's root down."""
    chain = [folder, *folder.parents]
    depth = next((index for index, above in enumerate(chain) if any((above / each).exists() for each in markers)), 0)
    personal = {os.path.realpath(each) for each in (Path.home(), claude_home(), codex_home())}
    rules = Rules(chain[: depth + 1])
    return [
        Scope(each, each / ".claude", each / "AGENTS.md", each / ".agents/skills", rules, chain[depth])
        for each in chain[depth::-1]
        if personal.isdisjoint([os.path.realpath(each), os.path.realpath(each / ".claude")])
    ]
