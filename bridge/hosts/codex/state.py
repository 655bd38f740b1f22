"""Codex's thread index and its ledger of imports. Both are only ever read."""

from __future__ import annotations

import json
import os
import re
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ...system import databases, paths
from ...system.errors import LeadlineError
from .folders import codex_home
from .server import Json

_COLUMNS = "id, rollout_path, cwd, title, archived, updated_at"
WINDOWS = sys.platform == "win32"


class Thread(NamedTuple):
    id: str
    rollout: Path
    folder: Path
    title: str
    archived: bool
    updated: int  # seconds


class Import(NamedTuple):
    thread_id: str
    sha256: str


class Index:
    """The table of threads. Making one checks that it is as we know it, so that nothing is imported blindly."""

    def __init__(self, settings: Json) -> None:
        home = settings.get("sqlite_home") or paths.from_variable("CODEX_SQLITE_HOME") or codex_home()
        self.path = Path(os.path.abspath(plain_path(str(home)))) / "state_5.sqlite"
        newer = [path for path in self.path.parent.glob("state_*.sqlite") if re.match(r"state_([6-9]|\d\d)", path.name)]
        if newer:
            raise self._changed(f"there is a {newer[0].name} beside it")
        next(self._select("LIMIT 0"), None)

    def thread(self, thread_id: str) -> Thread | None:
        return next(self._select("WHERE id = ?", thread_id), None)

    def matching(self, part: str) -> list[Thread]:
        """The threads whose ids start or end with `part`."""
        return list(self._select("WHERE substr(id, 1, length(?1)) = ?1 OR substr(id, -length(?1)) = ?1", part))

    def recent(self) -> list[Thread]:
        """The threads that a person started, the last used first."""
        started_by_people = "WHERE NOT archived AND source NOT LIKE '%subagent%'"
        return list(self._select(f"{started_by_people} ORDER BY updated_at DESC, id DESC"))

    def nearby(self) -> list[Thread]:
        """The recent threads of the current folder, or else of the nearest folder above it in its repository."""
        threads = self.recent()
        for folder in map(os.path.realpath, paths.nearby_folders()):
            if found := [thread for thread in threads if same_path(str(thread.folder), folder)]:
                return found
        return []

    def _select(self, clause: str, *values: str) -> Iterator[Thread]:
        try:
            with databases.read_only(self.path) as database:
                rows = database.execute(f"SELECT {_COLUMNS} FROM threads {clause}", values).fetchall()
        except sqlite3.Error as error:
            raise self._changed(str(error)) from None
        for thread_id, rollout, folder, title, archived, updated in rows:
            yield Thread(thread_id, Path(plain_path(rollout)), Path(plain_path(folder)), title, bool(archived), updated)

    def _changed(self, detail: str) -> LeadlineError:
        return LeadlineError(
            f"Codex's database {self.path} is not as Leadline knows it ({detail}), so a hand-off cannot be checked. "
            "Update Leadline, or go back to an earlier Codex."
        )


def ledger_entry(source: Path) -> Import | None:
    """The latest import of a file. Codex keeps the entry even after the thread is deleted."""
    try:
        records: list[dict[str, Any]] = json.loads(ledger().read_bytes())["records"]
        real = os.path.realpath(source)
        found = [record for record in records if same_path(record["source_path"], real)]
        return Import(found[-1]["imported_thread_id"], found[-1]["content_sha256"]) if found else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def ledger() -> Path:
    return codex_home() / "external_agent_session_imports.json"


def same_path(one: str, other: str, *, windows: bool = WINDOWS) -> bool:
    if not windows:
        return one == other
    one, other = (plain_path(path.replace("/", "\\")).lower() for path in (one, other))
    return one == other


def plain_path(path: str) -> str:
    """Without the prefix with which Codex writes a path on Windows."""
    if path[:8].upper() == "\\\\?\\UNC\\":
        return "\\\\" + path[8:]
    return path.removeprefix("\\\\?\\")
