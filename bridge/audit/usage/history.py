"""Answering a question about usage from all of history."""

from __future__ import annotations

import sqlite3
from typing import NamedTuple

from ...pricing.catalog import Catalog
from ...transcripts import places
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
        gaps = index.update(connection, places.everything())
        summary = summarise(charges.every(connection, catalog), question)
        if not conversation:
            return summary, None, gaps
        own = (charge for charge in charges.every(connection, catalog) if charge.conversation.id == conversation)
        return summary, summarise(own, Question()).total, gaps

    (summary, current, gaps), notes = store.use(answer)
    return Report(question, summary, current, gaps, notes)
