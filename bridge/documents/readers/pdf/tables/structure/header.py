"""A table's header: where it ends, which columns each heading covers, and how its lines stack into rows."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import inf

from ..phrases import Cell, Cells, Line, Phrase, box_of
from ..rules import Rules, Ruling
from .columns import Column

MOST_LINES = 16  # where headings are centred on one another, each half line counts
MOST_FULL_LINES = 3  # more lines that each start every cell afresh are rows
INDENT = 3  # how far the label of a row may stand from the left side
OFF_CENTRE = 1.5  # how far a heading may stand from the middle of its columns
FLUSH = 1.5  # points between the sides or centres of two lines of a heading
AS_CENTRED = 0.6  # of two sets of columns whose middles are this close, a heading covers the wider
LABELS = 1 / 8  # the share of a table's width within which its labels start
APART = 1 / 3  # more space than lies between two lines of a heading


def header_length(lines: Sequence[Line], ruled: Sequence[bool]) -> int:
    """How many lines the header has. `ruled` says under which lines a rule crosses the whole table."""
    box = box_of(lines)
    named = [line.left < box.left + max(INDENT * line.height, (box.right - box.left) * LABELS) for line in lines]
    data = [number for number, line in enumerate(lines) if named[number] and _is_data(line)]
    first, second = [*data, len(lines), len(lines)][:2]
    ends = [number + 1 for number in range(min(len(lines) - 1, MOST_LINES)) if ruled[number]]
    if not ends:
        return _unruled_length(lines, named, first)
    end, alone = ends[0], _most_phrases(lines[: ends[0]]) == 1
    if alone and (len(ends) == 1 or ends[1] > first or lines[0].left < box.left + lines[0].height):
        return end  # a title, or the last label of the page before
    if (
        end > second
        or _full_lines(lines[:end], named) > MOST_FULL_LINES
        or (end > first > 0 and lines[0].bold and not lines[first].bold)
    ):
        return _unruled_length(lines, named, first)
    for later in ends[1:]:
        over = _most_phrases(lines[:end])
        amounts = any(phrase.value and "." in phrase.text[1:-1] for line in lines[end:later] for phrase in line.phrases)
        if later <= first and (over == 1 or (data and not amounts and _most_phrases(lines[end:later]) > over + 1)):
            end = later  # what came before it only heads groups of columns
    return _before_label(lines[:end], named)


def _before_label(lines: Sequence[Line], named: list[bool]) -> int:
    """A label alone on its line, with no heading after it, belongs to the rows: it names a group, or their unit."""
    for at in range(1, len(lines)):
        label, above = lines[at].phrases[0], lines[at - 1]
        if _most_phrases(lines[at:]) > 1 or label.top < above.bottom:
            continue
        if named[at]:
            apart = not named[at - 1] or label.text.endswith(":") or label.top - above.bottom > APART * label.height
            if apart and not label.lower:
                return at
        elif (
            len(above.phrases) > 1
            and not any(label.flush_with(each, 2) for each in above.phrases)
            and label.text[0] == "("
        ):
            return at
    return len(lines)


def _full_lines(lines: Sequence[Line], named: list[bool]) -> int:
    most = _most_phrases(lines)
    full = [line for line, is_named in zip(lines, named) if is_named and len(line.phrases) == most and not line.bold]
    return sum(not any(phrase.lower for phrase in line.phrases) for line in full)


def _is_data(line: Line) -> bool:
    numbers = sum(phrase.value and any(map(str.isdigit, phrase.text)) for phrase in line.phrases[1:])
    return numbers > 0 and 3 * line.values >= len(line.phrases) - 1


def _most_phrases(lines: Sequence[Line]) -> int:
    return max(len(line.phrases) for line in lines)


def _unruled_length(lines: Sequence[Line], named: list[bool], data: int) -> int:
    """`data` is the number of the first line of figures."""
    limit = min(data, len(lines) - 1, MOST_LINES)
    bold = next((number for number, line in enumerate(lines) if not line.bold), 0)
    if 0 < bold <= limit and _most_phrases(lines[:bold]) > 1:
        end = bold
    elif data > limit:
        return 1
    else:
        end = next((number + 1 for number in range(limit) if len(lines[number].phrases) > 1), 1)
    while end < limit == data and _goes_on(lines[end - 1 : end + 2], lines[data], named=named[end]):
        end += 1
    return _before_label(lines[:end], named)


def _goes_on(lines: Sequence[Line], data: Line, *, named: bool) -> bool:
    """Whether the second of three lines is more of the header, and not the start of the first row."""
    above, line, below = lines
    if all(each.lower or each.text[0] == "(" for each in line.phrases):
        return True
    figures = [phrase for phrase in data.phrases[1:] if phrase.figure]
    heads = any(each.left < figure.right and each.right > figure.left for each in line.phrases for figure in figures)
    close = line.middle - above.middle < below.middle - line.middle + 1
    if not named:
        return heads or (close and not any(each.lower for each in below.phrases))
    worded = all(
        each.text[0].isalpha() or each.text[0] in "(%" or (each.figure and not each.value) for each in line.phrases
    )
    return worded and heads and line.bold == above.bold and (close or above.left > line.phrases[0].right)


def spread(lines: Sequence[Line], columns: Sequence[Column], ruling: Ruling) -> None:
    """Widens each heading to the columns that the rule under it covers, or that it is centred over."""
    for number, line in enumerate(lines):
        below = [phrase for each in lines[number + 1 :] for phrase in each.phrases]
        if below and _tile(line, lines[:number], lines[-1], len(columns)):
            continue
        for phrase in line.phrases if below else ():
            _fill_fence(phrase, line, columns, ruling.upright)
        for phrase in line.phrases:
            others = [each for each in line.phrases if each is not phrase]

            low = max((each.last + 1 for each in others if each.left < phrase.left), default=min(1, phrase.first))
            high = min((each.first - 1 for each in others if each.left > phrase.left), default=len(columns) - 1)
            begun = [
                each
                for above in lines[:number]
                for each in above.phrases
                if phrase.first <= each.first == each.last <= phrase.last
            ]
            if begun:  # the heading of one column goes on
                phrase.first = phrase.last = min(begun, key=lambda each: abs(each.centre - phrase.centre)).first
            elif below and phrase.first and low <= phrase.first and phrase.last <= high:
                reach = _underlined(phrase, others, below, columns, ruling.level) or _centred(
                    phrase, below, columns, ruling.level, low, high
                )
                phrase.first, phrase.last = max(low, min(reach[0], phrase.first)), min(high, max(reach[1], phrase.last))


def _fill_fence(phrase: Phrase, line: Line, columns: Sequence[Column], upright: Rules) -> None:
    """Where upright rules divide only groups of columns, a heading alone in the middle of a group covers it."""
    rules = upright.between(columns[0].left, columns[-1].right)
    fences = [rule.at for rule in rules if rule.start < phrase.middle < rule.end]
    left = max((at for at in fences if at < phrase.centre), default=-inf)
    right = min((at for at in fences if at > phrase.centre), default=columns[-1].right)
    alone = sum(left < each.centre < right for each in line.phrases) == 1
    if alone and abs((left + right) / 2 - phrase.centre) < OFF_CENTRE * phrase.height:
        within = [at for at, column in enumerate(columns) if left < column.centre < right]
        phrase.first, phrase.last = min([phrase.first, *within]), max([phrase.last, *within])


def _tile(line: Line, above: Sequence[Line], lowest: Line, count: int) -> bool:
    """Where the lowest headings repeat, as Men, Women, Men, Women do, each repeat has one heading over it."""
    names = [" ".join(each.text for each in lowest.phrases if each.first == at).casefold() for at in range(count)]
    taken = {(phrase.first, phrase.last) for each in above for phrase in each.phrases}
    for start in range(1, count - 3):
        over = [phrase for phrase in line.phrases if phrase.first >= start]
        if len({phrase.text for phrase in over}) < 2:
            break
        size = (count - start) // len(over)
        tiles = [(start + size * at, start + size * (at + 1) - 1) for at in range(len(over))]
        repeats = (
            all(names[start:])
            and len(set(names[start:])) > 1
            and names[start:] == names[start : start + size] * len(over)
        )
        within = all(first <= each.first and each.last <= last for each, (first, last) in zip(over, tiles))
        single = all(
            any(each.flush_with(own, FLUSH) for own in lowest.phrases)
            for each in line.phrases
            if 0 < each.first < start
        )
        if repeats and within and single and taken.isdisjoint(tiles):
            for phrase, tile in zip(over, tiles):
                phrase.first, phrase.last = tile
            return True
    return False


def _underlined(
    phrase: Phrase, others: list[Phrase], below: list[Phrase], columns: Sequence[Column], level: Rules
) -> tuple[int, int] | None:
    under = min(
        (each.middle for each in below if each.first <= phrase.last and each.last >= phrase.first),
        default=phrase.bottom + phrase.height,
    )
    for rule in level.between(phrase.middle, under):
        if rule.start < phrase.centre < rule.end and not any(rule.start < each.centre < rule.end for each in others):
            within = [at for at, column in enumerate(columns) if rule.start < column.centre < rule.end]
            headed = {each.first for each in below if each.middle > rule.at}.intersection(within)
            if headed and (len(within) > 1 or rule.end - rule.start > phrase.width + 2):
                return within[0], within[-1]
    return None


def _centred(
    phrase: Phrase, below: list[Phrase], columns: Sequence[Column], level: Rules, low: int, high: int
) -> tuple[int, int]:
    """The columns from `low` to `high`, each with a heading further down, in whose middle a heading stands."""
    single = [[each for each in below if each.first == each.last == at] for at in range(len(columns))]
    own, alone = single[phrase.first], (phrase.first, phrase.last)
    if (
        phrase.first == phrase.last
        and own
        and phrase.flush_with(own[0], FLUSH)
        and _is_next_line(phrase, own[0], level)
    ):
        return alone
    lefts = [min([column.left, *(each.left for each in heads)]) for column, heads in zip(columns, single)]
    rights = [max([column.right, *(each.right for each in heads)]) for column, heads in zip(columns, single)]
    headed = {at for each in below if each.top > phrase.middle for at in range(each.first, each.last + 1)}
    headed -= {each.first for each in below if each.top < phrase.middle}

    def error(first: int, last: int) -> float:
        # Figures stand at the right of their cells, so the cell may begin just after the column before.
        starts = [lefts[first], *([rights[first - 1] + phrase.height] if first > 1 else [])]
        return min(abs((start + rights[last]) / 2 - phrase.centre) for start in starts) / phrase.height

    spans = product(range(low, phrase.first + 1), range(phrase.last, high + 1))
    errors = {span: error(*span) for span in spans if span == alone or headed.issuperset(range(span[0], span[1] + 1))}
    best = min(errors.values())
    good = [span for span in errors if errors[span] < best + AS_CENTRED]
    return max(good, key=lambda span: span[1] - span[0]) if best < OFF_CENTRE else alone


def stacked(lines: Sequence[Line], count: int, level: Rules) -> Cells:
    """Lines over the same columns are one heading. Those with nothing under them reach down to the last row."""
    stacks: Cells = [[] for _ in range(count)]
    for line in lines:
        for phrase in line.phrases:
            stack = stacks[phrase.first]
            if stack and (stack[-1][-1] in line.phrases or _is_next_line(stack[-1][-1], phrase, level)):
                stack[-1].append(phrase)
            else:
                cell = [phrase]
                for column in range(phrase.first, phrase.last + 1):
                    stacks[column].append(cell)
    deepest = max(stacks, key=len)
    return [list(row) for row in zip(*(_stretched(stack, deepest) for stack in stacks))]


def _stretched(stack: list[Cell], deepest: list[Cell]) -> list[Cell]:
    """A column with fewer headings than another repeats its own heading until its next is level with the other's."""
    cells, rest = stack[:1] or [[]], stack[1:]
    for row in range(1, len(deepest)):
        own = 0 < len(rest) < len(deepest) - row and cells[-1][0].first == cells[-1][0].last
        waits = own and rest[0][0].middle > deepest[row + 1][0].top
        cells.append(rest.pop(0) if rest and not waits else cells[-1])
    return cells


def _is_next_line(upper: Phrase, lower: Phrase, level: Rules) -> bool:
    same_columns = (upper.first, upper.last) == (lower.first, lower.last)
    return same_columns and not level.part(upper.middle + upper.height / 2, lower.middle, lower.centre)
