"""What one request costs, and where in its prompt."""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from ...pricing.rates import Rates
from ...transcripts.conversation import Request
from ..sources.kinds import ASIDE, OUTPUT, TOOL
from ..totals import Tally, units
from .context import Steps

_WEB_SEARCH_FEES = (TOOL, "web search fees")


class Price(Struct, frozen=True):
    """`Rates` in units, for one token, search or request."""

    cache_read: int = 0
    cache_write_1h: int = 0
    cache_write_5m: int = 0
    input: int = 0
    output: int = 0
    search: int = 0
    request: int = 0
    mode: str = ""


UNPRICED = Price()


@lru_cache(maxsize=1024)
def price_of(rates: Rates | None) -> Price:
    if rates is None:
        return UNPRICED
    tokens = rates.cache_read, rates.cache_write_1h, rates.cache_write_5m, rates.input, rates.output
    fees = rates.web_searches, rates.requests
    read, hour, minutes, uncached, output = (units(rate) // 10**6 for rate in tokens)
    search, request = (units(fee) // 1000 if fee else 0 for fee in fees)
    return Price(read, hour, minutes, uncached, output, search, request, rates.mode)


def add(request: Request, price: Price, tally: Tally) -> Steps:
    """Put a request on the bill, and return the rate along its prompt.

    All of it is booked here but a prompt that is the conversation's context, which is for its entries to share.
    """
    rate, position, hour = price.cache_read, request.cache_read, request.cache_write_1h
    steps, prompt = [(0, rate)], position * rate
    # Longer-lived cache writes must come before shorter-lived ones.
    bands = (
        (hour, price.cache_write_1h),
        (request.cache_write - hour, price.cache_write_5m),
        (request.input, price.input),
    )
    for tokens, next_rate in bands:
        if tokens:
            steps.append((position, next_rate - rate))
            prompt += tokens * next_rate
            position += tokens
            rate = next_rate

    source, tokens, cost = (OUTPUT, request.model), request.output, request.output * price.output + price.request
    tally.requests += 1
    tally.bill += prompt + cost
    if request.aside:
        source, tokens, cost = (ASIDE, request.aside), position + tokens, prompt + cost
    booked = tally.cost(source)
    booked.loads += 1
    booked.tokens += tokens
    booked.entering += cost
    if price is UNPRICED:
        tally.unpriced.add(request.model)
        booked.unpriced += tokens
    elif request.mode or request.searches:
        _add_extras(request, price, tally)
    return steps


def _add_extras(request: Request, price: Price, tally: Tally) -> None:
    if request.mode not in ("", price.mode):
        tally.unlisted.add(f"{request.mode} mode of {request.model}")
    if fees := request.searches * price.search:
        tally.bill += fees
        tally.cost(_WEB_SEARCH_FEES).entering += fees
    elif request.searches:
        tally.unlisted.add(f"web searches by {request.model}")
