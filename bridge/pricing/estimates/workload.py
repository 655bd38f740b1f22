"""A workload: alike conversations, each of alike turns."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...system.errors import UsageError
from .. import fields
from ..model import DAY
from ..rates import MODES, STANDARD

LIFETIMES = {"5m": 300, "1h": 3600}
MOST_TURNS = 100_000
SIZES = ("system", "user", "output", "reasoning")
REGIONS = ("us", "eu")
_WHOLE_PROMPT = ("conversation", "prompt", "all", "full")


class Workload(NamedTuple):
    """Each of the first four is a count of tokens, or a text until it is counted for a model."""

    system: Any = 0
    user: Any = 0
    output: Any = 0
    reasoning: Any = 0
    turns: int = 1
    conversations: int = 1
    per_day: int | None = None  # conversations
    cache: str | None = None
    cache_scope: str = "conversation"
    gaps: tuple[float, ...] = ()  # seconds between requests: one for each pause, or none if they are not known
    mode: str = STANDARD
    region: str = ""
    web_searches: int = 0  # in a conversation
    cached: int = 0  # of the first prompt, where the conversation is already under way

    def prompt(self, turn: int) -> int:
        size: int = self.system + turn * self.user + (turn - 1) * self.output
        return size

    def chance_of_a_warm_start(self) -> float:
        """That other conversations have kept the system prompt cached, if they arrive at random around the clock."""
        if not (self.cache and self.per_day):
            return 0
        lifetime = LIFETIMES[self.cache]
        kept_warm = lifetime + sum(min(gap, lifetime) for gap in self.gaps)  # seconds, by each conversation
        return -math.expm1(-self.per_day * kept_warm / DAY)

    def texts(self) -> dict[str, str]:
        return {size: text for size, text in zip(SIZES, self) if isinstance(text, str)}


KEYS = Workload._fields[:-1]


def parse(given: Mapping[str, Any], labels: Mapping[str, str]) -> Workload:
    """`labels` names each field as the user gave it: a flag, or a key in a file."""
    if not given.keys() & {"system", "user"}:
        fields.refuse(labels["user"], None, "the tokens of each message")
    found: dict[str, Any] = {size: _size(labels[size], given[size]) for size in SIZES if size in given}
    for key, least, most in (
        ("turns", 1, MOST_TURNS),
        ("conversations", 1, fields.MOST),
        ("per_day", 1, fields.MOST),
        ("web_searches", 0, 10**6),
    ):
        if key in given:
            found[key] = fields.whole(labels[key], given[key], least, most)
    for key, choices in (
        ("cache", (*LIFETIMES, "none")),
        ("cache_scope", ("system", *_WHOLE_PROMPT)),
        ("mode", MODES),
        ("region", REGIONS),
    ):
        if key in given:
            found[key] = fields.choice(labels[key], given[key], choices)
    if found.get("cache") == "none":
        del found["cache"]
    if found.get("cache_scope") in _WHOLE_PROMPT:
        del found["cache_scope"]
    if "gaps" in given:
        found["gaps"] = _gaps(labels["gaps"], given["gaps"], found.get("turns", 1))
    return Workload(**found)


def _size(field: str, value: object) -> int | str:
    if not isinstance(value, dict):
        return fields.whole(field, value)
    given = fields.record(field, value, ("text", "repeat"))
    if not isinstance(text := given.get("text"), str):
        fields.refuse(f"{field}.text", text, "a string")
    return text * fields.whole(f"{field}.repeat", given.get("repeat", 1), 1, max(1, 10**8 // max(1, len(text))))


def _gaps(field: str, value: object, turns: int) -> tuple[float, ...]:
    listed = value if isinstance(value, list) else [value]
    gaps = tuple(fields.seconds(field, gap) for gap in listed)
    if 1 < len(gaps) < turns - 1:
        raise UsageError(f"{field} has {len(gaps):,} pauses, but {turns:,} turns have {turns - 1:,}. Give one, or all.")
    return gaps * (turns - 1) if len(gaps) == 1 else gaps[: turns - 1]
