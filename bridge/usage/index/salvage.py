"""Filling a new index with what a damaged one still holds, or one of an earlier format."""

from __future__ import annotations

import mmap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import frames, packs, tables
from .packs import Pack
from .tables import Entry, Index, Ledger

_LOST_THREAD = "unknown"


def from_damaged(path: Path, index: Index) -> None:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        ledgers = [Ledger(*tables.decoded(frame)) for frame in frames.found_in(content, frames.LEDGER)]
        entries = [Entry(*tables.decoded(frame)) for frame in frames.found_in(content, frames.ENTRY)]
        bookmarks = dict(map(tables.decoded, frames.found_in(content, frames.BOOKMARK)))
        fill(index, entries, bookmarks, frames.found_in(content, frames.PACK))
    ledger = max(ledgers, default=Ledger())
    index.ledger = index.ledger._replace(lost=ledger.lost, before_damage=max(ledger.requests, ledger.before_damage))


def fill(index: Index, entries: Iterable[Entry], bookmarks: Mapping[int, dict[str, Any]], kept: Iterable[Pack]) -> None:
    """The next update reads every transcript that still exists from its start, and so corrects what is kept here."""
    stated = {}
    for entry in entries:
        stated[entry.number] = entry.requests + entry.lost
        index.put(entry._replace(size=-1, modified=-1, requests=0))
        if entry.session and entry.number in bookmarks:  # which remembers the steps that were undone in that session
            index.put_bookmark(entry.number, bookmarks[entry.number])
    readings = 0
    for pack in kept:
        head = packs.head_of(pack)
        if head.transcript not in index.entries:
            index.put(Entry(head.transcript, packs.terms_of(pack, head).agent, "", thread=_LOST_THREAD))
        index.add_packs([pack])
        readings = max(readings, head.reading)
    index.ledger = index.ledger._replace(readings=readings)
    index.commit()
    for number, requests in stated.items():
        entry = index.entries[number]
        index.put(entry._replace(lost=max(0, requests - entry.requests)))
