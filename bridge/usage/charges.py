"""Reading the index: who used how many tokens when, and at which rates."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple, Optional

from ..pricing.catalog import Catalog
from ..pricing.rates import STANDARD, Rates
from ..transcripts.conversation import roots
from .index import packs
from .index.packs import Head, Terms
from .index.tables import Entry, Index
from .selection import Selection


class Conversation(NamedTuple):
    agent: str
    id: str
    project: str
    source: str


Charge = tuple[Conversation, Terms, Optional[Rates], Head]  # the rates are None if none are known


def every(
    index: Index, payers: Mapping[int, Conversation], selection: Selection, catalog: Catalog, cuts: Collection[int] = ()
) -> Iterator[Charge]:
    """The selected requests of the transcripts in `payers`. No charge spans a time in `cuts`."""
    model_of, has_project = cache(catalog.billed_as), cache(selection.has_project)
    wanted = {number: it for number, it in payers.items() if selection.has_agent(it.agent) and has_project(it.project)}
    since, until = selection.since, selection.until
    cut_slots = {time // packs.SLOT for time in (since, until, *cuts)}
    for _, pack in index.packs():
        transcript, _, first, last, least_context, most_context = (head := packs.head_of(pack))[:6]
        if last < since or first >= until or not (payer := wanted.get(transcript)):
            continue
        _, name, provider, mode, region, _ = terms = packs.terms_of(pack, head)
        model, mode = model_of(name, provider), mode or STANDARD
        rates = model.rates(first, most_context, mode, region) if model else None
        crosses_a_tier = rates and rates.above and rates.above >= least_context
        if not crosses_a_tier and first // packs.SLOT not in cut_slots:
            yield payer, terms, rates, head
            continue
        for one in packs.one_by_one(pack):
            if selection.has_time(one.first_time):
                yield payer, terms, model.rates(one.first_time, one.most_context, mode, region) if model else None, one


def payers_of(entries: Mapping[int, Entry]) -> dict[int, Conversation]:
    """For each transcript, the conversation that pays: a subagent's is the one that started it, however remotely."""
    root = roots({(entry.agent, entry.thread): (entry.parent, entry.project) for entry in entries.values()})
    return {number: Conversation(it.agent, *root[it.agent, it.thread], it.source) for number, it in entries.items()}
