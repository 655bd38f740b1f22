"""How dollars are shown to a person. JSON and CSV carry the exact decimal instead."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Context, Decimal

UNKNOWN = "no price"
_SMALLEST = Decimal("0.000001")
_ROUNDING = Context(prec=60, rounding=ROUND_HALF_UP)


def dollars(amount: Decimal | None) -> str:
    """An amount: "$1,234.57", "$0.42", and two significant digits under ten cents, so that only zero shows as zero."""
    if amount is None:
        return UNKNOWN
    if amount < 0:
        return "-" + dollars(-amount)
    if 0 < amount < _SMALLEST:
        return f"<${_SMALLEST}"
    places = 2 if amount == 0 else min(6, max(2, 1 - amount.adjusted()))
    return rate(_rounded(amount, places))


def cents(amount: Decimal | None) -> str:
    """An amount in a column of totals, where the decimal points line up."""
    if amount is None:
        return UNKNOWN
    if amount < 0:
        return "-" + cents(-amount)
    rounded = _rounded(amount, 2)
    return "<$0.01" if amount and not rounded else f"${rounded:,f}"


def rate(amount: Decimal | None) -> str:
    """A listed rate with all of its digits: "$3.00", "$0.075"."""
    if amount is None:
        return UNKNOWN
    whole, _, fraction = f"{amount:,f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


def _rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(10) ** -places, context=_ROUNDING)
