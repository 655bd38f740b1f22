"""A cell's value as the sheet shows it, from Excel's number format codes."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial

from .date_formats import date_formatter

Shown = Callable[[float], str]

# 14 and 22 follow the reader's region, so they are given in the one order that cannot be misread.
BUILT_IN = {
    **dict(enumerate(["General", "0", "0.00", "#,##0", "#,##0.00"])),
    **dict(enumerate(["$#,##0;($#,##0)"] * 2 + ["$#,##0.00;($#,##0.00)"] * 2, 5)),
    **dict(enumerate(["0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", "yyyy-mm-dd", "d-mmm-yy", "d-mmm", "mmm-yy"], 9)),
    **dict(enumerate(["h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss", "yyyy-mm-dd h:mm"], 18)),
    **dict.fromkeys([*range(27, 32), 34, 35, 36, *range(50, 59)], "yyyy-mm-dd"),
    32: "h:mm",
    33: "h:mm:ss",
    **dict(enumerate(["#,##0;(#,##0)"] * 2 + ["#,##0.00;(#,##0.00)"] * 2, 37)),
    **dict(enumerate(["#,##0;(#,##0);-", "$#,##0;$(#,##0);$-", "#,##0.00;(#,##0.00);-"], 41)),
    **dict(enumerate(["$#,##0.00;$(#,##0.00);$-", "mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"], 44)),
}

_TOKEN = re.compile(r'(?is)"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d*\.?\d+)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_TIME = re.compile(r"(?i)y+|m+|d+|h+|s+|\[(h+|m+|s+)\]")
_DIGITS = ("0", "#", "?")
_LAST_DAY = 2_957_000  # late in the year 9999, after which there are no dates
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    """The 15 digits that Excel keeps, however narrow the column."""
    return f"{value + 0.0:.15G}"


@lru_cache(maxsize=512)
def formatter(code: str, from_1904: bool = False) -> Shown:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    sections = [tokens for tokens in sections[:3] if "@" not in tokens]
    if not sections or code.lower() in ("", "general"):
        return general
    tests = [_CONDITION.search("".join(tokens)) for tokens in sections]
    shown = partial(_by_section, [_section(tokens, from_1904) for tokens in sections], tests if any(tests) else [])
    return lru_cache(maxsize=2048)(shown)  # dates and prices repeat


def exact_formatter(code: str, from_1904: bool = False) -> Shown:
    """For a program to compute from: a number unrounded and without units, and a date in ISO order."""
    if re.fullmatch("00+", code):  # a code such as 00123
        return formatter(code)
    units = {token.lower()[0] for token in _TOKEN.findall(code.partition(";")[0]) if _TIME.fullmatch(token)}
    if not units:
        return general
    if not units & {"y", "d"} and units != {"m"}:
        return formatter("[hh]:mm:ss")
    day, moment = formatter("yyyy-mm-dd", from_1904), formatter("yyyy-mm-dd hh:mm:ss", from_1904)
    return lambda value: moment(value) if value % 1 else day(value)


def _by_section(sections: list[Shown], tests: list[re.Match[str] | None], value: float) -> str:
    if not math.isfinite(value):
        return general(value)
    if tests:
        met = (index for index, test in enumerate(tests) if not test or _COMPARE[test[1]](value, float(test[2])))
        index = next(met, -1)
        if index < 0:
            return general(value)
        signed = True
    else:
        index = 1 if value < 0 and len(sections) > 1 else 2 if value == 0 and len(sections) > 2 else 0
        signed = index == 0
    text = sections[index](abs(value)).strip()
    if not text:
        return f"[hidden: {general(value)}]" if value else ""
    if value < 0 and signed and re.search("[1-9]", text) and not (tests and text[0] in "-("):
        return f"-{text}"
    return text


def literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    return {"_": " ", "*": "", "[": ""}.get(token[0], token)


def _section(tokens: list[str], from_1904: bool) -> Shown:
    lowered = [token.lower() for token in tokens]
    if "general" in lowered:
        return lambda value: "".join(general(value) if each.lower() == "general" else literal(each) for each in tokens)
    if any(map(_TIME.fullmatch, tokens)):
        show_date = date_formatter(tokens, from_1904, literal)
        return lambda days: general(days) if days > _LAST_DAY else show_date(days)
    if not any(token in _DIGITS for token in tokens):
        return lambda _: "".join(map(literal, tokens))
    shape = "".join(token if len(token) == 1 else token[1] if token[0] == "\\" else "x" for token in tokens)
    if re.search(r"[0#?][^0#?]*/", shape) and re.search(r"/[^0#?]*[\d#?]", shape) and "/" in tokens:
        fraction = re.fullmatch(r"([^0#?]*)([0#?,]+[ x]+)?[0#?]+/([0#?]+|\d+)([^\d#?]*)", shape)
        return partial(_fraction, tokens, fraction) if fraction else general
    if mark := next((at for at, token in enumerate(lowered) if token in ("e+", "e-")), 0):
        usual = not {"%", ","}.intersection(tokens)
        return partial(_scientific, tokens[:mark], tokens[mark], tokens[mark + 1 :]) if usual else general
    return _decimal(tokens)


def _decimal(tokens: list[str]) -> Shown:
    shape = "".join(token if token in (*_DIGITS, ".", ",") else "x" for token in tokens)
    # A comma between digits groups thousands; after the last digit it divides by a thousand.
    grouped = bool(re.search(r"[0#?],+[0#?]", shape.partition(".")[0]))
    shift = 2 * tokens.count("%") - 3 * sum(map(len, re.findall(r"(?<=[0#?.]),+(?![0#?,])", shape)))
    commas = {at for found in re.finditer(r"(?<=[0#?.]),+", shape) for at in range(*found.span())}
    tokens = [token for at, token in enumerate(tokens) if at not in commas]
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], tokens[point + 1 :]
    if not any(token in _DIGITS for token in before):
        before.append("#")
    step = Decimal(1).scaleb(-sum(token in _DIGITS for token in after))
    write_whole, write_part = _whole_writer(before, grouped), _part_writer(after)

    def show(value: float) -> str:
        whole, _, part = f"{Decimal(f'{value:.15g}').scaleb(shift).quantize(step, context=_EXACT):f}".partition(".")
        return write_whole(whole.lstrip("0")) + ("." + write_part(part) if point < len(tokens) else "")

    return show


def _whole_writer(tokens: list[str], grouped: bool) -> Callable[[str], str]:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    least = next((len(places) - count for count, at in enumerate(places) if tokens[at] == "0"), 0)
    head, tail = "".join(map(literal, tokens[: places[0]])), "".join(map(literal, tokens[places[-1] + 1 :]))
    if grouped:
        return lambda digits: (
            head + (f"{int(digits or 0):0{least + max(least - 1, 0) // 3},}" if digits or least else "") + tail
        )
    if len(places) == places[-1] - places[0] + 1:
        return lambda digits: head + digits.zfill(least) + tail

    def spread(digits: str) -> str:
        """Digits among other signs, as in a telephone number, fill their places from the right."""
        left, parts = list(digits.zfill(least)), []
        for token in reversed(tokens[places[0] + 1 :]):
            parts.append((left.pop() if left else "") if token in _DIGITS else literal(token))
        return head + "".join(left) + "".join(reversed(parts))

    return spread


def _part_writer(tokens: list[str]) -> Callable[[str], str]:
    least = len("".join(token for token in tokens if token in _DIGITS).rstrip("#?"))
    form = [None if token in _DIGITS else literal(token) for token in tokens]

    def write(digits: str) -> str:
        left = iter(digits.rstrip("0").ljust(least, "0"))
        return "".join([next(left, "") if text is None else text for text in form])

    return write


def _scientific(mantissa: list[str], mark: str, power: list[str], value: float) -> str:
    whole, _, part = "".join(token for token in mantissa if token in (*_DIGITS, ".")).partition(".")
    step = max(len(whole), 1)
    exponent = int(f"{value:.{len(part) if step == 1 else 14}e}".partition("e")[2]) // step * step
    sign = "-" if exponent < 0 else mark[1].strip("-")
    scaled = float(Decimal(value).scaleb(-exponent))
    return (
        _decimal(mantissa)(scaled)
        + mark[0]
        + sign
        + _decimal(["0" if each in _DIGITS else each for each in power] or ["0"])(abs(exponent))
    )


def _fraction(tokens: list[str], shape: re.Match[str], value: float) -> str:
    from fractions import Fraction

    head, mixed, below, tail = shape.groups()
    whole, rest = divmod(value, 1) if mixed else (0, value)
    if below.isdigit() and int(below):
        top, bottom = int(rest * int(below) + 0.5), int(below)
    else:
        top, bottom = Fraction(rest).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    if mixed and top == bottom:
        whole, top = whole + 1, 0
    number = f"{f'{whole:.0f}' if whole or not top else ''} {f'{top}/{bottom}' if top else ''}".strip()
    return "".join([*map(literal, tokens[: len(head)]), number, *map(literal, tokens[len(tokens) - len(tail) :])])
