"""What waits for a conversation's next prompt. `hook.gate` looks for these folders on every prompt."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, cast

from . import files, paths
from .errors import LeadlineError

FORMAT = 1
LONGEST_WAIT = 30 * 86400  # as long as Claude Code keeps a transcript


class Letter(TypedDict, total=False):
    to_model: str
    to_user: str


def root() -> Path:
    return paths.cache() / "inbox"


def leave(session: str, letter: Letter, subject: str = "") -> None:
    """A letter replaces one that has the same subject, in one step."""
    files.write_record(_path(session, subject or f"{time.time_ns()}-{os.getpid()}"), FORMAT, letter)


def waiting(session: str) -> dict[str, Letter]:
    """A conversation's letters, by subject. They stay until they are withdrawn, so that a kill loses none."""
    letters = {}
    for path in sorted(_folder(session).glob("*.json")):
        try:
            letters[path.stem] = cast(Letter, files.read_record(path, FORMAT) or {})
        except LeadlineError:
            letters[path.stem] = {"to_user": "Leadline: a result kept for this prompt was damaged. Ask for it again."}
    return letters


def withdraw(session: str, *subjects: str) -> None:
    for subject in subjects:
        _path(session, subject).unlink(missing_ok=True)
    with suppress(OSError):
        _folder(session).rmdir()


def remove_stale() -> int:
    """Remove what has waited too long for its conversation's next prompt, and return the bytes freed."""
    cutoff = time.time() - LONGEST_WAIT
    return sum(files.remove(folder) for folder in list(root().glob("*")) if folder.stat().st_mtime < cutoff)


def _path(session: str, subject: str) -> Path:
    return _folder(session) / f"{subject}.json"


def _folder(session: str) -> Path:
    return root() / ("".join(c for c in session if c.isalnum() or c in "-_") or "unnamed")
