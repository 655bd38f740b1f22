"""Adds what requests cost to the totals, and says which rate applied where in a prompt."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

from msgspec import Struct

from ...pricing.catalog import Catalog
from ...pricing.rates import Cost, Rates, Tokens
from ...pricing.requests import caveats, tokens_of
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
NO_STEPS: Steps = ()


@lru_cache(maxsize=1024)
def price_of(rates: Rates | None) -> Price:
    return Price(rates, *map(units, rates.cost(Tokens(1, 1, 1, 1, 1))[:5])) if rates else UNPRICED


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


def add(requests: list[tuple[Request, Price]], catalog: Catalog, totals: Totals) -> None:
    """Each cost gets its source here, except that of a context, which its entries share."""
    alike = defaultdict(list)
    for request, price in requests:
        alike[price, request.model, request.provider, request.mode, request.aside].append(request)
    for (price, model, provider, mode, aside), each in alike.items():
        tokens = Tokens(*map(sum, zip(*map(tokens_of, each))))
        cost = price.rates.cost(tokens) if price.rates else Cost()
        totals.requests += tokens.requests
        totals.cost += units(cost.total)
        totals.caveats |= caveats(model, provider, mode, price.rates, tokens.web_searches, catalog)
        totals.missing_output += (missing := sum(request.missing_output for request in each))
        totals.missing_cost += missing * price.output

        size = tokens.output + (tokens.prompt if aside else 0)
        source = totals.of((ASIDE, aside) if aside else (OUTPUT, model))
        source.loads += tokens.requests
        source.tokens += size
        source.unpriced += 0 if price.rates else size
        source.entering += units(cost.total - cost.web_searches if aside else cost.output + cost.requests)
        if cost.web_searches:
            totals.of(_WEB_SEARCH_FEES).entering += units(cost.web_searches)
