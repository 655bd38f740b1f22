"""Strings, numbers and nulls as each grammar writes them, and sums of them where every language would agree."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable

from tree_sitter import Node

from .shapes import Literal, text, words

STRINGS = words(
    "string template_string string_literal interpreted_string_literal raw_string_literal verbatim_string_literal "
    "interpolated_string_expression double_quote_scalar single_quote_scalar quoted_key delimited_symbol"
)
_WORDS = words("string_scalar bare_key hash_key_symbol simple_symbol")
_NUMBERS = words(
    "integer float number int_literal float_literal integer_literal real_literal decimal_integer_literal "
    "hex_integer_literal decimal_floating_point_literal integer_scalar float_scalar"
)
_NULLS = words("none null nil null_literal null_scalar undefined")
_INTERPOLATIONS = ("interpolation", "template_substitution")
_QUOTED = re.compile(r"""[\w@$:]*#*("{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
_TYPE_SUFFIX = re.compile(r"(?:[uif](?:8|16|32|64|128|size)|[ulnfdm]{1,2})$")
TYPES = STRINGS | _WORDS | _NUMBERS | _NULLS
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
        value = number(value)
    return int(value) if value is not None and abs(value) < 1e18 and value == int(value) else None


def calculate(symbol: str, left: Literal | None, right: Literal | None) -> Literal | None:
    if left and right and isinstance(left.value, str) and isinstance(right.value, str):
        return Literal((left.value + right.value)[:1000]) if symbol == "+" else None
    first, second = whole_number(left), whole_number(right)
    if first is None or not second or symbol not in _ARITHMETIC:
        return None
    result = _ARITHMETIC[symbol](first, second)
    return Literal(result) if abs(result) < 1e18 else None


def read(node: Node) -> Literal | None:
    """None for a string that is put together at run time."""
    kind, written = node.type, text(node)
    if kind in _NULLS:
        return Literal(None)
    if kind in _WORDS:
        return Literal(written.lstrip(":"))
    if kind in _NUMBERS:
        return None if (value := number(written)) is None else Literal(value)
    if any(child.type in _INTERPOLATIONS for child in node.children):
        return None
    quoted = _QUOTED.fullmatch(written)
    return Literal(quoted[2]) if quoted else None


def number(written: str) -> int | float | None:
    digits = written.strip().lower().replace("_", "")
    if len(digits) > 40:
        return None
    try:
        if digits.startswith(("0x", "0o", "0b")):
            return int(digits.rstrip("ul"), 0)
        digits = _TYPE_SUFFIX.sub("", digits)
        if re.fullmatch(r"0\d+", digits):  # octal in some of the languages, decimal in others
            return None
        return int(digits) if digits.isdecimal() else float(digits)
    except ValueError:
        return None
