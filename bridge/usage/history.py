"""Answering questions about usage from all of history."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..pricing.catalog import Catalog
from ..system.errors import NewerFormatError
from ..transcripts import readers
from ..transcripts.conversation import Transcript
from . import charges, store
from .index.tables import Entry, Index
from .index.update import Gaps, update
from .pull_requests import PullRequests
from .summary import Question, Row, Summary, summarise


class Loss(NamedTuple):
    """What damage to the index has taken for good."""

    requests: dict[str, int]  # by conversation, or under "" where that is lost too
    unnamed: int  # requests that still count, although their conversation and project are lost


class Report(NamedTuple):
    question: Question
    summary: Summary
    current: Row | None  # all of the conversation in which the question was asked
    gaps: Gaps
    loss: Loss
    notes: list[str]  # about the sources, and the index itself


def reports(questions: Sequence[Question], catalog: Catalog, conversation: str = "") -> list[Report]:
    """The index is brought up to date first."""
    about_sources: list[str] = []
    found = readers.everything(about_sources)

    def answer(index: Index) -> list[Report]:
        gaps = update(index, found)
        payers = charges.payers_of(index.entries)
        pull_requests = PullRequests(index.entries, payers)

        def summary(question: Question, among: Mapping[int, charges.Conversation] = payers) -> Summary:
            cuts = pull_requests.times if "pr" in question.columns else ()
            selected = charges.every(index, among, question.selection, catalog, cuts)
            return summarise(selected, question, catalog, pull_requests)

        current = None
        if conversation:
            current = summary(Question(), {number: it for number, it in payers.items() if it.id == conversation}).total
        notes, loss = list(filter(None, [*about_sources, index.ledger.notice])), _loss(index)
        answers = [Report(each, summary(each), current, gaps, loss, notes) for each in questions]
        index.ledger = index.ledger._replace(notice="")
        index.commit()
        return answers

    answers, notes = store.use(answer)
    return [each._replace(notes=each.notes + notes) for each in answers]


def report(question: Question, catalog: Catalog, conversation: str = "") -> Report:
    return reports([question], catalog, conversation)[0]


def keep() -> None:
    """Bring the index up to date. Anything that must be said waits for the next report."""
    found = readers.everything()
    store.use(lambda index: update(index, found))


def deleted(present: Iterable[Transcript]) -> int:
    """How many requests the index holds from transcripts that are gone. It is not brought up to date for this."""
    there = {(transcript.path, transcript.session) for transcript in present}
    entries: list[Entry] = []
    with suppress(NewerFormatError):  # which need not stop an audit of the transcripts
        entries = store.use(lambda index: list(index.entries.values()))[0] if store.path().exists() else []
    # A rollout that was archived or compressed is still there, under another name.
    alive = {(entry.agent, entry.thread) for entry in entries if (entry.path, entry.session) in there}
    return sum(entry.requests for entry in entries if (entry.agent, entry.thread) not in alive)


def _loss(index: Index) -> Loss:
    requests = {"": index.ledger.lost} if index.ledger.lost else {}
    for entry in index.entries.values():
        if entry.lost:
            name = f"{entry.parent or entry.thread} in {entry.project}"
            requests[name] = requests.get(name, 0) + entry.lost
    return Loss(requests, sum(entry.requests for entry in index.entries.values() if not entry.path))
