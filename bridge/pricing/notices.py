"""What must be said beside a model's price."""

from __future__ import annotations

import time
from decimal import Decimal

from . import money
from .model import ALWAYS, DAY, Model
from .rates import STANDARD, Rates

KINDS = {
    "input": "input",
    "cache_read": "cache read",
    "cache_write_5m": "cache write",
    "cache_write_1h": "1-hour cache write",
    "output": "output",
    "web_searches": "web searches",
    "requests": "requests",
}
_LONG_AGO = 30 * DAY
_TOLERANCE = Decimal("0.01")


def in_and_out(rates: Rates) -> str:
    return f"{money.rate(rates.input)} in and {money.rate(rates.output)} out per million tokens"


def is_forecast(at: float) -> bool:
    return at > time.time()


def forecast(at: float) -> str:
    return " (a forecast: prices can still change)" if is_forecast(at) else ""


def undated(model: Model, at: float, mode: str = STANDARD) -> str | None:
    """The source dates each change of a price, but not a model's first one."""
    price = model.price(at, mode)
    if model.provider and price and price.since == ALWAYS and at < time.time() - _LONG_AGO:
        return "These are the earliest rates listed, and have no start date: the model may not have been on sale then."
    return None


def retirement(model: Model, at: float) -> str | None:
    successor = f" Its successor is {model.successor}." if model.successor else ""
    if model.is_retired(at):
        return f"LiteLLM lists it as retired since {model.retires}.{successor}"
    if model.retires:
        return f"LiteLLM lists its retirement for {model.retires}.{successor}"
    return "It is deprecated." if model.deprecated else None


def borrowing(model: Model) -> str | None:
    if not model.borrowed_from:
        return None
    return f"No rates of {model.provider}'s own are listed, so these are the standard rates of {model.borrowed_from}."


def disputed(model: Model, at: float) -> dict[str, tuple[Decimal, Decimal]]:
    """Our standard rate and LiteLLM's, where they differ by over 1%. LiteLLM has one price, meant for the present."""
    prices = model.in_force(at)
    candidates = [price.tiers[0] for price in prices] if prices == model.in_force(time.time()) else []
    differences = (
        {
            kind: (ours, theirs)
            for kind, theirs in model.second_opinion.items()
            if abs((ours := getattr(rates, kind)) - theirs) > _TOLERANCE * ours
        }
        for rates in candidates
    )
    return min(differences, key=len, default={})


def disagreement(model: Model, at: float) -> str | None:
    listed = [
        f"{money.rate(theirs)} for {KINDS[kind]} (here {money.rate(ours)})"
        for kind, (ours, theirs) in disputed(model, at).items()
    ]
    return f"The sources disagree: LiteLLM has {', '.join(listed)}." if listed else None
