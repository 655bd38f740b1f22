"""Answering a question about usage from all of history."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from ..pricing.catalog import Catalog
from ..transcripts import readers
from ..transcripts.conversation import Transcript
from . import charges, index, store
from .index import Gaps
from .summary import Question, Row, Summary, summarise


class Report(NamedTuple):
    question: Question
    summary: Summary
    current: Row | None  # all of the conversation in which the question was asked
    gaps: Gaps
    notes: list[str]  # about the index itself


def report(question: Question, catalog: Catalog, conversation: str = "") -> Report:
    def answer(connection: sqlite3.Connection) -> tuple[Summary, Row | None, Gaps]:
        gaps = index.update(connection, readers.everything())
        summary = summarise(charges.every(connection, catalog), question)
        if not conversation:
            return summary, None, gaps
        own = (charge for charge in charges.every(connection, catalog) if charge[0].id == conversation)
        return summary, summarise(own, Question()).total, gaps

    (summary, current, gaps), notes = store.use(answer)
    return Report(question, summary, current, gaps, notes)


def deleted(present: Iterable[Transcript]) -> int:
    """How many requests the index holds from transcripts that are gone. It is not brought up to date for this."""
    there = {(os.fsencode(transcript.path), transcript.session) for transcript in present}
    threads = (
        "SELECT agent, thread, path, session, ifnull(requests, 0) FROM transcripts LEFT JOIN ({}) ON transcript = id"
    )
    try:
        with store.read_only() as connection:
            rows = connection.execute(
                threads.format("SELECT transcript, sum(requests) requests FROM runs GROUP BY 1")
            ).fetchall()
    except sqlite3.Error:
        return 0
    # A rollout that was archived or compressed is still there, under another name.
    alive = {(agent, thread) for agent, thread, path, session, _ in rows if (path, session) in there}
    return sum(requests for agent, thread, _, _, requests in rows if (agent, thread) not in alive)
