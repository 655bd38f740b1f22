"""Adding charges up into the rows that the user asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple, Optional

from ..pricing import requests
from ..pricing.catalog import Catalog
from ..pricing.rates import ZERO, Rates, Tokens
from . import periods
from .charges import Charge, Conversation
from .index.packs import Head, Terms
from .periods import PERIODS
from .pull_requests import PullRequests
from .selection import Selection

# A model, a conversation or a branch is known by more than one column.
GROUPINGS = {
    **{period: (period,) for period in PERIODS},
    "model": ("agent", "model"),
    "project": ("project",),
    "agent": ("agent",),
    "conversation": ("agent", "conversation", "project"),
    "branch": ("project", "branch"),
    "pr": ("pr",),
    "source": ("source",),
}
_AT_ONCE = 32  # charges of a group that are held before they are added up
_NONE: frozenset[str] = frozenset()
_Group = tuple[tuple[str, ...], Terms, Optional[Rates]]  # a row's names, and what some of its charges have in common


class Question(NamedTuple):
    by: Sequence[str] = ("day",)
    selection: Selection = Selection()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for grouping in self.by for column in GROUPINGS[grouping]))


class Row(NamedTuple):
    names: tuple[str, ...]  # one for each column of the question
    tokens: Tokens
    usd: Decimal | None  # of the priced requests; None if there are none
    unpriced: frozenset[str]  # models
    last_day: date | None


class Summary(NamedTuple):
    rows: list[Row]
    total: Row
    caveats: set[requests.Caveat]
    missing_output: int  # tokens, which are estimated and in no row
    missing_usd: Decimal


def summarise(charges: Iterable[Charge], question: Question, catalog: Catalog, pull_requests: PullRequests) -> Summary:
    parts: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    caveats, missing_output, missing_usd = set(), 0, ZERO
    for (names, terms, rates), heads in _grouped(charges, question, pull_requests).items():
        head = _added(heads)
        tokens, missing = head.tokens(), head.missing_output
        usd, unpriced = (rates.cost(tokens).total, _NONE) if rates else (None, frozenset([terms.model]))
        parts[names].append(Row(names, tokens, usd, unpriced, date.fromtimestamp(head.last_time)))
        caveats |= requests.caveats(terms.model, terms.provider, terms.mode, rates, tokens.web_searches, catalog)
        missing_output += missing
        missing_usd += rates.cost(Tokens(output=missing)).output if rates and missing else ZERO
    rows = [merged(names, own) for names, own in parts.items()]
    in_time = [place for place, column in enumerate(question.columns) if column in PERIODS]
    rows.sort(key=lambda row: ([row.names[place] for place in in_time], -(row.usd or ZERO), row.names))
    return Summary(rows, merged((), rows), caveats, missing_output, missing_usd)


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


def _grouped(charges: Iterable[Charge], question: Question, pull_requests: PullRequests) -> dict[_Group, list[Head]]:
    """Cost is linear in tokens, so decimals are needed only once for all of a row's charges at the same rates."""
    columns = question.columns
    is_timed = "hour" in columns or "pr" in columns

    def in_common(charge: Charge) -> tuple[Conversation, Terms, Rates | None, object]:
        """Neighbours mostly share this, and so the names of their row."""
        payer, terms, rates, head = charge
        return payer, terms, rates, head.first_time if is_timed else date.fromtimestamp(head.first_time)

    def name(column: str, payer: Conversation, terms: Terms, time: int) -> str:
        if column in PERIODS:
            return periods.name_of(time, column)
        if column == "pr":
            return pull_requests.of(payer, terms.branch, time)
        return payer.id if column == "conversation" else getattr(payer if column in payer._fields else terms, column)

    groups: dict[_Group, list[Head]] = defaultdict(list)
    for (payer, terms, rates, _), alike in groupby(charges, in_common):
        own = [head for _, _, _, head in alike]
        heads = groups[tuple([name(column, payer, terms, own[0].first_time) for column in columns]), terms, rates]
        heads += own
        if len(heads) >= _AT_ONCE:
            heads[:] = [_added(heads)]
    return groups


def _added(heads: list[Head]) -> Head:
    """Only its counts and its last time mean anything."""
    return Head(*map(sum, zip(*heads)))._replace(last_time=max(head.last_time for head in heads))
