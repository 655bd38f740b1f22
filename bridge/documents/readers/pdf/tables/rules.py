"""The lines that a reader sees on a page: strokes joined end to end, and the edges of shading."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .geometry import Box, Fill

SAME_LINE = 1.2  # strokes whose middles are this close lie on one line
TOUCH = 2.5  # strokes whose ends are this close meet
SHORTEST = 5.0  # what is shorter is a corner, a dot or a tick on an axis
THIN = 3.0
BESIDE = 0.7  # how far from an edge its two colours are sampled
STRIP = 16  # fills are indexed by strips of this height
MOST_FILLS = 4000  # more than this make a picture, not shading
TALLEST_PAGE = 14400
PAPER = (255, 255, 255)


class Rule(NamedTuple):
    at: float  # y for a level rule, x for an upright one
    start: float
    end: float
    drawn: bool = True  # and not only the edge of shading


class Rules:
    """Rules that run in one direction, in order of position."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.all = sorted(rules)
        self._positions = [rule.at for rule in self.all]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.all[bisect_left(self._positions, low) : bisect_right(self._positions, high)]

    def part(self, low: float, high: float, across: float) -> bool:
        """Whether a rule comes between two positions, on the way that runs at `across`."""
        return any(rule.start <= across <= rule.end for rule in self.between(low, high))


class Ruling(NamedTuple):
    level: Rules
    upright: Rules


def ruling_of(strokes: Sequence[Box], fills: Sequence[Fill]) -> Ruling:
    level, upright = [], []
    for (left, top, right, bottom), drawn in (*((stroke, True) for stroke in strokes), *_edges(fills)):
        if right - left >= bottom - top:
            level.append(Rule((top + bottom) / 2, left, right, drawn))
        else:
            upright.append(Rule((left + right) / 2, top, bottom, drawn))
    return Ruling(Rules(_joined(level)), Rules(_joined(upright)))


def _joined(strokes: list[Rule]) -> Iterator[Rule]:
    lines: list[list[Rule]] = []
    for stroke in sorted(strokes):
        if lines and stroke.at - lines[-1][0].at <= SAME_LINE:
            lines[-1].append(stroke)
        else:
            lines.append([stroke])
    for line in lines:
        at, drawn = line[len(line) // 2].at, any(stroke.drawn for stroke in line)
        stretches = merged(((stroke.start, stroke.end) for stroke in line), TOUCH)
        yield from (Rule(at, start, end, drawn) for start, end in stretches if end - start >= SHORTEST)


def merged(stretches: Iterable[tuple[float, float]], gap: float = 0) -> list[tuple[float, float]]:
    """In order, with those that overlap or come within `gap` made one."""
    found: list[tuple[float, float]] = []
    for start, end in sorted(stretches):
        if not found or start > found[-1][1] + gap:
            found.append((start, end))
        elif end > found[-1][1]:
            found[-1] = (found[-1][0], end)
    return found


class _Shading:
    """The colour at each point of a page."""

    def __init__(self, fills: Sequence[Fill]) -> None:
        self._strips: dict[int, list[Fill]] = defaultdict(list)
        for fill in reversed(fills):
            for strip in range(
                int(max(fill.box.top, 0) // STRIP), int(min(fill.box.bottom, TALLEST_PAGE) // STRIP) + 1
            ):
                self._strips[strip].append(fill)

    def at(self, x: float, y: float) -> tuple[int, int, int]:
        for (left, top, right, bottom), colour in self._strips.get(int(y // STRIP), ()):
            if left <= x <= right and top <= y <= bottom:
                return colour
        return PAPER


def _edges(fills: Sequence[Fill]) -> Iterator[tuple[Box, bool]]:
    """Only the edges where the colour changes: Word shades a cell with one rectangle for each line of its text."""
    if len(fills) > MOST_FILLS:
        return
    colour = _Shading(fills).at
    for box, painted in fills:
        left, top, right, bottom = box
        x, y = (left + right) / 2, (top + bottom) / 2
        if min(right - left, bottom - top) < THIN:
            level = right - left > bottom - top
            sides = ((x, top - BESIDE), (x, bottom + BESIDE)) if level else ((left - BESIDE, y), (right + BESIDE, y))
            if any(colour(*side) != painted for side in sides):
                yield box, True
            continue
        edges = [Box(left, at, right, at) for at in (top, bottom) if colour(x, at - BESIDE) != colour(x, at + BESIDE)]
        edges += [Box(at, top, at, bottom) for at in (left, right) if colour(at - BESIDE, y) != colour(at + BESIDE, y)]
        yield from ((edge, False) for edge in edges)
