"""Sums of constants, where every language would get the same result."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

from ..syntax import literals
from ..syntax.shapes import Literal

_ARITHMETIC: dict[str, Callable[[int, int], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "/": lambda left, right: left // right if left % right == 0 else math.nan,  # languages differ on the rest
    "**": lambda left, right: left**right if 0 <= right <= 64 else math.nan,
    "<<": lambda left, right: left << right if 0 <= right <= 64 else math.nan,
}


def whole_number(constant: Literal | None) -> int | None:
    value = constant.value if constant else None
    if isinstance(value, str):
        value = literals.number(value)
    return int(value) if value is not None and abs(value) < 1e18 and value == int(value) else None


def calculate(symbol: str, left: Literal | None, right: Literal | None) -> Literal | None:
    if left and right and isinstance(left.value, str) and isinstance(right.value, str):
        return Literal((left.value + right.value)[:1000]) if symbol == "+" else None
    first, second = whole_number(left), whole_number(right)
    if first is None or not second or symbol not in _ARITHMETIC:
        return None
    result = _ARITHMETIC[symbol](first, second)
    return Literal(result) if abs(result) < 1e18 else None
