"""Where lines stand in columns with no grid around them. A table grows up and down from its most regular line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..geometry import Box
from ..phrases import Line, Phrase, box_of, typical
from ..rules import Rule, Rules, merged
from ..structure.rows import INTERLEAVED, LOOSER

ALIGNED = 0.25  # how far apart the sides or the centres of two cells of a column may be
GAP = 2.4  # the most space between two rows
SECTION_GAP = 3.6  # the same in a table of figures, whose columns are harder to mistake
RULED_GAP = 6.0  # the same where a rule runs between them
HEADER_GAP = 1.3  # the most space between two lines of a header
WRAP_GAP = 0.5  # the most space above a cell's next line
ROOF = 3.0  # how far above a line of the header the table's top rule may be
LARGER = 1.25  # text this many times as high as the rows is a heading of the page
MOST_SPANNING_LINES = 3  # between two rows
SENTENCE = 12  # words; a label has no more
WIDE_RULE = 0.8  # the share of a table's width
SMALLER = 0.9  # text of less than this share of the height of the rows is a note
WIDER = 1.3  # a gap may always be this many times the widest so far
APART = 1.5  # a gap this many times the usual one sets lines apart,
SLACK = 0.6  # with this much added
SAMPLE = 6  # the rows at each end that stand for all
NEARLY_ALL = 0.8

_MEASURE = re.compile(r"\W?\d+[.,]\d+ [^\W\d]")  # such as 11.6 years


def aligned_runs(lines: list[Line], level: Rules, walls: Sequence[Phrase | Box]) -> Iterator[list[Line]]:
    """`walls` are what a table cannot reach across: running text, and the tables already found."""
    free = [True] * len(lines)
    several = [number for number, line in enumerate(lines) if len(line.phrases) > 1 and not line.caption]
    pairs = [*zip(several[1:], several), *zip(several[2:], several)]
    seeds = [(_alike(lines[lower].phrases, lines[upper].phrases), lower) for lower, upper in pairs]
    for alike, seed in sorted(seeds, key=lambda each: (-each[0], -lines[each[1]].values)):
        if alike < 2 or not free[seed]:
            continue
        start = next((number + 1 for number in range(seed, -1, -1) if not free[number]), 0)
        end = next((number for number in range(seed, len(lines)) if not free[number]), len(lines))
        run = _Run(lines[seed], level, walls)
        run.grow_down(lines[seed + 1 : end])
        run.grow_up(lines[start:seed][::-1])
        if len(run.lines) > 1:
            first = seed - run.lines.index(lines[seed])
            free[first : first + len(run.lines)] = [False] * len(run.lines)
            yield run.lines


def _alike(phrases: Sequence[Phrase], others: Sequence[Phrase]) -> int:
    """How many of the phrases stand squarely under or over one of the others."""
    count = 0
    for phrase in phrases:
        over = [each for each in others if each.left < phrase.right and each.right > phrase.left]
        count += len(over) == 1 and (phrase.figure or phrase.flush_with(over[0], ALIGNED * phrase.height))
    return count


def _numbers_columns(line: Line) -> bool:
    """Whether a line counts from one, as statistical tables do under their headings."""
    return len(line.phrases) > 2 and all(
        phrase.text.strip("()[].=") == str(number) for number, phrase in enumerate(line.phrases, 1)
    )


class _Run:
    """Lines that are no rows wait until a row comes after them, or until the table ends."""

    def __init__(self, seed: Line, level: Rules, walls: Sequence[Phrase | Box]) -> None:
        self.lines, self.level, self.walls = [seed], level, walls
        self.height = seed.height
        self.columns = merged((phrase.left, phrase.right) for phrase in seed.phrases)
        self.gaps: list[float] = []

    def grow_down(self, lines: list[Line]) -> None:
        waiting: list[Line] = []
        for line in lines:
            last = (waiting or self.lines)[-1]
            if line.caption or self._parted(last, line):
                break
            if (self._fits(line) or self._centred_on(line, last)) and not self._is_note(line, waiting):
                if self._starts_another(line, waiting):
                    break
                self.gaps.append(line.top - last.bottom)
                self.lines += [*waiting, line]
                waiting = []
                self._widen(line)
            elif self._ends(line, waiting):
                break
            else:
                waiting.append(line)
        for line in waiting:
            if not self._ends_last_row(line, waiting[-1]):
                break
            self.lines.append(line)

    def grow_up(self, lines: list[Line]) -> None:
        waiting: list[Line] = []
        headed = False
        strays: list[Line] = []  # such as the account's name, between a statement's header and its rows
        for line in lines:
            last = waiting[-1] if waiting else self.lines[0]
            if line.caption or self._parted(line, last) or (headed and self._is_above_header(line, last)):
                break
            header = not headed and self._is_header(line)
            short = all(len(phrase.words) < SENTENCE for phrase in line.phrases) and self._under(line.phrases[0]) < 2
            is_row = self._fits(line) or self._centred_on(line, last) or (header and short)
            if (
                is_row
                and not header
                and not strays
                and self._apart(line, last)
                and self._strays(line)
                and not self._rules(line.middle, last.middle)
            ):
                strays.append(line)
                waiting.append(line)
            elif is_row:
                clear_header = header and len(line.phrases) > 2
                if (strays and not clear_header) or (
                    not header and self._interrupted([line, *waiting[::-1], self.lines[0]])
                ):
                    break
                headed = headed or (header and self._is_top(line, last))
                self.gaps.append(last.top - line.bottom)
                self.lines[:0] = [line, *waiting[::-1]]
                waiting, strays = [], []
                if not headed:
                    self._widen(line)
            elif self._ends(line, waiting):
                break
            else:
                waiting.append(line)
        for line in takewhile(lambda line: line not in strays and self._heads_columns(line), waiting):
            self.lines.insert(0, line)

    def _under(self, phrase: Phrase) -> int:
        """How many columns a phrase reaches into."""
        return sum(left < phrase.right and right > phrase.left for left, right in self.columns)

    def _spans(self, line: Line) -> bool:
        return any(self._under(phrase) > 1 for phrase in line.phrases)

    def _named(self, line: Line) -> bool:
        return line.left < self.columns[0][1]

    def _widen(self, line: Line) -> None:
        fitting = [(phrase.left, phrase.right) for phrase in line.phrases if self._under(phrase) < 2]
        self.columns = merged(self.columns + fitting)

    def _rules(self, low: float, high: float) -> list[Rule]:
        """Those that are about as wide as the table."""
        left, right = self.columns[0][0], self.columns[-1][1]
        rules = self.level.between(low, high)
        return [rule for rule in rules if min(rule.end, right) - max(rule.start, left) > WIDE_RULE * (right - left)]

    def _fits(self, line: Line) -> bool:
        """Whether a line is a row: it has several cells, most of them in a column of their own."""
        if len(line.phrases) < 2:
            return False
        under = [self._under(phrase) for phrase in line.phrases]
        single, spanning, new = under.count(1), sum(count > 1 for count in under), under.count(0)
        if under[0] > 1 and under[-1] == 1 and line.phrases[-1].value:
            spanning -= 1  # the label of a total may reach over several columns
        reached = sum(any(low < it.right and high > it.left for it in line.phrases) for low, high in self.columns)
        if len(under) > reached + new + 1 and not line.values:
            return False  # justified text falls apart into more pieces than there are columns
        return single >= max(1, 3 * spanning) and reached + new > 1

    def _centred_on(self, line: Line, other: Line) -> bool:
        """Whether two lines are one row's cells of different heights, centred on one another."""
        return (
            abs(line.middle - other.middle) < INTERLEAVED * self.height
            and all(one.right < two.left or two.right < one.left for one in line.phrases for two in other.phrases)
            and all(self._under(phrase) == 1 for phrase in line.phrases + other.phrases)
        )

    def _strays(self, line: Line) -> bool:
        """Whether a line does not keep to the alignment of the rows, as a page's footer does not."""
        rows = self.lines[:SAMPLE] + self.lines[-SAMPLE:]
        kept = sum(any(_alike([phrase], row.phrases) for row in rows) for phrase in line.phrases)
        return kept < max(2, len(line.phrases) / 2)

    def _is_header(self, line: Line) -> bool:
        """Whether a line has words where the rows have figures."""
        if line.values or len(line.phrases) < 2 or all(_MEASURE.match(each.text) for each in line.phrases[1:]):
            return False
        figures = [phrase for row in self.lines[:3] + self.lines[-3:] for phrase in row.phrases[1:] if phrase.value]
        over = any(each.left < figure.right and each.right > figure.left for each in line.phrases for figure in figures)
        return over and len(set(figures)) >= min(2, len(self.lines))

    def _share_with_figures(self) -> float:
        return sum(line.values > 0 for line in self.lines) / len(self.lines)

    def _parted(self, upper: Line, lower: Line) -> bool:
        """Whether too much space, or a wall, lies between two lines."""
        gap, rules = lower.top - upper.bottom, self._rules(upper.middle, lower.middle)
        if len(rules) > 1 and rules[-1].at - rules[0].at > self.height and not (upper.values and lower.values):
            most = GAP  # one table's foot and the next one's head
        elif rules:
            most = RULED_GAP
        else:
            most = SECTION_GAP if sum(line.values > 1 for line in self.lines[: 2 * SAMPLE]) > 1 else GAP
        if gap > max(most * self.height, WIDER * max(self.gaps, default=0)):
            return True
        left, right = self.columns[0][0], self.columns[-1][1]
        low, high = 2 * upper.middle, 2 * lower.middle
        return any(
            low < wall.top + wall.bottom < high and wall.left < right and wall.right > left for wall in self.walls
        )

    def _apart(self, upper: Line, lower: Line) -> bool:
        """Whether there is clearly more space between two lines than between the rows so far."""
        usual = max(typical(self.gaps), 0) if self.gaps else self.height
        return lower.top - upper.bottom > APART * usual + SLACK * self.height

    def _is_sentence(self, line: Line) -> bool:
        return any(
            len(each.words) > SENTENCE and each.left < self.columns[0][1] and self._under(each) > 1
            for each in line.phrases
        )

    def _interrupted(self, lines: list[Line]) -> bool:
        """Whether a sentence comes between two rows, other than as a long label set close among figures."""
        apart = any(map(self._apart, lines[1:], lines[2:]))
        return any(map(self._is_sentence, lines[1:-1])) and (apart or not (lines[0].values and lines[-1].values))

    def _ends(self, line: Line, waiting: list[Line]) -> bool:
        """Whether a line that is no row shows that the table is over."""
        large = line.height > LARGER * self.height and not line.phrases[0].turned
        return large or any(map(self._is_sentence, waiting)) or sum(map(self._spans, waiting)) >= MOST_SPANNING_LINES

    def _is_note(self, line: Line, waiting: list[Line]) -> bool:
        """Whether a line is too slight to show that the table goes on after text that ran across its columns."""
        if 2 * len(line.phrases) > len(self.columns) or not any(map(self._spans, waiting)):
            return False
        return not line.values or bool(self._rules(self.lines[-1].middle, waiting[0].middle))

    def _starts_another(self, line: Line, waiting: list[Line]) -> bool:
        """Whether a line that fits the columns is yet the header of the next table, or something else altogether."""
        lines = [self.lines[-1], *waiting, line]
        header = self._is_header(line) and 2 * len(line.phrases) > len(self.columns)
        if self._interrupted(lines):
            return True
        if any(map(self._apart, lines, lines[1:])):
            return header or (len(line.phrases) > 1 and self._strays(line))
        titled = any(each.phrases[0].bold or self._spans(each) for each in waiting)
        return header and titled and len(line.phrases) > 2 and self._share_with_figures() > 0.5

    def _ends_last_row(self, line: Line, lowest: Line) -> bool:
        """Whether a line under the last row is the rest of its cells."""
        last = self.lines[-1]
        gap = line.top - last.bottom
        if self._spans(line) or self._rules(last.middle, line.middle) or line.height < SMALLER * self.height:
            return False
        if self._rules(line.middle, min(lowest.bottom, line.bottom + RULED_GAP * self.height) + self.height):
            return gap < GAP * self.height
        if not self._named(line):
            return gap < max(WRAP_GAP * self.height, min(self.gaps, default=0) + 1)
        tight = gap < typical(self.gaps or [0]) - LOOSER * self.height
        return gap < WRAP_GAP * self.height and (line.phrases[0].lower or tight)

    def _is_top(self, line: Line, below: Line) -> bool:
        """Whether a line of words over figures is the header, and not only a row without figures."""
        ruled_off = self._rules(line.middle, below.middle) and len(self._rules(line.middle, self.lines[-1].middle)) < 3
        return line.bold or bool(ruled_off) or self._share_with_figures() > NEARLY_ALL

    def _is_roofed(self, line: Line) -> bool:
        """A rule over headings of groups of columns may stop short of the labels."""
        low = line.top - ROOF * self.height
        over = (rule for rule in self.level.between(low, line.middle) if len(line.phrases) > 1)
        return bool(self._rules(low, line.middle)) or any(
            rule.start < line.left and rule.end > line.right for rule in over
        )

    def _is_above_header(self, line: Line, below: Line) -> bool:
        if _numbers_columns(line) or _numbers_columns(below):
            return False
        underlined = self._is_roofed(line) and self.level.between(line.middle, below.middle)
        if below.top - line.bottom > (GAP if underlined else HEADER_GAP) * self.height or (
            2 * line.values >= len(line.phrases) - 1 > 0 and self._named(line)
        ):
            return True
        if len(line.phrases) > len(below.phrases) and all(self._under(each) == 1 for each in line.phrases):
            return False  # the line below names only some columns, as one of years or units does
        rules = self._rules(line.middle, below.middle)
        over_labels = any(rule.start < sum(self.columns[0]) / 2 for rule in rules)
        if len(line.phrases) > 1 and not (over_labels or self._named(line)):
            return False
        return bool(rules) and (not self._is_roofed(line) or (over_labels and self._named(line) and self._named(below)))

    def _heads_columns(self, line: Line) -> bool:
        """Whether a line over the first one is more of the header, and not a title."""
        below, box, roofed = self.lines[0], box_of(self.lines), self._is_roofed(line)
        if below.top - line.bottom > HEADER_GAP * self.height or (
            self._named(line) and self._under(line.phrases[0]) > 1
        ):
            return False
        if len(line.phrases) > 1:
            return True
        if self._rules(line.middle, below.middle):
            return roofed and not self._named(line)
        if self._named(line):
            return (roofed or below.phrases[0].lower) and len(line.phrases[0].words) <= SENTENCE
        centred = abs(line.phrases[0].centre - (box.left + box.right) / 2) < self.height
        return roofed or not centred or _alike(line.phrases, below.phrases) > 0
