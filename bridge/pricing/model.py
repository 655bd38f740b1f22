"""A model: its prices over time, its limits, and where they came from."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .rates import STANDARD, Rates

DAY = 86_400
ALWAYS = float("-inf")
_EPOCH = date(1970, 1, 1).toordinal()


class Price(NamedTuple):
    """A price list that holds from `since` until a later one takes over."""

    tiers: tuple[Rates, ...]  # by rising `above`, the first from 0
    since: float = ALWAYS
    hours: tuple[int, int] | None = None  # a daily window, in seconds after midnight UTC
    ends_promotion: bool = False

    def holds(self, at: float) -> bool:
        if self.hours is None or at < self.since:
            return at >= self.since
        start, end = self.hours
        return (at - start) % DAY < (end - start) % DAY


class Limits(NamedTuple):
    """In tokens. None is a limit that no source gives."""

    context_window: int | None = None
    max_input: int | None = None
    max_output: int | None = None
    min_cacheable: int | None = None


class Tokenizer(NamedTuple):
    """What a user says of a model's tokenizer. With neither field, the model's name decides."""

    encoding: str | None = None
    chars_per_token: Decimal | None = None


class Model(NamedTuple):
    id: str  # in a spelling that resolves to this model again
    provider: str = ""
    prices: Mapping[str, tuple[Price, ...]] = {}  # by mode, oldest first; empty if the model has no price
    limits: Limits = Limits()
    regions: Mapping[str, Decimal] = {}  # what token rates are multiplied by, where inference is pinned to a region
    tokenizer: Tokenizer = Tokenizer()
    source: str = ""  # of the prices, with its version
    borrowed_from: str = ""  # the maker whose rates stand in for those of a reseller
    url: str | None = None  # the page that the sources cite
    limits_source: str = ""
    retires: date | None = None
    successor: str | None = None
    deprecated: bool = False
    chat: bool = True  # it takes text and answers in text
    other_charges: tuple[str, ...] = ()  # what else the source prices, such as audio
    second_opinion: Mapping[str, Decimal] = {}  # LiteLLM's standard rates, which are never billed

    def rates(self, at: float, prompt: int = 0, mode: str = STANDARD, region: str = "") -> Rates | None:
        """The rates of a request at Unix time `at` whose prompt, cached tokens included, has that size.

        A mode that the model lacks gets standard rates, which `Rates.mode` then shows.
        """
        price = self.price(at, mode)
        if price is None:
            return None
        found = price.tiers[0]
        for tier in price.tiers:
            if prompt > tier.above:
                found = tier
        return _in_region(found, self.regions[region]) if region in self.regions else found

    def price(self, at: float, mode: str = STANDARD) -> Price | None:
        for price in reversed(self.prices.get(mode) or self.prices.get(STANDARD, ())):
            if price.holds(at):
                return price
        return None

    def in_force(self, at: float, mode: str = STANDARD) -> list[Price]:
        """The price list of that day, then those of its daily windows."""
        started = [price for price in self.prices.get(mode) or self.prices.get(STANDARD, ()) if price.since <= at]
        return [price for price in started if price.since == started[-1].since]

    def scheduled(self, at: float, mode: str = STANDARD) -> list[Price]:
        """The price lists that start after `at`."""
        prices = self.prices.get(mode) or self.prices.get(STANDARD, ())
        return [price for price in prices if price.since > at and price.hours is None]

    def is_retired(self, at: float) -> bool:
        return self.retires is not None and start_of(self.retires) <= at


_in_region = lru_cache(maxsize=256)(Rates.times)


def start_of(day: date) -> float:
    """Prices change at midnight UTC."""
    return (day.toordinal() - _EPOCH) * DAY


def day_of(at: float) -> date:
    return date.fromordinal(int(at // DAY) + _EPOCH)
