"""The numbers of a source, checked."""

from __future__ import annotations

from decimal import Decimal

_DEAREST = 10**6


def price(value: object, scale: int = 0) -> str:
    """A price times 10 to the `scale`, without the noise of a binary fraction."""
    if isinstance(value, bool) or not isinstance(value, (int, float, str, Decimal)):
        raise ValueError(f"{value!r} is not a price")
    amount = Decimal(str(value)).scaleb(scale)
    if not (amount.is_finite() and 0 <= amount <= _DEAREST):
        raise ValueError(f"{value!r} is not a price")
    return format(round(amount, 12).normalize(), "f")


def limit(value: object) -> int | None:
    return int(value) if isinstance(value, (int, float)) and 0 < value < 10**10 else None
