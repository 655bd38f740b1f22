"""Removes conversions and their copies: all of them, or the old and the least used. It touches no other file."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path

from ...system import files
from ...system.errors import LeadlineError
from .. import options
from ..conversations import watch
from . import copies, entries, snapshots

_OURS = re.compile(rf"[0-9a-f]{{{entries.KEY_LENGTH}}}(|\.lock|\.verdict|\.[0-9a-f]{{8}}\.draft)")
_DAY = 86_400
_COARSEST_CLOCK = 2  # seconds, in a file's times


def clean() -> int:
    """Remove everything that is not being converted now, and return the bytes freed."""
    return _remove_leftovers(before=inf) + _shrink(before=inf, room=0, spare_since=inf) + _forget(before=inf)


def prune(spare_since: float) -> None:
    """Keep to the settings' age and size, but spare what has just been handed out."""
    with suppress(OSError, LeadlineError):  # the conversion itself went well
        _remove_leftovers(before=time.time() - _DAY)
        oldest = time.time() - options.CACHE_DAYS.value() * _DAY
        _shrink(oldest, options.CACHE_MB.value() * 10**6, spare_since - _COARSEST_CLOCK)
        _forget(before=oldest)


def _forget(before: float) -> int:
    """Remove the records of conversations that have had no document since then."""
    records = Path(watch.conversation_folder("")).glob("*/lock")
    return sum(files.remove(lock.parent) for lock in list(records) if _last_use(lock.parent) < before)


def _shrink(before: float, room: int, spare_since: float) -> int:
    conversations = dict(_conversations())
    folders = [path for path in _ours() if not path.suffix]
    folders += [copy for folder in conversations.values() for copy in folder.glob(copies.ANY_PATTERN)]
    kept = sorted((_last_use(folder), files.size(folder), folder) for folder in folders)
    total, freed = sum(size for _, size, _ in kept), 0
    for used, _, folder in kept:
        if used < spare_since and (used < before or total - freed > room):
            freed += entries.remove(folder) if folder.parent == entries.root() else files.remove(folder)
    for record, folder in conversations.items():
        with suppress(OSError):  # it still holds copies
            if _last_use(record) < spare_since:
                if folder.exists():
                    folder.rmdir()
                record.unlink()
    return freed


def _remove_leftovers(before: float) -> int:
    """The snapshots and drafts of killed conversions, old verdicts that no prompt came for, and then old locks."""
    freed = sum(files.remove(path) for path in list(snapshots.root().glob("*")) if _last_use(path) < before)
    for path in _ours():
        if path.suffix == ".draft" or (path.suffix == ".verdict" and _last_use(path) < before):
            with suppress(files.LockHeldError), entries.lock(path.name[: entries.KEY_LENGTH]):
                freed += files.remove(path)
    for path in _ours():
        if path.suffix == ".lock" and _last_use(path) < before and not entries.is_locked(path.stem):
            files.remove(path)
    return freed


def _ours() -> list[Path]:
    return [path for path in entries.root().glob("*") if _OURS.fullmatch(path.name)]


def _conversations() -> Iterator[tuple[Path, Path]]:
    """Each record of copies, with the folder that it names."""
    for record in copies.register().glob("[0-9a-f]" * 8 + ".json"):
        try:
            folder = Path((files.read_record(record, copies.FORMAT) or {})["folder"])
        except (LeadlineError, KeyError, TypeError):
            files.remove(record)
        else:
            if folder.name == copies.FOLDER:
                yield record, folder


def _last_use(path: Path) -> float:
    try:
        return path.lstat().st_mtime
    except OSError:
        return 0
