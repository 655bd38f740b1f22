"""Finds the tables of a page: those that its tags name, then those in grids, then those that only stand in columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import inf
from typing import cast

from .geometry import Box, Drawing, Table, TaggedTable, W, Word
from .leaders import typed_rules, without_leaders
from .mirror import in_mirror, reads_from_right
from .phrases import Cell, Cells, Line, Phrase, box_of, lie_on_their_side, lines_of, phrase_of, phrases_of
from .regions.aligned import aligned_runs
from .regions.grids import fenced, grids, is_complete, with_outskirts
from .regions.lookalikes import full_rows, is_chart, is_code, is_contents, is_list, is_table
from .regions.prose import page_gutter, running_text
from .regions.stacks import stacks, stands_alone
from .rules import Rules, ruling_of
from .structure.cells import WHOLE, cells_of
from .structure.doubt import doubt
from .structure.tags import tagged_cells

UNDERLINE = 1.0  # points
EVERYWHERE = Box(-inf, -inf, inf, inf)


def find_tables(words: Sequence[W], drawing: Drawing, tagged: Sequence[TaggedTable[W]] = ()) -> list[Table[W]]:
    """From the top of the page down. No word is in two tables."""
    if reads_from_right(words):
        return in_mirror(_tables, words, drawing, tagged)
    return cast("list[Table[W]]", _tables(words, drawing, tagged))


def _tables(words: Sequence[Word], drawing: Drawing, tagged: Sequence[TaggedTable[Word]]) -> list[Table[Word]]:
    page = _Page(words, drawing)
    page.take_tagged(tagged)
    page.take_grids(partial=False)
    page.take_aligned()
    page.take_grids(partial=True)
    return sorted(page.tables, key=lambda table: (table.box.top, table.box.left))


class _Page:
    def __init__(self, words: Sequence[Word], drawing: Drawing) -> None:
        text, self.leaders = without_leaders(words)
        self.ruling = ruling_of([*drawing.rules, *typed_rules(text, self.leaders)], drawing.fills)
        self.shapes = drawing.shapes
        self.drawn = {id(word): number for number, word in enumerate(words)}
        self.free = phrases_of(text, self.ruling.upright)
        self.ruling = self.ruling._replace(level=_without_underlines(self.ruling.level, self.free))
        self.grids = grids(self.ruling)
        self.tables: list[Table[Word]] = []

    def take_tagged(self, tagged: Sequence[TaggedTable[Word]]) -> None:
        """The smallest first, since a table that lays out a page may hold a real one."""
        for table in sorted(tagged, key=lambda table: sum(len(cell) for row in table for cell in row)):
            free = {id(word) for phrase in self.free for word in phrase.words}
            taken = {id(word) for each in self.tables for word in each.words}
            if any(id(word) in taken for row in table for cell in row for word in cell):
                continue
            cells = tagged_cells(
                [[[word for word in cell if id(word) in free] for cell in row] for row in table], self.ruling
            )
            if cells and not (is_list(cells) or doubt(cells)):
                self._take(cells)

    def take_grids(self, *, partial: bool) -> None:
        """A grid of one row, or whose rules leave columns undivided, waits until the white space has had its turn."""
        for box, ruling in self.grids:
            for within in fenced(box, ruling, self.free):
                one_row = partial and len(within) == 1 and within[0].values > 1
                if one_row or (_crossed(within, ruling.level, 0) and (partial or is_complete(within, ruling.upright))):
                    lines = within if one_row else with_outskirts(within, box, ruling, self.free)
                    cells = cells_of(lines, ruling, grid=True) if lines else []
                    if full_rows(cells) > (0 if one_row else 1) and not is_chart(cells, self.shapes):
                        self._take(cells)

    def take_aligned(self) -> None:
        lines = lines_of(self.free)
        if sum(len(line.phrases) > 1 for line in lines) < 2:
            return
        boxes = stacks(self.ruling.level)
        for box in boxes:
            if stands_alone(box, lines, boxes, self.ruling.level):
                self._take_runs(
                    lines_of(each for each in self.free if each.right > box.left and each.left < box.right), box
                )
                lines = lines_of(self.free)
        self._take_runs(lines, EVERYWHERE)

    def _take_runs(self, lines: list[Line], within: Box) -> None:
        prose = running_text(lines, self.ruling.level)
        walls: list[Phrase | Box] = [*prose, *(table.box for table in self.tables)]
        waiting = [[phrase for line in lines for phrase in line.phrases if phrase not in prose]]
        while waiting:
            for run in aligned_runs(lines_of(waiting.pop()), self.ruling.level, walls):
                if run[0].top > within.bottom or run[-1].bottom < within.top:
                    continue
                phrases, gutter = [phrase for line in run for phrase in line.phrases], page_gutter(run)
                if gutter is None:
                    self._take_run(run)
                else:
                    waiting += [[each for each in phrases if (each.left < gutter) == left] for left in (True, False)]

    def _take_run(self, run: list[Line]) -> None:
        if not (is_code(run) or is_contents(run, self._leaders_in(box_of(run)))):
            cells, ruled = cells_of(run, self.ruling, grid=False), _crossed(run, self.ruling.level, WHOLE)
            if cells and is_table(cells, ruled=ruled) and not is_chart(cells, self.shapes):
                self._take(cells)

    def _leaders_in(self, box: Box) -> list[Word]:
        return [
            dots
            for dots in self.leaders
            if box.top < (dots.top + dots.bottom) / 2 < box.bottom
            and box.left < (dots.left + dots.right) / 2 < box.right
        ]

    def _take(self, cells: Cells) -> None:
        words = {id(word): word for row in cells for cell in row for phrase in cell for word in phrase.words}
        box = box_of(list(words.values()))
        leaders = self._leaders_in(box)
        used = set(map(id, leaders))
        self.leaders = [dots for dots in self.leaders if id(dots) not in used]
        rests = ((phrase, [word for word in phrase.words if id(word) not in words]) for phrase in self.free)
        self.free = [
            phrase if len(rest) == len(phrase.words) else phrase_of(rest, phrase.order)
            for phrase, rest in rests
            if rest
        ]
        self.tables.append(
            Table(
                box,
                [[_printed(cell, self.drawn) for cell in row] for row in cells],
                [*words.values(), *leaders],
                doubt(cells),
            )
        )


def _without_underlines(level: Rules, phrases: list[Phrase]) -> Rules:
    """A rule that reaches no further than the phrase over it marks a link or a deletion."""
    marks = {
        rule
        for phrase in (phrases if level.all else ())
        for rule in level.between(phrase.top, phrase.bottom + UNDERLINE)
        if rule.start > phrase.left - UNDERLINE and rule.end < phrase.right + UNDERLINE
    }
    return Rules(rule for rule in level.all if rule not in marks)


def _crossed(lines: list[Line], level: Rules, share: float) -> bool:
    """Whether a rule runs between the first line and the last, over more than this share of their width."""
    box = box_of(lines)
    rules = level.between(lines[0].middle + 1, lines[-1].middle)
    return any(min(rule.end, box.right) - max(rule.start, box.left) > share * (box.right - box.left) for rule in rules)


def _printed(cell: Cell, drawn: dict[int, int]) -> list[list[Word]]:
    """`drawn` has each word's place in the file, which is all that shows which way a heading on its side reads."""
    words = [word for phrase in cell for word in phrase.words]
    if len(words) > 1 and lie_on_their_side(words):
        in_order = sorted(words, key=lambda word: drawn[id(word)])
        return [list(line) for _, line in groupby(in_order, lambda word: round(word.left))]
    if len(cell) < 2:
        return [phrase.words for phrase in cell]
    return [[word for phrase in line.phrases for word in phrase.words] for line in lines_of(cell)]
