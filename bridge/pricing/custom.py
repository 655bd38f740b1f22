"""Models that users describe, in a scenario or in their overrides file."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from . import fields, rates
from .model import DAY, Limits, Model, Price, Tokenizer, start_of
from .rates import MODES, STANDARD, TOKEN_KINDS, Rates

_ENCODINGS = ("o200k_base", "o200k_harmony", "cl100k_base")
_MULTIPLIERS = {f"{mode}_multiplier": mode for mode in MODES if mode != STANDARD}
_SEARCH_FEE = "web_search_per_1k"
_RATE_KEYS = (*TOKEN_KINDS, _SEARCH_FEE)
_WITH_RATES = ("long_context", "promo")
KEYS = ("id", "like", "rates", *_WITH_RATES, *_MULTIPLIERS, _SEARCH_FEE, *Limits._fields, "tokenizer", "url")


def describe(field: str, given: dict[str, Any], base: Model, source: str) -> Model:
    """`base`, with what the user gave in place of its own. New rates replace all of its prices, modes included."""
    limits: dict[str, int | None] = {"max_input": None} if "context_window" in given else {}
    limits |= {name: fields.whole(f"{field}.{name}", given[name]) for name in Limits._fields if name in given}
    model = base._replace(prices=_prices(field, given, base), limits=base.limits._replace(**limits))
    if limits:
        model = model._replace(limits_source=" and ".join(filter(None, [source, base.limits_source])))
    if "rates" in given:
        model = model._replace(source=source, borrowed_from="", url=None, other_charges=(), second_opinion={})
    elif model.prices != base.prices:
        model = model._replace(source=f"{base.source} and {source}")
    if "url" in given:
        model = model._replace(url=str(given["url"]))
    if "tokenizer" in given:
        model = model._replace(tokenizer=_tokenizer(f"{field}.tokenizer", given["tokenizer"]))
    return model


def _prices(field: str, given: dict[str, Any], base: Model) -> dict[str, tuple[Price, ...]]:
    if "rates" in given or not base.prices or given.keys() & _WITH_RATES:
        prices = {STANDARD: _standard(field, given)}
    else:
        prices = dict(base.prices)
    for key, mode in _MULTIPLIERS.items():
        if key in given:
            factor = fields.amount(f"{field}.{key}", given[key], most=1000)
            prices[mode] = _changed(prices[STANDARD], factor, mode=mode)
    fee = _search_fee(field, given, base)
    if fee is not None:
        prices = {mode: _changed(lists, Decimal(1), web_searches=fee) for mode, lists in prices.items()}
    return prices


def _search_fee(field: str, given: dict[str, Any], base: Model) -> Decimal | None:
    """It may stand beside the rates or among them. New token rates keep the listed fee."""
    among = fields.record(f"{field}.rates", given.get("rates", {}), _RATE_KEYS)
    if _SEARCH_FEE in among | given:
        return fields.amount(f"{field}.{_SEARCH_FEE}", (among | given)[_SEARCH_FEE])
    return base.prices[STANDARD][-1].tiers[0].web_searches if base.prices and among else None


def _changed(prices: tuple[Price, ...], factor: Decimal, **changes: Any) -> tuple[Price, ...]:
    return tuple(
        price._replace(tiers=tuple(tier.times(factor)._replace(**changes) for tier in price.tiers)) for price in prices
    )


def _standard(field: str, given: dict[str, Any]) -> tuple[Price, ...]:
    usual = _rates(field, given)
    tiers = []
    if "long_context" in given:
        where = f"{field}.long_context"
        tier = fields.record(where, given["long_context"], ("threshold", "inclusive", "rates"))
        threshold = fields.whole(f"{where}.threshold", tier.get("threshold"), least=2)
        inclusive = fields.switch(f"{where}.inclusive", tier.get("inclusive", False))
        tiers.append(_rates(where, tier)._replace(above=threshold - inclusive))
    if "promo" not in given:
        return (Price((usual, *tiers)),)
    promo = fields.record(f"{field}.promo", given["promo"], ("until", "rates"))
    over = start_of(fields.day(f"{field}.promo.until", promo.get("until"))) + DAY
    return Price((_rates(f"{field}.promo", promo), *tiers)), Price((usual, *tiers), since=over, ends_promotion=True)


def _rates(field: str, holder: dict[str, Any]) -> Rates:
    given = {"input": None, "output": None} | fields.record(f"{field}.rates", holder.get("rates"), _RATE_KEYS)
    given.pop(_SEARCH_FEE, None)
    return rates.listed({kind: fields.amount(f"{field}.rates.{kind}", price) for kind, price in given.items()})


def _tokenizer(field: str, value: object) -> Tokenizer:
    given = fields.record(field, value, Tokenizer._fields)
    encoding, ratio = given.get("encoding"), given.get("chars_per_token")
    return Tokenizer(
        None if encoding is None else fields.choice(f"{field}.encoding", encoding, _ENCODINGS),
        None if ratio is None else fields.amount(f"{field}.chars_per_token", ratio, least="0.1", most=100),
    )
