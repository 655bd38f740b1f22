"""Where the agents keep their transcripts."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..hosts.claude.folders import claude_home
from ..hosts.codex.folders import codex_home
from ..system import paths
from .conversation import Transcript
from .opencode import database

_ENDINGS = (".jsonl", ".jsonl.zst", ".jsonl.record")


class Found(NamedTuple):
    transcripts: list[Transcript]
    unreadable: list[str]  # folders, files and databases


def folders() -> dict[str, list[Path]]:
    home, variable = Path.home(), paths.from_variable
    pi = variable("PI_CODING_AGENT_DIR") or home / ".pi/agent"
    return {
        "claude": [claude_home() / "projects"],
        "codex": [codex_home() / "sessions", codex_home() / "archived_sessions"],
        "opencode": [(variable("XDG_DATA_HOME") or home / ".local/share") / "opencode"],  # on every system
        "pi": [variable("PI_CODING_AGENT_SESSION_DIR") or pi / "sessions"],
    }


def everything() -> Found:
    """The transcripts of every agent, oldest first."""
    found = Found([], [])
    for agent, roots in folders().items():
        for root in roots:
            walk = _opencode(root, found.unreadable) if agent == "opencode" else under(root, agent, found.unreadable)
            found.transcripts.extend(walk)
    found.transcripts.sort(key=lambda transcript: (transcript.modified, transcript.path, transcript.session))
    return found


def under(root: Path, agent: str, unreadable: list[str]) -> Iterator[Transcript]:
    pending, followed = [str(root)], {os.path.realpath(root)}
    while pending:
        for entry in _entries(pending.pop(), unreadable):
            try:
                if entry.name.endswith(_ENDINGS) and entry.is_file():
                    status = entry.stat()
                    yield Transcript(agent, entry.path, "", status.st_size, status.st_mtime_ns)
                # Hidden folders hold what is staged for a hand-off, and a link may lead in a circle.
                elif entry.is_dir() and not entry.name.startswith(".") and _is_new(entry, followed):
                    pending.append(entry.path)
            except OSError:
                continue  # deleted meanwhile


def _is_new(folder: os.DirEntry[str], followed: set[str]) -> bool:
    if not folder.is_symlink():
        return True
    target = os.path.realpath(folder.path)
    if any(Path(target).is_relative_to(other) or Path(other).is_relative_to(target) for other in followed):
        return False
    followed.add(target)
    return True


def _entries(folder: str, unreadable: list[str]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        unreadable.append(folder)
        return []


def _opencode(root: Path, unreadable: list[str]) -> Iterator[Transcript]:
    chosen = os.environ.get("OPENCODE_DB")
    for path in [root / os.path.expanduser(chosen)] if chosen else sorted(root.glob("opencode*.db")):
        try:
            yield from database.sessions(str(path)) if path.exists() else ()
        except (sqlite3.Error, OSError):
            unreadable.append(str(path))
    # Nothing writes to the old files any more, so a folder's own time tells whether it has changed.
    for session in _entries(str(root / "storage/message"), unreadable):
        if session.is_dir():
            status = session.stat()
            yield Transcript("opencode", str(root / "storage"), session.name, status.st_size, status.st_mtime_ns)
