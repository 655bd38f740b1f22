"""A workload's price on one model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from ..model import Model
from ..rates import ZERO, Cost, Rates, Tokens
from ..tokens.counting import ESTIMATED, EXACT, GIVEN, Count
from . import simulation
from .simulation import Breach
from .workload import Workload

OK, IMPOSSIBLE, UNPRICED = "ok", "impossible", "unpriced"
DAYS_IN_MONTH = 30
CountText = Callable[[str, Model], Count]


class Part(NamedTuple):
    """The turns of a conversation that have the same rates."""

    first_turn: int
    tokens: Tokens
    rates: Rates


class Estimate(NamedTuple):
    name: str  # of the model, as the user gave it
    model: Model
    at: float
    workload: Workload  # with its texts counted
    counts: dict[str, Count]  # of those texts
    parts: tuple[Part, ...] = ()  # none if there is no total
    breach: Breach | None = None

    @property
    def status(self) -> str:
        return IMPOSSIBLE if self.breach else OK if self.parts else UNPRICED

    @property
    def token_basis(self) -> str:
        bases = {count.basis for count in self.counts.values()}
        return ESTIMATED if ESTIMATED in bases else EXACT if bases else GIVEN

    @property
    def tokens(self) -> Tokens:
        """Of one conversation."""
        return Tokens(*map(sum, zip(*(part.tokens for part in self.parts))))

    @property
    def cost(self) -> Cost:
        """Of one conversation."""
        return Cost(*(sum(kind, ZERO) for kind in zip(*(part.rates.cost(part.tokens) for part in self.parts))))

    def dollars(self, conversations: int | None = 1) -> Decimal | None:
        return self.cost.total * conversations if self.parts and conversations else None

    @property
    def total(self) -> Decimal | None:
        return self.dollars(self.workload.conversations)

    @property
    def per_day(self) -> Decimal | None:
        return self.dollars(self.workload.per_day)

    @property
    def per_month(self) -> Decimal | None:
        return self.dollars((self.workload.per_day or 0) * DAYS_IN_MONTH)

    def varied(self, at: float | None = None, **changes: object) -> Estimate:
        """The same on another date, or with other fields in the workload."""
        workload = self.workload._replace(**changes)  # type: ignore[arg-type]
        return priced(Estimate(self.name, self.model, self.at if at is None else at, workload, self.counts))


def estimate(name: str, model: Model, workload: Workload, at: float, count: CountText) -> Estimate:
    counts = {size: count(text, model) for size, text in workload.texts().items()}
    return Estimate(name, model, at, workload, counts).varied(**{size: it.tokens for size, it in counts.items()})


def priced(blank: Estimate) -> Estimate:
    model, workload = blank.model, blank.workload
    if breach := simulation.first_breach(workload, model.limits):
        return blank._replace(breach=breach)
    price = model.price(blank.at, workload.mode)
    if not price or (workload.web_searches and price.tiers[0].web_searches is None):
        return blank
    thresholds = tuple(tier.above for tier in price.tiers[1:])
    parts = (
        Part(first, tokens, rates)
        for first, tokens in simulation.stretches(workload, model.limits.min_cacheable or 0, thresholds)
        if (rates := model.rates(blank.at, workload.prompt(first), workload.mode, workload.region))
    )
    return blank._replace(parts=tuple(parts))


def cheaper(than: Estimate, models: Iterable[Model], workload: Workload, count: CountText) -> list[Estimate]:
    """Models in service that are known to fit and cost less, dearest first. If `than` has no total, all that fit."""
    found = []
    for model in models:
        limits = model.limits
        in_service = model.chat and not model.deprecated and not model.is_retired(than.at)
        if in_service and limits.max_output and (limits.context_window or limits.max_input):
            other = estimate(model.id, model, workload, than.at, count)
            if (total := other.total) and (than.total is None or total < than.total):
                found.append((total, other))
    return [other for _, other in sorted(found, key=lambda pair: (-pair[0], -len(pair[1].name)))]
