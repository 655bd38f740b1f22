"""Audits a set of transcripts on every core, and counts each request once."""

from __future__ import annotations

import heapq
import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from ..pricing.catalog import Catalog
from ..system import code_checksum
from ..system.pool import spread
from ..transcripts import readers
from ..transcripts.conversation import Details, Transcript, roots
from ..usage import history
from ..usage.selection import Selection
from . import counting, store
from .attribution.walk import Attribution, Step
from .sources.kinds import OUTPUT, RESULTS, Source
from .store import About, Result, Store, Stored
from .timeline import Timeline
from .totals import Replays, Totals

FEATURED = 5  # results that the page names for each transcript
_RECENT_DAYS, _MOST_RECENT_BYTES = 30, 500_000_000  # the history that the advice beside one conversation rests on
_ALL = Selection()
Thread = tuple[str, str]  # an agent, and the id of its conversation or subagent


class Audited(NamedTuple):
    """One transcript."""

    transcript: Transcript
    exceptions: list[int]
    about: About
    requests: int
    cost: int
    kinds: dict[str, int]  # the cost of each kind of source
    featured: list[Source]


class Conversation(NamedTuple):
    agent: str
    id: str
    title: str
    project: str
    parts: list[Audited]  # its own transcript, its subagents' and those of the host's side requests

    @property
    def cost(self) -> int:
        return sum(part.cost for part in self.parts)

    @property
    def requests(self) -> int:
        return sum(part.requests for part in self.parts)

    @property
    def subagents(self) -> int:
        return sum(OUTPUT in part.kinds and part.about.thread != self.id for part in self.parts)


class History(NamedTuple):
    """What advice is replayed on, by agent."""

    selected: Mapping[str, Replays]
    whole: Mapping[str, Replays]  # advice that would not hold for all of it is not given


class Audit(NamedTuple):
    totals: Totals
    conversations: list[Conversation]  # costliest first
    unreadable: list[str]
    selection: Selection | None = None  # where all agents' transcripts were looked at
    history: History | None = None
    before: Audit | None = None  # the period before the selected one
    deleted: int = 0  # requests that only the usage history still holds
    notes: Sequence[str] = ()  # about places that may hold more transcripts


def of_everything(selection: Selection, catalog: Catalog) -> Audit:
    notes: list[str] = []
    transcripts, unreadable = readers.everything(notes)

    def audit(results: Store) -> Audit:
        results.forget_all_but(transcripts)
        deleted = history.deleted(transcripts)  # first, while its memory can be used again
        read = _Results(transcripts, results, catalog, adopt_copies=True)
        found, selected = read.audit(selection)
        before = selection.before()
        return found._replace(
            unreadable=unreadable + found.unreadable,
            selection=selection,
            history=History(selected, selected if selection == _ALL else read.replays()),
            before=read.audit(before)[0]._replace(selection=before) if before else None,
            deleted=deleted,
            notes=notes,
        )

    return store.use(_version(catalog), audit)


def of(transcripts: Sequence[Transcript], catalog: Catalog) -> Audit:
    """A request that these transcripts show to be inherited from another is left to that one."""
    with store.passing() as results:
        return _Results(list(dict.fromkeys(transcripts)), results, catalog, adopt_copies=False).audit(_ALL)[0]


def recent_history(agents: Collection[str], catalog: Catalog) -> History:
    """One conversation cannot show what a setting would save, so the agents' latest ones are replayed."""
    since = (time.time() - _RECENT_DAYS * 86_400) * 10**9
    newest = [each for each in reversed(readers.find()) if each.agent in agents and each.modified > since]
    sizes = accumulate(each.size for each in newest)
    recent = [each for each, size in zip(newest, sizes) if size <= _MOST_RECENT_BYTES]
    replays = store.use(_version(catalog), lambda kept: _Results(recent, kept, catalog, adopt_copies=False).replays())
    return History(replays, replays)


def timeline(audited: Audited, selection: Selection | None, catalog: Catalog) -> Timeline:
    line = Timeline(audited.featured, audited.requests)
    with suppress(*readers.UNREADABLE):
        _walk(audited.transcript, audited.exceptions, selection or _ALL, catalog, line.watch)
    return line


def _version(catalog: Catalog) -> str:
    return f"{code_checksum.of('audit', 'transcripts', 'pricing', 'masking')} {catalog.fingerprint}"


class _Results:
    """The result of each of some transcripts, brought up to date in a store."""

    def __init__(self, transcripts: list[Transcript], results: Store, catalog: Catalog, *, adopt_copies: bool) -> None:
        self._transcripts, self._store, self._catalog = transcripts, results, catalog
        self._exceptions: dict[Transcript, list[int]] = {}
        self._replace(results.outdated(transcripts), "Auditing transcripts")
        # Few requests are recorded twice, so reading those transcripts again is quicker than reading all of them twice.
        oldest_first = sorted(transcripts, key=lambda each: (each.modified, each.path, each.session))
        self._exceptions = counting.exceptions(oldest_first, results.requests, adopt_copies=adopt_copies)
        forks = [each for each in transcripts if self._exceptions.get(each, []) != results.exceptions(each)]
        self._replace(forks, "Auditing forks")

    def _replace(self, transcripts: list[Transcript], label: str) -> None:
        for transcript in transcripts:  # so that it is reported, and not counted wrongly, if it cannot be read again
            self._store.drop(transcript)
        for transcript, stored in spread(partial(_work, self._catalog, self._exceptions, _ALL), transcripts, label):
            self._store.put(transcript, stored)

    def replays(self) -> dict[str, Replays]:
        found: dict[str, Replays] = defaultdict(Replays)
        for transcript in self._transcripts:
            if stored := self._store.get(transcript):
                found[transcript.agent].add(stored.decoded_replays())
        return found

    def audit(self, selection: Selection) -> tuple[Audit, dict[str, Replays]]:
        known = {each: about for each in self._transcripts if (about := self._store.about(each))}
        started = roots({(each.agent, about.thread): (about.parent, about.project) for each, about in known.items()})
        titles = {(each.agent, about.thread): about.title for each, about in known.items() if about.title}
        chosen = {
            each: about
            for each, about in known.items()
            if selection.has_agent(each.agent)
            and selection.has_project(started[each.agent, about.thread][1])
            and (about.first < selection.until and about.last >= selection.since)
        }
        totals = Totals()
        replays: dict[str, Replays] = defaultdict(Replays)
        unread = dict.fromkeys(each for each in self._transcripts if each in chosen or each not in known)
        conversations: dict[Thread, Conversation] = {}
        for transcript, stored in self._within(selection, chosen):
            del unread[transcript]
            agent, about, result = transcript.agent, stored.decoded_about(), stored.decoded_result()
            if result.totals.requests:
                root, project = started[agent, about.thread]
                new = Conversation(agent, root, titles.get((agent, root), about.title), project, [])
                part = _audited(transcript, self._exceptions.get(transcript, []), about, result)
                conversations.setdefault((agent, root), new).parts.append(part)
            totals.add(result.totals, result.sources, result.evidence)
            replays[agent].add(stored.decoded_replays())
        ranked = sorted(conversations.values(), key=lambda each: (-each.cost, -each.requests, each.id))
        return Audit(totals, ranked, [each.path for each in unread]), replays

    def _within(self, span: Selection, chosen: Mapping[Transcript, About]) -> Iterable[tuple[Transcript, Stored]]:
        """A stored result is of a whole transcript, so one that runs past an end of the span is read again."""
        cut = [each for each, about in chosen.items() if not (span.has_time(about.first) and span.has_time(about.last))]
        parts = dict(spread(partial(_work, self._catalog, self._exceptions, span), cut, "Auditing the period"))
        again = set(cut)
        for transcript in chosen:
            if stored := parts.get(transcript) if transcript in again else self._store.get(transcript):
                yield transcript, stored


def _audited(transcript: Transcript, exceptions: list[int], about: About, result: Result) -> Audited:
    kinds: dict[str, int] = defaultdict(int)
    for (kind, _), cost in result.sources:
        kinds[kind] += cost.total
    sizes = [(cost.total, cost.tokens, source) for source, cost in result.sources if source[0] in RESULTS]
    featured = [source for *_, source in heapq.nlargest(FEATURED, sizes)]
    return Audited(transcript, exceptions, about, result.totals.requests, result.totals.cost, dict(kinds), featured)


def _work(
    catalog: Catalog, exceptions: Mapping[Transcript, list[int]], span: Selection, transcript: Transcript
) -> Iterator[Stored]:
    with suppress(*readers.UNREADABLE):
        yield _walk(transcript, exceptions.get(transcript, []), span, catalog)


def _walk(
    transcript: Transcript,
    exceptions: list[int],
    span: Selection,
    catalog: Catalog,
    watch: Callable[[Step], None] | None = None,
) -> Stored:
    details, requests = Details(), counting.Requests(set(exceptions), span)
    attribution = Attribution(transcript.agent, details, catalog, requests.is_counted, watch)
    totals, replays = attribution.run(readers.events(transcript, details))
    title = details.title or attribution.opening
    about = About(details.thread, details.parent, details.project, title, *requests.times())
    encoded = store.encode(transcript.agent, about, totals, replays)
    return Stored(array("q", exceptions).tobytes(), requests.records.tobytes(), *encoded)
