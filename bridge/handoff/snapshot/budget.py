"""Fits steps into a number of characters. Old output shrinks first, and the user's words last."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...system import wording
from . import steps as forms
from .excerpts import shorten
from .steps import Kind, Step

_WHOLE, _DROPPED = 1 << 60, -1
_FRAME, _MARK = 28, 48  # characters that a step's tags add, and that the mark of a cut does
_SHORTEST_HEAD = 200
_RECENT_SHARE, _RECENT_STEPS = 0.2, 40  # the latest work: at most this share of the room, and so many steps

# Each goes through the steps of a kind from the oldest, until all fits.
Stage = tuple[Kind, int]
_TRIMS: tuple[Stage, ...] = (("ran", 8_000), ("ran", 2_000), ("ran", 400), ("changed", 4_000), ("noted", 4_000))
_CUTS: tuple[Stage, ...] = (
    ("ran", 150),  # room for a line with an error
    ("changed", 600),
    ("said", 2_000),
    ("ran", 0),
    ("changed", 0),
    ("ran", _DROPPED),
    ("noted", 600),
    ("said", 600),
    ("changed", _DROPPED),
    ("noted", _DROPPED),
    ("said", _DROPPED),
)
_LAST_RESORTS: tuple[Stage, ...] = (("user", 8_000), ("user", 2_000), ("user", _DROPPED))


Losses = dict[str, int]  # by "shortened KIND" and "dropped KIND"


class Fitted(NamedTuple):
    steps: list[Step]
    losses: Losses


def describe(losses: Losses) -> list[str]:
    nouns = {
        "given": ("file of instructions", "files of instructions"),
        "user": ("prompt",),
        "said": ("reply", "replies"),
        "noted": ("note",),
        "changed": ("edit",),
    }
    phrases = []
    for fate, phrase, call in ("dropped", "{} over the budget", "tool call"), ("shortened", "parts of {}", "output"):
        counts = [
            wording.count(number, *nouns.get(kind, (call,)))
            for kind in (*nouns, "ran")
            if (number := losses.get(f"{fate} {kind}"))
        ]
        phrases += [phrase.format(", ".join(counts))] if counts else []
    return phrases


def together(one: Losses, other: Losses) -> Losses:
    return {name: one.get(name, 0) + other.get(name, 0) for name in {**one, **other}}


def size(steps: Iterable[Step]) -> int:
    return sum(_size(step, _WHOLE) for step in steps)


def fit(steps: Sequence[Step], room: int, lines: Sequence[int]) -> Fitted:
    """`lines` says where each step begins in the whole record, to which the mark of a cut points."""
    allowance = _Allowance(steps, room)
    pinned, recent = _pinned(steps), allowance.recent()
    allowance.lower((n for n, step in enumerate(steps) if step.head == forms.TODOS and n not in pinned), _DROPPED)
    old: dict[Kind, list[int]] = {}
    latest: dict[Kind, list[int]] = {}
    for number, step in enumerate(steps):
        if number not in pinned:
            (old if number < recent else latest).setdefault(step.kind, []).append(number)
    for numbers, stages in (old, _TRIMS + _CUTS), (latest, _TRIMS), (old, _LAST_RESORTS), (latest, _CUTS):
        for kind, longest in stages:
            allowance.lower(numbers.get(kind, ()), longest)
    longest = room
    while allowance.excess > 0 and longest:
        longest = longest * 4 // 5
        allowance.lower([*latest.get("user", ()), *sorted(pinned)], longest)
    allowance.give_back()
    return Fitted(*_applied(steps, allowance.longest, lines))


def _pinned(steps: Sequence[Step]) -> set[int]:
    """What the next agent cannot do without."""
    first_prompt = next((number for number, step in enumerate(steps) if step.kind == "user"), None)
    notes = [forms.last(steps, "noted", head) for head in (forms.SUMMARY, forms.PLAN, forms.TODOS)]
    return {n for n in (first_prompt, forms.last(steps, "user"), forms.last(steps, "said"), *notes) if n is not None}


class _Allowance:
    """How long each step may be, and by how much they then exceed the room together."""

    def __init__(self, steps: Sequence[Step], room: int) -> None:
        self._steps, self._room = steps, room
        self.longest = [_WHOLE] * len(steps)
        self._sizes = list(map(_size, steps, self.longest))
        self.excess = sum(self._sizes) - room

    def recent(self) -> int:
        """Where the latest work begins, which is kept in some detail whatever came before it."""
        start, left = len(self._sizes), self._room * _RECENT_SHARE
        while start > max(0, len(self._sizes) - _RECENT_STEPS) and (left := left - self._sizes[start - 1]) >= 0:
            start -= 1
        return start

    def lower(self, numbers: Iterable[int], longest: int) -> None:
        for number in numbers:
            if self.excess <= 0:
                return
            if (size := _size(self._steps[number], longest)) < self._sizes[number]:
                self.excess -= self._sizes[number] - size
                self._sizes[number], self.longest[number] = size, longest

    def give_back(self) -> None:
        """The last cut may have freed far more than was needed. The latest steps get that room, whole ones first."""
        cut = [number for number, longest in enumerate(self.longest) if longest not in (_WHOLE, _DROPPED)][::-1]
        for whole_only in True, False:
            for number in cut:
                if self.excess > -_MARK:
                    return
                step, spare = (
                    self._steps[number],
                    -self.excess // (1 + (len(self._steps[number].head) > _SHORTEST_HEAD)),
                )
                longest = _WHOLE if whole_only else min(_WHOLE, self.longest[number] + spare)
                if (more := _size(step, longest) - self._sizes[number]) <= -self.excess:
                    self.excess += more
                    self._sizes[number], self.longest[number] = self._sizes[number] + more, longest


def _size(step: Step, longest: int) -> int:
    if longest == _DROPPED or step.kind == "given":
        return 0
    head, body = len(step.head), len(step.body)
    # The user's steps carry the cost of a turn, and of the mark for what is dropped after them.
    frame = 5 * _FRAME if step.kind == "user" else _FRAME
    if head > longest and head > _SHORTEST_HEAD:
        head = max(longest, _SHORTEST_HEAD) + _MARK
    return frame + head + (body if body <= longest else longest + _MARK)


def _applied(steps: Sequence[Step], allowed: Sequence[int], lines: Sequence[int]) -> tuple[list[Step], Losses]:
    kept: list[Step] = []
    losses: Counter[str] = Counter()
    gap: list[int] = []
    for step, longest, line in zip(steps, allowed, lines):
        if longest == _DROPPED:
            losses[f"dropped {step.kind}"] += 1
            gap.append(line)
            continue
        if gap and (step.kind == "user" or not kept):  # one mark a turn is enough
            kept.append(_gap(gap))
            gap = []
        if len(step.body) > longest or len(step.head) > max(longest, _SHORTEST_HEAD):
            losses[f"shortened {step.kind}"] += 1
            mark = f"[... left out: see line {line} of the whole ...]"
            head = shorten(step.head, max(longest, _SHORTEST_HEAD), mark)
            step = Step(step.kind, head, shorten(step.body, longest, mark, errors=step.kind in ("ran", "noted")))
        kept.append(step)
    return [*kept, _gap(gap)] if gap else kept, dict(losses)


def _gap(lines: Sequence[int]) -> Step:
    return Step("noted", f"{wording.count(len(lines), 'step')} left out, from line {lines[0]} of the whole")
