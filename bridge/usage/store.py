"""The file of the usage index: its format, and what to do when it is busy, damaged or cannot be written."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from ..system import databases, files, paths, terminal
from ..system.errors import NewerFormatError

FORMAT = 1
_PATIENCE = 900  # seconds: another process may be reading many gigabytes for the first time

# Counts and names only. Dollars are worked out when they are asked for, so no change of prices leaves them stale.
_SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY, agent TEXT, path BLOB, session TEXT, size INTEGER, modified INTEGER,
    thread TEXT DEFAULT '', parent TEXT DEFAULT '', project TEXT DEFAULT '',
    damaged INTEGER DEFAULT 0, unknown INTEGER DEFAULT 0, bookmark TEXT DEFAULT '{{}}'
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, transcript INTEGER, model TEXT, provider TEXT, mode TEXT, region TEXT,
    time INTEGER, least_context INTEGER, most_context INTEGER,
    input INTEGER, cache_read INTEGER, cache_write_5m INTEGER, cache_write_1h INTEGER, output INTEGER,
    searches INTEGER, requests INTEGER, keys BLOB, columns BLOB
);
CREATE TABLE checked AS SELECT 0 AS last_run;  -- up to this one, no request is in the runs twice
PRAGMA user_version = {FORMAT};
COMMIT;
"""

T = TypeVar("T")


def path() -> Path:
    return paths.data() / "usage.sqlite3"


@contextmanager
def locked() -> Iterator[None]:
    lock = path().with_name("usage.lock")
    with ExitStack() as stack:
        try:
            stack.enter_context(files.locked(lock, wait=0.3))
        except files.LockHeldError:
            terminal.progress("Waiting for another Leadline process to finish reading")
            stack.enter_context(files.locked(lock, wait=_PATIENCE))
            terminal.progress()
        yield


def use(work: Callable[[sqlite3.Connection], T]) -> tuple[T, list[str]]:
    """Do `work` on the index, and say what went wrong on the way. It may be begun again on another one."""
    notes: list[str] = []
    try:
        with locked():
            try:
                return _on_file(work), notes
            except sqlite3.DatabaseError as error:
                if type(error) is not sqlite3.DatabaseError:  # its subclasses are not about the file's content
                    raise
            aside = path().replace(f"{path()}.damaged-{time.time_ns()}")
            notes.append(
                f"The usage history was damaged, and is kept as {aside}. "
                "These totals and the new history hold only the transcripts that still exist."
            )
            return _on_file(work), notes
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        notes.append(
            f"The usage history could not be saved ({reason}): {path()}. Check its permissions and the free space."
        )
        return _on_copy(work, notes), notes


def read_only() -> closing[sqlite3.Connection]:
    return databases.read_only(path(), wait=1)


def _on_file(work: Callable[[sqlite3.Connection], T]) -> T:
    if not path().exists():
        os.close(os.open(path(), os.O_CREAT, 0o600))
    with closing(sqlite3.connect(path())) as index:
        return work(_prepared(index))


def _on_copy(work: Callable[[sqlite3.Connection], T], notes: list[str]) -> T:
    with closing(sqlite3.connect(":memory:")) as index:
        try:
            if os.path.exists(path()):
                with read_only() as saved:
                    saved.execute("PRAGMA user_version")  # gives up on a lock, where a backup would wait for ever
                    saved.backup(index)
        except sqlite3.Error:
            notes.append("Nor could it be read, so these totals hold only the transcripts that still exist.")
        return work(_prepared(index))


def _prepared(index: sqlite3.Connection) -> sqlite3.Connection:
    (version,) = index.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise NewerFormatError(f"{path()} was written by a newer Leadline (format {version}). Upgrade Leadline.")
    if version < FORMAT:
        index.executescript(_SCHEMA)
    if not {"transcripts", "runs", "checked"} <= {name for (name,) in index.execute("SELECT name FROM sqlite_master")}:
        raise sqlite3.DatabaseError("a table is missing")
    return index
