"""Bringing the usage index up to date with the transcripts.

A request that is stored twice is counted once, and a transcript is marked as read only after its last request. So the
process can be killed at any point, and the next one reads again what it left unfinished.
"""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from ...transcripts.conversation import Details, Transcript
from ...transcripts.readers import Found
from .tables import Entry, Index

_SAVE_SECONDS = 5


class Gaps(NamedTuple):
    """What is in the transcripts of today, and not in the totals."""

    damaged: dict[str, int]  # lines, by file
    unknown: dict[str, int]  # records that carry usage, by file
    unreadable: list[str]


def update(index: Index, found: Found) -> Gaps:
    known = {(entry.path, entry.session): entry for entry in index.entries.values()}
    numbers, changed = {}, []
    last = max(index.entries, default=0)
    for transcript in found.transcripts:
        agent, path, session, size, modified, source = transcript
        if not (entry := known.get((path, session))):
            index.put(entry := Entry(last := last + 1, agent, path, session, source))
        elif entry.source != source:
            index.put(entry._replace(source=source))
        numbers[transcript] = entry.number
        if entry.size != size or entry.modified != modified:
            changed.append(transcript)
    unreadable = _read(index, {transcript: numbers[transcript] for transcript in changed}) if changed else []
    if index.ledger.checked < index.ledger.last_pack:
        from . import duplicates

        duplicates.remove(index)
    index.commit()
    if index.ledger.before_damage:
        _count_the_loss(index)
    gaps = Gaps({}, {}, sorted({*found.unreadable, *unreadable}))
    for entry in map(index.entries.__getitem__, numbers.values()):
        for by_file, count in (gaps.damaged, entry.damaged), (gaps.unknown, entry.unknown):
            if count:
                by_file[entry.path] = by_file.get(entry.path, 0) + count
    return gaps


def _read(index: Index, changed: Mapping[Transcript, int]) -> list[str]:
    from ...system import pool
    from . import duplicates, reading

    todo = [job for each, number in changed.items() for job in reading.jobs(each, number, _earlier(index, number))]
    index.ledger = index.ledger._replace(readings=index.ledger.readings + 1)
    pieces = Counter(job.number for job in todo)
    done: dict[int, dict[int, Details]] = defaultdict(dict)
    renamed: duplicates.Renamed = {}
    unreadable, saved = [], time.monotonic()
    work = partial(reading.read, index.ledger.readings, index.has_old_keys)
    for job, result in pool.spread(work, todo, "Reading transcripts"):
        index.add_packs(result.packs)
        renamed.update(result.renamed)
        if result.details:
            done[job.number][job.start] = result.details
            if len(done[job.number]) == pieces[job.number]:
                _finish(index, job.number, job.transcript, [it for _, it in sorted(done.pop(job.number).items())])
        if result.unreadable:
            unreadable.append(job.transcript.path)
        if time.monotonic() - saved > _SAVE_SECONDS:
            duplicates.rename(index, renamed)
            index.commit()
            renamed, saved = {}, time.monotonic()
    duplicates.rename(index, renamed)
    return unreadable


def _earlier(index: Index, number: int) -> Details | None:
    entry, details = index.entries[number], Details()
    if not entry.thread:  # it has not been read yet
        return None
    details.thread, details.parent, details.project = entry.thread, entry.parent, entry.project
    details.damaged, details.unknown = entry.damaged, entry.unknown
    details.pull_requests = {name: (time, branch) for name, time, branch in entry.pull_requests}
    details.bookmark = index.bookmark(number)
    return details


def _finish(index: Index, number: int, transcript: Transcript, pieces: list[Details]) -> None:
    last = pieces[-1]
    links = {name: link for piece in reversed(pieces) for name, link in piece.pull_requests.items()}
    thread, parent, project = (
        it.encode("utf-8", "replace").decode() for it in (last.thread, last.parent, last.project)
    )
    entry = index.entries[number]._replace(
        size=transcript.size,
        modified=transcript.modified,
        thread=thread,
        parent=parent,
        project=project,
        pull_requests=[(name, *link) for name, link in links.items()],
        damaged=sum(piece.damaged for piece in pieces),
        unknown=sum(piece.unknown for piece in pieces),
        lost=0,
    )
    index.put(entry)
    index.put_bookmark(number, last.bookmark)


def _count_the_loss(index: Index) -> None:
    """Now that the transcripts have given back what they could, the requests that no entry misses went with theirs."""
    ledger = index.ledger
    lost = ledger.before_damage - ledger.requests - sum(entry.lost for entry in index.entries.values())
    index.ledger = ledger._replace(lost=ledger.lost + max(0, lost), before_damage=0)
    index.commit()
