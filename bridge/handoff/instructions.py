"""The instructions and the memory that Claude had, and that Codex will not load by itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..hosts.claude.folders import claude_home
from ..hosts.codex.folders import codex_home
from ..system import paths
from .snapshot import steps as forms
from .snapshot.steps import Step

_CODEX_READS = 32 << 10  # bytes of a project's AGENTS.md files together
_LONGEST = 1 << 20


def for_codex(given: Iterable[Step], folder: Path) -> list[Step]:
    """The latest text of each, unless an AGENTS.md holds it, as after `leadline sync`."""
    root = paths.repository_root(folder) or folder
    chain = [above for above in reversed((folder, *folder.parents)) if root in (above, *above.parents)]
    loaded = _agents_file(codex_home()) + "\n".join(map(_agents_file, chain)).encode()[:_CODEX_READS].decode(
        errors="ignore"
    )
    latest = {step.head: step for step in given}
    return [step for step in latest.values() if step.body.strip() and f"\n{step.body.strip()}\n" not in f"\n{loaded}\n"]


def on_disk(transcript: Path, folder: Path) -> Iterator[Step]:
    """What Claude Code loads. Earlier versions do not record it, and after /compact it is recorded only later."""
    files = [claude_home() / "CLAUDE.md", *sorted(claude_home().glob("rules/**/*.md"))]
    for above in reversed((folder, *folder.parents)):
        files += [above / "CLAUDE.md", above / ".claude/CLAUDE.md", above / "CLAUDE.local.md"]
    files += [*sorted(folder.glob(".claude/rules/**/*.md")), transcript.parent / "memory/MEMORY.md"]
    return (forms.instructions(path, text) for path in dict.fromkeys(files) if (text := _read(path)))


def _agents_file(folder: Path) -> str:
    return (_read(folder / "AGENTS.override.md") or _read(folder / "AGENTS.md")) + "\n"


def _read(path: Path) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(_LONGEST).strip()
    except OSError:
        return ""
