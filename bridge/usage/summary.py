"""Adding charges up into the rows that the user asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from operator import add
from pathlib import PurePath
from typing import NamedTuple, Optional

from ..pricing.rates import STANDARD, ZERO, Rates, Tokens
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
_NONE: frozenset[str] = frozenset()
_Group = tuple[tuple[str, ...], str, str, Optional[Rates]]  # a row's names, a model, a mode and their rates


class Question(NamedTuple):
    by: Sequence[str] = ("day",)
    since: date = date.min
    until: date = date.max  # the last day that counts
    agents: Sequence[str] = ()
    project: PurePath | None = None  # a folder's path or just its name, with the folders inside it

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for grouping in self.by for column in GROUPINGS[grouping]))

    def covers(self, conversation: Conversation) -> bool:
        if self.agents and conversation.agent not in self.agents:
            return False
        if not self.project:
            return True
        folder = PurePath(conversation.project)
        return folder.is_relative_to(self.project) or str(self.project) in folder.parts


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
    parts: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    at_standard_rates, at_later_rates, searches_unpriced = set(), set(), set()
    for (names, model, mode, rates), found in _grouped(charges, question).items():
        tokens = Tokens(*found.counts)
        usd = rates.cost(tokens).total if rates else None
        parts[names].append(Row(names, tokens, usd, _NONE if rates else frozenset([model]), found.last_day))
        if rates and mode not in (STANDARD, rates.mode):
            at_standard_rates.add((model, mode))
        if rates and rates.backdated:
            at_later_rates.add((model, mode))
        if rates and tokens.web_searches and rates.web_searches is None:
            searches_unpriced.add(model)
    rows = [merged(names, own) for names, own in parts.items()]
    in_time = [place for place, column in enumerate(question.columns) if column in PERIODS]
    rows.sort(key=lambda row: ([row.names[place] for place in in_time], -(row.usd or ZERO), row.names))
    return Summary(rows, merged((), rows), sorted(at_standard_rates), sorted(at_later_rates), sorted(searches_unpriced))


def merged(names: tuple[str, ...], rows: Sequence[Row]) -> Row:
    if not rows:
        return Row(names, Tokens(requests=0), ZERO, _NONE, None)
    if len(rows) == 1:
        return Row(names, *rows[0][1:])
    priced = [row.usd for row in rows if row.usd is not None]
    return Row(
        names,
        Tokens(*map(sum, zip(*(row.tokens for row in rows)))),
        sum(priced, ZERO) if priced else None,
        _NONE.union(*(row.unpriced for row in rows)),
        max(row.last_day or date.min for row in rows),
    )


class _Sum:
    __slots__ = ("counts", "last_day")

    def __init__(self) -> None:
        self.counts, self.last_day = [0] * len(Tokens._fields), date.min


def _grouped(charges: Iterable[Charge], question: Question) -> dict[_Group, _Sum]:
    """Cost is linear in tokens, so decimals are needed only once for all of a row's charges at the same rates."""
    groups: dict[_Group, _Sum] = defaultdict(_Sum)
    columns, last, group = question.columns, None, None
    for conversation, time, model, mode, rates, counts in charges:
        day = date.fromtimestamp(time)
        if (conversation, day, model, mode, rates) != last:  # most charges continue the one before
            last, group = (conversation, day, model, mode, rates), None
            if question.since <= day <= question.until and question.covers(conversation):
                known = dict(zip(("agent", "conversation", "project"), conversation), model=model)
                names = tuple([known[each] if each in known else periods.name_of(day, each) for each in columns])
                group = groups[names, model, mode, rates]
                group.last_day = max(group.last_day, day)
        if group:
            group.counts = list(map(add, group.counts, counts))
    return groups
