"""The file of the usage index: what to do when it is busy, damaged, of another format or cannot be written."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from ..system import databases, files, paths, terminal, wording
from ..system.errors import NewerFormatError
from .index import tables
from .index.tables import DamageError, Index

_PATIENCE = 900  # seconds: another process may be reading many gigabytes for the first time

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


def use(work: Callable[[Index], T]) -> tuple[T, list[str]]:
    """Do `work` on the index, and say if it could not be saved. The work may be begun again on a copy."""
    try:
        with locked():
            return _on_file(work), []
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
    notes = [f"The usage history could not be saved ({reason}): {path()}. Check its permissions and the free space."]
    with closing(sqlite3.connect(":memory:")) as memory:
        try:
            index = _copy(memory)
        except (OSError, sqlite3.Error):
            notes.append("Nor could it be read, so these totals hold only the transcripts that still exist.")
            index = Index.create(sqlite3.connect(":memory:"))
        with closing(index.connection):
            return work(index), notes


def _on_file(work: Callable[[Index], T]) -> T:
    if files.size(path()):
        with closing(sqlite3.connect(path())) as connection:
            if index := _loaded(connection):
                return work(index)
    # The old file stays until the new one is complete.
    draft = path().with_name(f"{path().name}.new")
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    os.close(os.open(draft, os.O_CREAT, 0o600))
    with closing(sqlite3.connect(draft)) as connection:
        _made_again(connection, keep_damaged=True)
    path().with_name(f"{path().name}-journal").unlink(missing_ok=True)  # or SQLite would undo it on the new file
    os.replace(draft, path())
    with closing(sqlite3.connect(path())) as connection:
        return work(Index.load(connection))


def _copy(memory: sqlite3.Connection) -> Index:
    if files.size(path()):
        with databases.read_only(path(), wait=1) as saved:
            if _loaded(saved):
                saved.backup(memory)
                return Index.load(memory)
    return _made_again(memory, keep_damaged=False)


def _format(connection: sqlite3.Connection) -> int:
    """0 if the file does not say. This raises if the file is locked or out of reach, which is no damage."""
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        return 0
    if version > tables.FORMAT:
        raise NewerFormatError(f"{path()} was written by a newer Leadline (format {version}). Upgrade Leadline.")
    return int(version)


def _loaded(connection: sqlite3.Connection) -> Index | None:
    """The index, if it is whole and in the present format."""
    if _format(connection) != tables.FORMAT:
        return None
    try:
        return Index.load(connection)
    except (DamageError, sqlite3.DatabaseError, UnicodeError):  # the last, when SQLite's message quotes the damage
        return None


def _made_again(connection: sqlite3.Connection, *, keep_damaged: bool) -> Index:
    """A new index, with all that the file holds if there is one."""
    index = Index.create(connection)
    if files.size(path()) and (notice := _fill(index)):
        if keep_damaged:
            files.write(aside := Path(f"{path()}.damaged-{time.time_ns()}"), path().read_bytes(), durable=True)
            notice += f" The damaged file is kept as {aside}."
        index.ledger = index.ledger._replace(notice=notice)
    index.commit()
    return index


def _fill(index: Index) -> str:
    """What to tell the user, if the file is damaged."""
    from .index import format_1, salvage

    with databases.read_only(path(), wait=1) as old:
        if _format(old) == 1:
            if format_1.migrate(old, index):
                return ""
        else:
            salvage.from_damaged(path(), index)
    saved = wording.count(index.ledger.requests, "request")
    notice = f"The usage history was damaged. It was made again from the {saved} still in it, and the transcripts."
    return notice if index.ledger.before_damage else f"{notice} It no longer showed whether it had held more."
