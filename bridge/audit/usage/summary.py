"""Adding charges up into the rows that the user asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from pathlib import PurePath
from typing import NamedTuple

from ...pricing.rates import STANDARD, ZERO, Rates, Tokens
from . import periods
from .charges import Charge, Conversation

PERIODS = ("day", "week", "month")
# A model or a conversation is known by more than one column.
GROUPINGS = {
    **{period: (period,) for period in PERIODS},
    "model": ("agent", "model"),
    "project": ("project",),
    "agent": ("agent",),
    "conversation": ("agent", "conversation", "project"),
}


class Question(NamedTuple):
    by: Sequence[str] = ("day",)
    since: date = date.min
    until: date = date.max  # the last day that counts
    agents: Sequence[str] = ()
    project: PurePath | None = None  # with the folders inside it

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for grouping in self.by for column in GROUPINGS[grouping]))

    def covers(self, conversation: Conversation) -> bool:
        if self.agents and conversation.agent not in self.agents:
            return False
        return not self.project or PurePath(conversation.project).is_relative_to(self.project)


class Row(NamedTuple):
    names: tuple[str, ...]  # one for each column of the question
    tokens: Tokens
    usd: Decimal | None  # of the priced requests; None if there are none
    unpriced: frozenset[str]  # models
    last_day: date | None


class Summary(NamedTuple):
    rows: list[Row]
    total: Row
    at_standard_rates: list[tuple[str, str]]  # a model, and a mode of its requests for which no rates are listed
    at_later_rates: list[tuple[str, str]]  # the same, where they are listed only from a later date
    searches_unpriced: list[str]  # models


def summarise(charges: Iterable[Charge], question: Question) -> Summary:
    groups = _grouped(charges, question)
    parts: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    at_standard_rates, at_later_rates, searches_unpriced = set(), set(), set()
    for (names, model, mode, rates), (counts, days) in groups.items():
        tokens = Tokens(*map(sum, zip(*counts)))
        usd = rates.cost(tokens).total if rates else None
        parts[names].append(Row(names, tokens, usd, frozenset(() if rates else (model,)), max(days)))
        if rates and mode not in (STANDARD, rates.mode):
            at_standard_rates.add((model, mode))
        if rates and rates.backdated:
            at_later_rates.add((model, mode))
        if rates and tokens.web_searches and rates.web_searches is None:
            searches_unpriced.add(model)
    rows = [merged(names, found) for names, found in parts.items()]
    in_time = [place for place, column in enumerate(question.columns) if column in PERIODS]
    rows.sort(key=lambda row: ([row.names[place] for place in in_time], -(row.usd or ZERO), row.names))
    return Summary(rows, merged((), rows), sorted(at_standard_rates), sorted(at_later_rates), sorted(searches_unpriced))


def merged(names: tuple[str, ...], rows: Sequence[Row]) -> Row:
    if not rows:
        return Row(names, Tokens(requests=0), ZERO, frozenset(), None)
    if len(rows) == 1:
        return Row(names, *rows[0][1:])
    priced = [row.usd for row in rows if row.usd is not None]
    return Row(
        names,
        Tokens(*map(sum, zip(*(row.tokens for row in rows)))),
        sum(priced, ZERO) if priced else None,
        frozenset().union(*(row.unpriced for row in rows)),
        max(row.last_day or date.min for row in rows),
    )


def _grouped(
    charges: Iterable[Charge], question: Question
) -> dict[tuple[tuple[str, ...], str, str, Rates | None], tuple[list[Sequence[int]], set[date]]]:
    """Cost is linear in tokens, so decimals are needed only once for all of a row's charges at the same rates."""
    groups: dict[tuple[tuple[str, ...], str, str, Rates | None], tuple[list[Sequence[int]], set[date]]] = {}
    columns, last = question.columns, None
    group = None
    for conversation, time, model, mode, rates, counts in charges:
        day = date.fromtimestamp(time)
        if (conversation, day, model, mode, rates) != last:  # most charges continue the one before
            last, group = (conversation, day, model, mode, rates), None
            if question.since <= day <= question.until and question.covers(conversation):
                known = {
                    "agent": conversation.agent,
                    "conversation": conversation.id,
                    "project": conversation.project,
                    "model": model,
                }
                names = tuple(known[c] if c in known else periods.name_of(day, c) for c in columns)
                group = groups.setdefault((names, model, mode, rates), ([], set()))
                group[1].add(day)
        if group:
            group[0].append(counts)
    return groups
