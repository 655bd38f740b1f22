"""Where lines stand in columns with no grid around them. A table grows up and down from its most regular line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .geometry import Box
from .phrases import Line, Phrase, box_of, typical
from .rows import INTERLEAVED
from .rules import Rule, Rules, merged

ALIGNED = 0.25  # how far apart the sides or the centres of two cells of a column may be
GAP = 2.4  # the most space between two rows
SECTION_GAP = 3.6  # the same in a table of figures, whose columns are harder to mistake
RULED_GAP = 6.0  # the same where a rule runs between them
HEADER_GAP = 1.3
WRAP_GAP = 0.5  # the most space above a cell's next line
MOST_ODD_LINES = 3  # headings and spanning lines between two rows
WIDE_RULE = 0.8  # the share of a table's width


def aligned_runs(lines: list[Line], level: Rules, walls: Sequence[Phrase | Box]) -> Iterator[list[Line]]:
    """`walls` are what a table cannot reach across: running text, and the tables already found."""
    free = [True] * len(lines)
    several = [number for number, line in enumerate(lines) if len(line.phrases) > 1]
    seeds = [(_alike(lines[one], lines[other]), one) for one, other in zip(several[1:], several)]
    seeds += [(_alike(lines[one], lines[other]), one) for one, other in zip(several[2:], several)]
    for alike, seed in sorted(seeds, key=lambda each: (-each[0], -lines[each[1]].values)):
        if alike < 2 or not free[seed]:
            continue
        start = next((number + 1 for number in range(seed, -1, -1) if not free[number]), 0)
        end = next((number for number in range(seed, len(lines)) if not free[number]), len(lines))
        run = Run([lines[seed]], level, walls)
        below = run.grow_down(lines[seed + 1 : end])
        above = run.grow_up(lines[start:seed][::-1])
        if above + below:
            free[seed - above : seed + below + 1] = [False] * len(run.lines)
            yield run.lines


def _alike(one: Line, other: Line) -> int:
    """How many phrases of a line stand squarely under or over one of the other."""
    near = ALIGNED * one.height
    count = 0
    for phrase in one.phrases:
        over = [each for each in other.phrases if each.left < phrase.right and each.right > phrase.left]
        if len(over) == 1:
            left, right = over[0].left - phrase.left, over[0].right - phrase.right
            count += phrase.figure or min(abs(left), abs(right), abs(left + right) / 2) < near
    return count


class Run:
    def __init__(self, lines: list[Line], level: Rules, walls: Sequence[Phrase | Box]) -> None:
        self.lines, self.level, self.walls = list(lines), level, walls
        self.height = typical(line.height for line in lines)
        self.columns: list[tuple[float, float]] = []
        self.gaps: list[float] = []
        for line in sorted(lines, key=lambda line: -len(line.phrases)):
            self._widen(line)

    def _under(self, phrase: Phrase) -> int:
        return sum(left < phrase.right and right > phrase.left for left, right in self.columns)

    def _widen(self, line: Line) -> None:
        fitting = [(phrase.left, phrase.right) for phrase in line.phrases if self._under(phrase) < 2]
        self.columns = merged(self.columns + fitting)

    def fits(self, line: Line) -> bool:
        """Whether a line is a row: it has several cells, most of them in a column of their own."""
        if len(line.phrases) < 2:
            return False
        under = [self._under(phrase) for phrase in line.phrases]
        single, spanning = under.count(1), sum(count > 1 for count in under)
        if under[0] > 1 and under[-1] == 1 and line.phrases[-1].value:
            spanning -= 1  # the label of a total may reach over several columns
        reached = sum(
            any(left < each.right and right > each.left for each in line.phrases) for left, right in self.columns
        )
        if len(under) > reached + under.count(0) + 1 and not line.values:
            return False  # justified text falls apart into more pieces than there are columns
        return 3 * spanning <= single and single > 0 and (reached > 1 or under.count(0) > 0)

    def _centred_on(self, line: Line, other: Line) -> bool:
        """Whether two lines are one row's cells of different heights, centred on one another."""
        beside = all(one.right < two.left or two.right < one.left for one in line.phrases for two in other.phrases)
        placed = all(self._under(phrase) == 1 for phrase in line.phrases + other.phrases)
        return abs(line.middle - other.middle) < INTERLEAVED * self.height and beside and placed

    def _wide_rules(self, low: float, high: float) -> list[Rule]:
        left, right = self.columns[0][0], self.columns[-1][1]
        rules = self.level.between(low, high)
        return [rule for rule in rules if min(rule.end, right) - max(rule.start, left) > WIDE_RULE * (right - left)]

    def _parted(self, upper: Line, lower: Line) -> bool:
        gap, rules = lower.top - upper.bottom, self._wide_rules(upper.middle, lower.middle)
        if gap > max(
            (RULED_GAP if rules else SECTION_GAP if self._has_figures() else GAP) * self.height,
            1.3 * max(self.gaps, default=0),
        ):
            return True
        if rules and rules[-1].at - rules[0].at > self.height:
            return gap > GAP * self.height and not (
                upper.values and lower.values
            )  # one table's foot and the next one's head
        left, right = self.columns[0][0], self.columns[-1][1]
        return any(
            upper.middle < (wall.top + wall.bottom) / 2 < lower.middle and wall.left < right and wall.right > left
            for wall in self.walls
        )

    def _has_figures(self) -> bool:
        return sum(line.values > 1 for line in self.lines[:12]) > 1

    def _odd(self, line: Line) -> bool:
        return any(self._under(phrase) > 1 for phrase in line.phrases)

    def _ends(self, line: Line, waiting: list[Line]) -> bool:
        """Whether a line that is no row shows that the table is over."""
        sentence = self._odd(line) and line.left < self.columns[0][1] and len(line.phrases[0].words) > 12
        large = line.height > 1.25 * self.height and not line.phrases[0].turned
        return sentence or large or sum(map(self._odd, waiting)) >= MOST_ODD_LINES

    def _apart(self, upper: Line, lower: Line) -> bool:
        usual = typical(self.gaps) if self.gaps else self.height
        return lower.top - upper.bottom > 1.5 * max(usual, 0) + 0.6 * self.height

    def _is_header(self, line: Line) -> bool:
        """Whether a line has words where the rows have figures."""
        figures = [phrase for row in self.lines[-3:] + self.lines[:3] for phrase in row.phrases[1:] if phrase.value]
        over = [each for each in line.phrases if any(each.left < it.right and each.right > it.left for it in figures)]
        return bool(over) and len(figures) > min(1, len(self.lines) - 1) and not line.values and len(line.phrases) > 1

    def grow_down(self, lines: list[Line]) -> int:
        before = len(self.lines)
        waiting: list[Line] = []
        for line in lines:
            last = (waiting or self.lines)[-1]
            if line.caption or self._parted(last, line):
                break
            slight = not line.values and 2 * len(line.phrases) <= len(self.columns) and any(map(self._odd, waiting))
            if not slight and (self.fits(line) or self._centred_on(line, last)):
                apart = any(self._apart(one, other) for one, other in zip([self.lines[-1], *waiting], [*waiting, line]))
                header = self._is_header(line) and 2 * len(line.phrases) > len(self.columns)
                titled = (
                    any(each.phrases[0].bold or self._odd(each) for each in waiting)
                    and sum(row.values > 0 for row in self.lines) > len(self.lines) / 2
                )
                if (header and (apart or (titled and len(line.phrases) > 2))) or (
                    apart and len(line.phrases) > 1 and self._strays(line)
                ):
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
            if not self._wraps(line, waiting[-1]):
                break
            self.lines.append(line)
        return len(self.lines) - before

    def _strays(self, line: Line) -> bool:
        """Whether a line does not keep to the alignment of the rows, as a page's footer does not."""
        rows = self.lines[:6] + self.lines[-6:]
        kept = sum(any(_alike(Line([phrase]), row) for row in rows) for phrase in line.phrases)
        return kept < max(2, len(line.phrases) / 2)

    def _wraps(self, line: Line, lowest: Line) -> bool:
        """Whether a line under the last row is the rest of its cells."""
        last = self.lines[-1]
        if self._odd(line) or self._wide_rules(last.middle, line.middle) or line.height < 0.9 * self.height:
            return False
        if self._wide_rules(line.middle, min(lowest.bottom, line.bottom + 6 * self.height) + self.height):
            return line.top - last.bottom < 1.5 * self.height
        close = line.top - last.bottom < WRAP_GAP * self.height or (
            line.left > self.columns[0][1] and line.top - last.bottom < min(self.gaps, default=0) + 1
        )
        tight = bool(self.gaps) and line.top - last.bottom < typical(self.gaps) - 0.15 * self.height
        return close and (line.left > self.columns[0][1] or line.phrases[0].lower or tight)

    def grow_up(self, lines: list[Line]) -> int:
        before = len(self.lines)
        waiting: list[Line] = []
        headed = False
        for line in lines:
            last = waiting[-1] if waiting else self.lines[0]
            if line.caption or self._parted(line, last) or (headed and self._above_header(line, last)):
                break
            if (
                self.fits(line)
                or self._centred_on(line, last)
                or (self._is_header(line) and not headed and self._heads(line))
            ):
                if (
                    self._apart(line, last)
                    and self._strays(line)
                    and not self._is_header(line)
                    and not self._wide_rules(line.middle, last.middle)
                ):
                    break
                headed = headed or (self._is_header(line) and self._looks_like_top(line, last))
                self.gaps.append(last.top - line.bottom)
                self.lines[:0] = [line, *waiting[::-1]]
                waiting = []
                if not headed:
                    self._widen(line)
            elif self._ends(line, waiting):
                break
            else:
                waiting.append(line)
        self.lines[:0] = self._header_among(waiting)[::-1]
        return len(self.lines) - before

    def _heads(self, line: Line) -> bool:
        return all(len(phrase.words) <= 8 for phrase in line.phrases) and self._under(line.phrases[0]) < 2

    def _looks_like_top(self, line: Line, below: Line) -> bool:
        bold = all(phrase.bold for phrase in line.phrases)
        return (
            bold
            or bool(
                self._wide_rules(line.middle, below.middle)
                and len(self._wide_rules(line.middle, self.lines[-1].middle)) < 3
            )
            or sum(row.values > 0 for row in self.lines) > 0.8 * len(self.lines) > 2
        )

    def _above_header(self, line: Line, below: Line) -> bool:
        stub = self.columns[0]
        if (
            max(line.left, below.left) < stub[1]
            and self.level.part(line.middle, below.middle, sum(stub) / 2)
            and self._wide_rules(line.middle, below.middle)
        ):
            return True
        if self._wide_rules(line.middle, below.middle):
            return (
                not self._wide_rules(line.top - 3 * self.height, line.middle)
                or below.top - line.bottom > HEADER_GAP * self.height
                or (line.values > 0)
            )
        return below.top - line.bottom > HEADER_GAP * self.height

    def _header_among(self, lines: list[Line]) -> list[Line]:
        """Of the lines over the first row, from the bottom up, those that head columns."""
        found: list[Line] = []
        for line in lines:
            below = found[-1] if found else self.lines[0]
            roofed = bool(self._wide_rules(line.top - 2.5 * self.height, line.middle))
            if below.top - line.bottom > HEADER_GAP * self.height:
                break
            if (
                self._wide_rules(line.middle, below.middle)
                and not (roofed and line.left > self.columns[0][1])
                and len(line.phrases) < 2
            ):
                break
            over_stub = line.left < self.columns[0][1]
            if over_stub and (
                self._under(line.phrases[0]) > 1 or not (roofed or len(line.phrases) > 1 or below.phrases[0].lower)
            ):
                break
            box = box_of(self.lines)
            if (
                len(line.phrases) == 1
                and not roofed
                and not _alike(line, below)
                and abs(line.phrases[0].centre - (box.left + box.right) / 2) < self.height
            ):
                break  # a title is centred over the whole table
            found.append(line)
        return found
