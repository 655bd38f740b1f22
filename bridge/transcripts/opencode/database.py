"""OpenCode's SQLite file. It also holds credentials, so the connection can read the conversations' tables alone."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...system import databases
from .. import finding
from ..conversation import Transcript

VERSIONS = (("session", "message"), ("session_v2", "session_message"))  # an upgraded database has both
_MESSAGE_BYTES = 4000  # a guess, by which reading is shared among workers
_READABLE = frozenset({"session", "message", "part", "session_v2", "session_message", "sqlite_master"})


@contextmanager
def opened(path: str) -> Iterator[sqlite3.Connection]:
    # With no log beside it, nobody has it open, and even a read-only connection would create one.
    with databases.read_only(Path(path), immutable=not os.path.exists(path + "-wal")) as database:
        database.text_factory = lambda data: data.decode("utf-8", "replace")
        database.set_authorizer(_authorize)
        database.execute("BEGIN")  # one view of a file that may be in use
        yield database


def _authorize(action: int, table: str | None, *_: object) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_READ and table not in _READABLE else sqlite3.SQLITE_OK


def tables(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def find(agent: str, root: Path, unreadable: list[str]) -> Iterator[Transcript]:
    """The sessions in OpenCode's folder, or in the one database that `root` names."""
    for path in [root] if os.path.isfile(root) else sorted(root.glob("opencode*.db")):
        try:
            yield from sessions(str(path)) if path.exists() else ()
        except (sqlite3.Error, OSError):
            unreadable.append(str(path))
    # Nothing writes to the old files any more, so a folder's own time tells whether it has changed.
    for session in finding.entries(str(root / "storage/message"), unreadable):
        if session.is_dir():
            status = session.stat()
            yield Transcript(agent, str(root / "storage"), session.name, status.st_size, status.st_mtime_ns)


def sessions(path: str) -> list[Transcript]:
    found: dict[str, Transcript] = {}
    with opened(path) as database:
        present = tables(database)
        for session, message in VERSIONS:
            if {session, message} <= present:
                for key, messages, updated in database.execute(_CHANGES.format(session=session, message=message)):
                    found[key] = Transcript("opencode", path, key, messages * _MESSAGE_BYTES, updated * 10**6)
    return list(found.values())


# Both subqueries are answered from an index, so no message is read.
_CHANGES = """
SELECT CAST(id AS TEXT), (SELECT count(*) FROM {message} WHERE session_id = s.id), CAST(max(time_updated, ifnull((
    SELECT time_updated FROM {message} WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1
), 0)) AS INTEGER) FROM {session} s
"""
