"""Adds what requests cost to the totals, and says which rate applied where in a prompt."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from ...pricing.rates import Cost, Rates, Tokens
from ...transcripts.conversation import Request
from ..sources.kinds import ASIDE, OUTPUT, TOOL
from ..totals import Totals, units
from .context import Steps

_WEB_SEARCH_FEES = (TOOL, "web search fees")


class Price(Struct, eq=False):
    """What `Rates.cost` asks for one token of each kind, in the audit's units."""

    rates: Rates | None = None
    input: int = 0
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0
    output: int = 0


UNPRICED = Price()


@lru_cache(maxsize=1024)
def price_of(rates: Rates | None) -> Price:
    return Price(rates, *map(units, rates.cost(Tokens(1, 1, 1, 1, 1))[:5])) if rates else UNPRICED


def tokens_of(request: Request) -> Tokens:
    brief = request.cache_write - request.cache_write_1h
    return Tokens(request.input, request.cache_read, brief, request.cache_write_1h, request.output, request.searches)


def rate_steps(request: Request, price: Price) -> Steps:
    """A prompt is read from the cache, then written to it for an hour, then for five minutes, and then uncached."""
    rate, position, hour = price.cache_read, request.cache_read, request.cache_write_1h
    steps = [(0, rate)]
    bands = (
        (hour, price.cache_write_1h),
        (request.cache_write - hour, price.cache_write_5m),
        (request.input, price.input),
    )
    for tokens, next_rate in bands:
        if tokens:
            steps.append((position, next_rate - rate))
            position += tokens
            rate = next_rate
    return steps


def add(requests: list[tuple[Request, Price]], totals: Totals) -> None:
    """Each cost gets its source here, except that of a context, which its entries share."""
    alike = defaultdict(list)
    for request, price in requests:
        alike[price.rates, request.model, request.mode, request.aside].append(tokens_of(request))
    for (rates, model, mode, aside), each in alike.items():
        tokens = Tokens(*map(sum, zip(*each)))
        cost = rates.cost(tokens) if rates else Cost()
        totals.requests += tokens.requests
        totals.cost += units(cost.total)

        size = tokens.output + (tokens.prompt if aside else 0)
        source = totals.of((ASIDE, aside) if aside else (OUTPUT, model))
        source.loads += tokens.requests
        source.tokens += size
        source.entering += units(cost.total - cost.web_searches if aside else cost.output + cost.requests)
        if rates is None:
            totals.unpriced.add(model)
            source.unpriced += size
            continue
        if mode not in ("", rates.mode):
            totals.unlisted.add(f"{mode} mode of {model}")
        if cost.web_searches:
            totals.of(_WEB_SEARCH_FEES).entering += units(cost.web_searches)
        elif tokens.web_searches:
            totals.unlisted.add(f"web searches by {model}")
