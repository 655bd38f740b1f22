"""Reading the index: who used how many tokens when, and at which rates."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...pricing.catalog import Catalog
from ...pricing.rates import STANDARD, Rates
from .store import SLOT


class Conversation(NamedTuple):
    agent: str
    id: str
    project: str


class Charge(NamedTuple):
    """Requests of one conversation and model, within a quarter of an hour, that have the same rates."""

    conversation: Conversation
    time: int
    model: str
    mode: str
    rates: Rates | None
    counts: Sequence[int]  # in the order of `Tokens`


_EACH = """
SELECT input + cache_read + cache_write, input, cache_read, cache_write - cache_write_1h, cache_write_1h, output,
    searches, 1
FROM requests WHERE transcript = ? AND slot = ? AND tariff = ?
"""


def every(index: sqlite3.Connection, catalog: Catalog) -> Iterator[Charge]:
    conversations = _conversations(index)
    tariffs = {
        number: (name, catalog.find(name, provider), mode or STANDARD, region)
        for number, name, provider, mode, region in index.execute("SELECT * FROM tariffs")
    }
    for row in index.execute("SELECT * FROM totals"):
        transcript, slot, tariff, least, most = row[:5]
        name, model, mode, region = tariffs[tariff]
        time = slot * SLOT
        rates = model.rates(time, most, mode, region) if model else None
        if model and rates and rates.above and rates.above >= least:  # the requests lie on both sides of a tier
            for context, *counts in index.execute(_EACH, row[:3]):
                yield Charge(
                    conversations[transcript], time, name, mode, model.rates(time, context, mode, region), counts
                )
        else:
            yield Charge(conversations[transcript], time, name, mode, rates, row[5:])


def _conversations(index: sqlite3.Connection) -> dict[int, Conversation]:
    """For each transcript, the conversation that pays: a subagent's is the one that started it, however remotely."""
    rows = index.execute("SELECT id, agent, thread, parent, project FROM transcripts").fetchall()
    threads = {(agent, thread): (parent, project) for _, agent, thread, parent, project in rows}
    found = {}
    for number, agent, thread, parent, project in rows:
        seen = {thread}
        while parent and parent not in seen:
            seen.add(thread := parent)
            parent, project = threads.get((agent, thread), ("", project))
        found[number] = Conversation(agent, thread, project)
    return found
