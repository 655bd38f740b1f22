"""What waits for a conversation's next prompt. `hook.gate` looks for these folders on every prompt."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TypedDict, cast

from . import files, locations
from .errors import LeadlineError

FORMAT = 1
LONGEST_WAIT = 30 * 86400  # as long as Claude Code keeps a transcript


class Letter(TypedDict, total=False):
    to_model: str
    to_user: str
    documents: list[str]  # mentioned earlier and still converting then


def root() -> Path:
    return locations.cache() / "inbox"


def leave(session: str, letter: Letter) -> None:
    files.write_record(_folder(session) / f"{time.time_ns()}-{os.getpid()}.json", FORMAT, letter)


def take(session: str) -> list[Letter]:
    """Remove and return a conversation's letters, oldest first."""
    letters = []
    for path in sorted(_folder(session).glob("*.json")):
        try:
            letters.append(cast(Letter, files.read_record(path, FORMAT) or {}))
        except LeadlineError:
            letters.append(Letter(to_user="Leadline: a result kept for this prompt was damaged. Ask for it again."))
        path.unlink(missing_ok=True)
    with suppress(OSError):
        _folder(session).rmdir()
    return letters


def remove_stale() -> int:
    """Remove what has waited too long for its conversation's next prompt, and return the bytes freed."""
    cutoff = time.time() - LONGEST_WAIT
    return sum(files.remove(folder) for folder in list(root().glob("*")) if folder.stat().st_mtime < cutoff)


def _folder(session: str) -> Path:
    return root() / ("".join(c for c in session if c.isalnum() or c in "-_") or "unnamed")
