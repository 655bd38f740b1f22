"""The documents that a conversation has been given, so that none of them goes stale or outlives a new rule."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from ...system import files
from ...system.errors import LeadlineError
from . import watch

FORMAT = 1
UNSETTLED = ""  # the stamp of a document that the next prompt must try again
_LOCK_SECONDS = 5


class Tracked(NamedTuple):
    stamp: str  # of the file before it was converted
    attached: str  # the real path that the user handed over with @, so that a link put there later inherits nothing
    withheld: list[str] | None  # the rules for the files inside it, or None if it holds none
    folder: str  # the one that the model was pointed to, if any
    keys: list[str]  # of its conversions in the cache, latest last


def load(session: str) -> dict[Path, Tracked]:
    """The latest comes last."""
    try:
        record = files.read_record(_record(session), FORMAT) or {}
        return {Path(path): Tracked(**fields) for path, fields in record["documents"].items()}
    except (LeadlineError, OSError, KeyError, TypeError, AttributeError):
        return {}


def update(session: str, changes: Mapping[Path, Tracked | None]) -> None:
    """Add, replace or forget documents. The next prompt looks at all of them again."""
    if not (any(changes.values()) or (changes and _record(session).exists())):
        return
    with _locked(session):
        kept = {path: entry for path, entry in load(session).items() if path not in changes}
        documents = {str(path): entry._asdict() for path, entry in {**kept, **changes}.items() if entry}
        files.write(Path(watch.list_of(session)), b"")
        files.write_record(_record(session), FORMAT, {"documents": documents})


def inherit(session: str, parents: Iterable[str]) -> None:
    """A fork takes over its parent's documents, and gets copies of its own at its first prompt."""
    known = {path: entry for parent in parents for path, entry in load(parent).items()}
    update(session, {path: entry._replace(stamp=UNSETTLED, folder="") for path, entry in known.items()})


def look_again(session: str) -> None:
    """Have the next prompt look at every document, since a host that starts anew may have other rules."""
    with suppress(OSError):
        os.truncate(watch.list_of(session), 0)


def settle(session: str, rule_stamps: Mapping[str, str]) -> None:
    """Let prompts pass until a document, its copy or a file of rules changes."""
    if not os.path.exists(watch.list_of(session)):
        return
    with _locked(session):
        stamps = dict(rule_stamps)
        for path, entry in load(session).items():
            stamps[str(path)] = entry.stamp
            stamps |= {entry.folder: watch.stamp(entry.folder)} if entry.folder else {}
        fields = (os.fsencode(field) for pair in stamps.items() for field in pair)
        files.write(Path(watch.list_of(session)), b"\0".join(fields))


def _record(session: str) -> Path:
    return Path(watch.conversation_folder(session), "documents.json")


def _locked(session: str) -> AbstractContextManager[int]:
    return files.locked(Path(watch.conversation_folder(session), "lock"), wait=_LOCK_SECONDS)
