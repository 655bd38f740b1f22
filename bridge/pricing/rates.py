"""The arithmetic of one request: tokens times rates, in exact decimals."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

STANDARD = "standard"
MODES = (STANDARD, "batch", "flex", "priority", "fast", "ultrafast")
TOKEN_KINDS = ("input", "cache_read", "cache_write_5m", "cache_write_1h", "output")
ZERO = Decimal(0)


class Tokens(NamedTuple):
    """What was billed. Each prompt token is in exactly one of the first four fields."""

    input: int = 0  # neither read from the cache nor written to it
    cache_read: int = 0
    cache_write_5m: int = 0
    cache_write_1h: int = 0
    output: int = 0  # with reasoning
    web_searches: int = 0
    requests: int = 1

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write_5m + self.cache_write_1h


class Cost(NamedTuple):
    """Dollars, for each field of `Tokens`."""

    input: Decimal = ZERO
    cache_read: Decimal = ZERO
    cache_write_5m: Decimal = ZERO
    cache_write_1h: Decimal = ZERO
    output: Decimal = ZERO
    web_searches: Decimal = ZERO
    requests: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return sum(self, ZERO)


class Rates(NamedTuple):
    """Dollars per million tokens, and per thousand searches or requests, at one date, tier and mode."""

    input: Decimal
    cache_read: Decimal
    cache_write_5m: Decimal  # replaces the input rate
    cache_write_1h: Decimal
    output: Decimal
    web_searches: Decimal | None = None  # None where no fee is listed: `cost` then leaves searches out
    requests: Decimal = ZERO
    above: int = 0  # in a long-context tier, the prompt size that a request must exceed
    mode: str = STANDARD  # the mode that these rates are for, which may not be the one asked for
    backdated: bool = False  # the source lists this mode only from a later date

    def cost(self, tokens: Tokens) -> Cost:
        """The cost of one request, or of the sum of any requests that have these rates."""
        return Cost(
            (self.input * tokens.input).scaleb(-6),
            (self.cache_read * tokens.cache_read).scaleb(-6),
            (self.cache_write_5m * tokens.cache_write_5m).scaleb(-6),
            (self.cache_write_1h * tokens.cache_write_1h).scaleb(-6),
            (self.output * tokens.output).scaleb(-6),
            ((self.web_searches or ZERO) * tokens.web_searches).scaleb(-3),
            (self.requests * tokens.requests).scaleb(-3),
        )

    def times(self, factor: Decimal) -> Rates:
        """Token rates multiplied, as by a mode or a region. Fees stay."""
        return self._replace(**{kind: getattr(self, kind) * factor for kind in TOKEN_KINDS})


def listed(prices: Mapping[str, str | Decimal], above: int = 0, mode: str = STANDARD, backdated: bool = False) -> Rates:
    """Rates from a price list, in which a cache rate that is left out is the input rate."""
    given = {kind: Decimal(price) for kind, price in prices.items()}
    plain = given["input"]
    return Rates(
        input=plain,
        cache_read=given.get("cache_read", plain),
        cache_write_5m=given.get("cache_write_5m", plain),
        cache_write_1h=given.get("cache_write_1h", plain),
        output=given.get("output", ZERO),
        web_searches=given.get("web_searches"),
        requests=given.get("requests", ZERO),
        above=above,
        mode=mode,
        backdated=backdated,
    )
