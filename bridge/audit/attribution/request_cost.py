"""Adds what requests cost to the totals, and says which rate applied where in a prompt."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec import Struct

from ...pricing.catalog import Catalog
from ...pricing.rates import Cost, Rates, Tokens
from ...pricing.requests import caveats, tokens_of
from ...transcripts.conversation import Request
from ..sources.kinds import ASIDE, OUTPUT, TOOL
from ..totals import Totals, units
from .context import Steps

_COUNTS = ("input", "output", "cache_read", "cache_write", "cache_write_1h", "searches", "missing_output")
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


def add(requests: list[Request], price: Price, catalog: Catalog, totals: Totals) -> None:
    """Each cost gets its source here, except that of a context, which its entries share."""
    for (model, provider, mode, aside), alike in groupby(requests, attrgetter("model", "provider", "mode", "aside")):
        each = list(alike)
        counts: dict[str, Any] = {name: sum(map(attrgetter(name), each)) for name in _COUNTS}
        summed = each[0]._replace(**counts)
        tokens = tokens_of(summed)._replace(requests=len(each))
        cost = price.rates.cost(tokens) if price.rates else Cost()
        totals.requests += tokens.requests
        totals.cost += units(cost.total)
        totals.caveats |= caveats(model, provider, mode, price.rates, tokens.web_searches, catalog)
        totals.missing_output += summed.missing_output
        totals.missing_cost += summed.missing_output * price.output

        size = tokens.output + (tokens.prompt if aside else 0)
        source = totals.of((ASIDE, aside) if aside else (OUTPUT, model))
        source.loads += tokens.requests
        source.tokens += size
        source.unpriced += 0 if price.rates else size
        source.entering += units(cost.total - cost.web_searches if aside else cost.output + cost.requests)
        if cost.web_searches:
            totals.of(_WEB_SEARCH_FEES).entering += units(cost.web_searches)
