"""Audits a set of transcripts on every core, and counts each request once."""

from __future__ import annotations

import heapq
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..pricing.catalog import Catalog
from ..pricing.requests import rates_of
from ..system import code_checksum
from ..system.pool import spread
from ..transcripts import readers
from ..transcripts.conversation import Details, Transcript
from ..usage import history
from . import counting, store
from .attribution.walk import Attribution, Step
from .sources.kinds import OUTPUT, RESULTS, Source
from .store import Store, Stored
from .timeline import Timeline
from .totals import Totals

COSTLIEST = 12  # transcripts of which the page can draw the context
FEATURED = 5  # results that get a colour of their own there


class Audited(NamedTuple):
    """One transcript."""

    transcript: Transcript
    exceptions: list[int]
    thread: str
    parent: str
    project: str
    title: str
    requests: int
    cost: int
    featured: list[Source]

    @property
    def name(self) -> str:
        return self.title or f"{'Subagent' if self.parent else 'Conversation'} {self.thread[:8]}".strip()


class Audit(NamedTuple):
    totals: Totals
    everything: bool  # of all agents' transcripts
    conversations: int
    subagents: int
    projects: set[str]
    first: Audited | None
    costliest: list[Audited]
    unreadable: list[str]
    deleted: int  # requests that only the usage history still holds


def of_everything(catalog: Catalog) -> Audit:
    transcripts, unreadable = readers.everything()
    code = code_checksum.of("audit", "transcripts", "pricing", "masking")
    with suppress(store.UnusableError), store.lasting(f"{code} {catalog.fingerprint}") as results:
        return _audit(transcripts, unreadable, catalog, results, everything=True)
    with store.passing() as results:
        return _audit(transcripts, unreadable, catalog, results, everything=True)


def of(transcripts: Sequence[Transcript], catalog: Catalog) -> Audit:
    """A request that these transcripts show to be inherited from another is left to that one."""
    with store.passing() as results:
        return _audit(list(dict.fromkeys(transcripts)), [], catalog, results, everything=False)


def timeline(audited: Audited, catalog: Catalog) -> Timeline:
    line = Timeline(audited.featured, audited.requests)
    with suppress(*readers.UNREADABLE):
        _walk(audited.transcript, Details(), counting.Requests(set(audited.exceptions)), catalog, line.watch)
    return line


def _audit(
    transcripts: list[Transcript], unreadable: list[str], catalog: Catalog, results: Store, *, everything: bool
) -> Audit:
    def read(some: list[Transcript], exceptions: Mapping[Transcript, list[int]], label: str) -> None:
        for transcript, stored in spread(partial(_work, catalog, exceptions), some, label):
            results.put(transcript, stored)

    read(results.keep_only(transcripts), {}, "Auditing transcripts")
    # Few requests are recorded twice, so it is quicker to read those transcripts again than to read all of them twice.
    oldest_first = sorted(transcripts, key=lambda each: (each.modified, each.path, each.session))
    found = counting.exceptions(lambda: map(results.requests, oldest_first), adopt_copies=everything)
    exceptions = dict(zip(oldest_first, found))
    wrong = {each: exceptions[each] for each in transcripts if exceptions[each] != results.exceptions(each)}
    for transcript in wrong:  # so that it is reported, and not counted twice, if it cannot be read again
        results.drop(transcript)
    read(list(wrong), wrong, "Auditing forks")
    return _sum(transcripts, exceptions, results, list(unreadable), everything=everything)


def _work(catalog: Catalog, exceptions: Mapping[Transcript, list[int]], transcript: Transcript) -> Iterator[Stored]:
    excepted = exceptions.get(transcript, [])
    details, requests = Details(), counting.Requests(set(excepted))
    try:
        totals = _walk(transcript, details, requests, catalog)
    except readers.UNREADABLE:
        return
    yield Stored(array("q", excepted).tobytes(), requests.records.tobytes(), store.encode(totals, details))


def _walk(
    transcript: Transcript,
    details: Details,
    requests: counting.Requests,
    catalog: Catalog,
    watch: Callable[[Step], None] | None = None,
) -> Totals:
    rates = partial(rates_of, catalog=catalog)
    attribution = Attribution(transcript.agent, details, rates, requests.is_counted, watch)
    return attribution.run(readers.events(transcript, details))


def _sum(
    transcripts: list[Transcript],
    exceptions: Mapping[Transcript, list[int]],
    results: Store,
    unreadable: list[str],
    *,
    everything: bool,
) -> Audit:
    deleted = history.deleted(transcripts) if everything else 0  # first, while its memory can be used again
    totals, audited = Totals(), []
    for transcript in transcripts:
        if not (encoded := results.result(transcript)):
            unreadable.append(transcript.path)
            continue
        own = store.decode(encoded)
        if any(kind == OUTPUT for (kind, _), _ in own.sources):  # more than side requests
            sizes = [(cost.total, cost.tokens, source) for source, cost in own.sources if source[0] in RESULTS]
            featured = [source for *_, source in heapq.nlargest(FEATURED, sizes)]
            about = own.thread, own.parent, own.project, own.title, own.totals.requests, own.totals.cost
            audited.append(Audited(transcript, exceptions[transcript], *about, featured))
        totals.add(own.totals, own.sources, own.evidence)
    mains = [each for each in audited if not each.parent] or audited
    return Audit(
        totals=totals,
        everything=everything,
        conversations=len({(each.transcript.agent, each.thread or each.transcript) for each in mains}),
        subagents=len(audited) - len(mains),
        projects={each.project for each in mains if each.project},
        first=mains[0] if mains else None,
        costliest=heapq.nlargest(COSTLIEST, audited, key=lambda each: (each.cost, each.requests)),
        unreadable=unreadable,
        deleted=deleted,
    )
