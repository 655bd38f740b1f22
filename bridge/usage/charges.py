"""Reading the index: who used how many tokens when, and at which rates."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Optional

from ..pricing.catalog import Catalog
from ..pricing.rates import STANDARD, Rates, Tokens
from . import packed_requests


class Conversation(NamedTuple):
    agent: str
    id: str
    project: str


# Who was billed and when, the model, the mode, the rates if any are known, and counts in the order of `Tokens`.
Charge = tuple[Conversation, int, str, str, Optional[Rates], Sequence[int]]

_TOTALS = """
SELECT id, transcript, model, provider, mode, region, time, least_context, most_context,
    input, cache_read, cache_write_5m, cache_write_1h, output, searches, requests
FROM runs
"""


def every(index: sqlite3.Connection, catalog: Catalog) -> Iterator[Charge]:
    conversations = _conversations(index)
    for row in index.execute(_TOTALS):
        pack, transcript, name, provider, mode, region, time, least, most = row[:9]
        model, mode = catalog.find(name, provider), mode or STANDARD
        rates = model.rates(time, most, mode, region) if model else None
        if model and rates and rates.above and rates.above >= least:  # the requests lie on both sides of a tier
            for tokens in _one_by_one(index, pack):
                yield (
                    conversations[transcript],
                    time,
                    name,
                    mode,
                    model.rates(time, tokens.prompt, mode, region),
                    tokens,
                )
        else:
            yield conversations[transcript], time, name, mode, rates, row[9:]


def _one_by_one(index: sqlite3.Connection, pack: int) -> Iterator[Tokens]:
    (packed,) = index.execute("SELECT columns FROM runs WHERE id = ?", (pack,)).fetchone()
    for _, _, fresh, output, read, written, for_an_hour, searches in zip(*packed_requests.unpack(packed)):
        yield Tokens(fresh, read, written - for_an_hour, for_an_hour, output, searches)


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
