"""One conversation, request by request: whether it fits the model, and how each of its tokens is billed."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from ..model import Limits
from ..rates import Tokens
from .workload import LIFETIMES, Workload


class Breach(NamedTuple):
    limit: str
    allowed: int
    needed: int
    turn: int


class Stretch(NamedTuple):
    """Consecutive turns in one long-context tier."""

    first_turn: int
    tokens: Tokens


def first_breach(workload: Workload, limits: Limits) -> Breach | None:
    answer = workload.output + workload.reasoning
    if limits.max_output is not None and answer > limits.max_output:
        return Breach("max_output", limits.max_output, answer, 1)
    breaches = [
        Breach(limit, allowed, workload.prompt(turn) + beside, turn)
        for limit, allowed, beside in (
            ("max_input", limits.max_input, 0),
            ("context_window", limits.context_window, answer),
        )
        if allowed is not None and (turn := first_turn_above(workload, allowed - beside))
    ]
    return min(breaches, key=lambda breach: breach.turn, default=None)


def first_turn_above(workload: Workload, size: int) -> int | None:
    """The first turn whose prompt is larger than `size`."""
    growth: int = workload.user + workload.output
    if workload.prompt(workload.turns) <= size:
        return None
    return 1 if workload.prompt(1) > size else (size - workload.prompt(1)) // growth + 2


@lru_cache(maxsize=256)
def stretches(workload: Workload, min_cacheable: int, thresholds: tuple[int, ...]) -> list[Stretch]:
    """The turns, split where the prompt passes a threshold."""
    firsts = sorted({1, *filter(None, (first_turn_above(workload, size) for size in thresholds))})
    uncached, reads, writes = ([0] * len(firsts) for _ in range(3))
    stored, lifetime = workload.cached, LIFETIMES.get(workload.cache or "")
    # This is the mean over many conversations, of which most find all of the system prompt cached, and some none.
    shared = round(workload.system * workload.chance_of_a_warm_start()) if workload.system >= min_cacheable else 0
    for turn, gap in enumerate((0, *(workload.gaps or [0] * (workload.turns - 1))), 1):
        prompt = workload.prompt(turn)
        prefix = workload.system if workload.cache_scope == "system" else prompt
        if not lifetime or prefix < min_cacheable:
            prefix = 0
        read = min(max(shared, stored if lifetime and gap < lifetime else 0), prefix)
        stretch = bisect_right(firsts, turn) - 1
        uncached[stretch] += prompt - prefix
        reads[stretch] += read
        writes[stretch] += prefix - read
        stored = prefix

    found = []
    for first, end, plain, read, written in zip(firsts, [*firsts[1:], workload.turns + 1], uncached, reads, writes):
        for_5m, for_1h = (0, written) if workload.cache == "1h" else (written, 0)
        output = (end - first) * (workload.output + workload.reasoning)
        searches = workload.web_searches if first == 1 else 0
        found.append(Stretch(first, Tokens(plain, read, for_5m, for_1h, output, searches, end - first)))
    return found
