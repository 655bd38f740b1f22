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
    since, until = selection.since, selection.until
    cut_slots = {time // packs.SLOT for time in cuts}
    for _, pack in index.packs():
        head = packs.head_of(pack)
        if head.last_time < since or head.first_time >= until or not (payer := payers.get(head.transcript)):
            continue
        if not (selection.has_agent(payer.agent) and has_project(payer.project)):
            continue
        terms = packs.terms_of(pack, head)
        model, mode = model_of(terms.model, terms.provider), terms.mode or STANDARD
        rates = model.rates(head.first_time, head.most_context, mode, terms.region) if model else None
        crosses_a_tier = rates and rates.above and rates.above >= head.least_context
        if (
            crosses_a_tier
            or head.first_time < since
            or head.last_time >= until
            or head.first_time // packs.SLOT in cut_slots
        ):
            for one in packs.one_by_one(pack):
                if selection.has_time(one.first_time):
                    rates = model.rates(one.first_time, one.most_context, mode, terms.region) if model else None
                    yield payer, terms, rates, one
        else:
            yield payer, terms, rates, head


def payers_of(entries: Mapping[int, Entry]) -> dict[int, Conversation]:
    """For each transcript, the conversation that pays: a subagent's is the one that started it, however remotely."""
    root = roots({(entry.agent, entry.thread): (entry.parent, entry.project) for entry in entries.values()})
    return {number: Conversation(it.agent, *root[it.agent, it.thread], it.source) for number, it in entries.items()}
