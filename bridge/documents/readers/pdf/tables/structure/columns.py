"""A table's columns, from its upright rules and from the white space between its phrases."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..phrases import BULLETS, DASHES, Line, Phrase, box_of, phrase_of
from ..rules import Rules, merged

SAME_BORDER = 3.5  # points; upright rules this close are one border, drawn double or askew
OVERHANG = 2.0  # points by which text may pass a rule
NARROWEST = 2.0  # a blank column that is narrower only sets others apart
WIDE_SPACE = 0.37  # more than the space between two words
UNUSUAL = 1.2  # a space this many times as wide as the others of its phrase
FLUSH = 0.3  # points between the left sides of two cells of a column
MOST = 0.7


class Column(NamedTuple):
    """How far the text of a column reaches."""

    left: float
    right: float

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


def covered(columns: Sequence[Column], left: float, right: float) -> list[int]:
    return [number for number, column in enumerate(columns) if column.left < right and column.right > left]


def spaced_columns(lines: Sequence[Sequence[Phrase]], header: int = 0) -> list[Column]:
    """Figures and then the narrowest phrases found the columns, so that a phrase over two of them is seen to span."""
    columns: list[Column] = []
    body = lines[header:]
    _found(columns, [phrase for line in body if len(line) > 1 for phrase in line], widen=True)
    for line in lines[:header][::-1]:
        _found(columns, line, widen=False)
    _found(columns, [phrase for line in body if len(line) == 1 for phrase in line], widen=False)
    while (number := _false_gutter(columns, lines, header)) is not None:
        columns[number : number + 2] = [Column(columns[number].left, columns[number + 1].right)]
    return columns


def _found(columns: list[Column], phrases: Sequence[Phrase], *, widen: bool) -> None:
    for phrase in sorted(phrases, key=lambda phrase: (not phrase.value, phrase.width)):
        under = covered(columns, phrase.left, phrase.right)
        if not under:
            columns.insert(sum(column.left < phrase.left for column in columns), Column(phrase.left, phrase.right))
        elif widen and len(under) == 1:
            column = columns[under[0]]
            columns[under[0]] = Column(min(column.left, phrase.left), max(column.right, phrase.right))


def _false_gutter(columns: list[Column], lines: Sequence[Sequence[Phrase]], header: int) -> int | None:
    """The narrowest gap between columns that no line shows, or that more lines cross than show."""
    count = len(columns)
    shown, crossed, figures = [0] * count, [0] * count, [0] * count
    lefts, rights = [column.left for column in columns], [column.right for column in columns]
    for number, line in enumerate(lines):
        reach = [(bisect_right(rights, each.left), bisect_left(lefts, each.right) - 1) for each in line]
        level = [each for each in lines[number - 1] if number and line and each.bottom > line[0].top + 1]
        starts = {first for first, _ in reach} | {bisect_right(rights, each.left) for each in level}
        ends = {last for _, last in reach} | {bisect_left(lefts, each.right) - 1 for each in level}
        for last in ends:
            shown[last] += last >= 0 and last + 1 in starts
        for phrase, (first, last) in zip(line, reach):
            if number >= header and len(line) > 1 and first == last:
                figures[first] += phrase.figure
            for column in range(first, last if number >= header else first):
                crossed[column] += 1 if len(line) > 1 or phrase.lower else 0
    if count > 2 and not crossed[0] and _heads_blank_column(columns, lines[:header]):
        shown[0] += 1
    false = [
        number
        for number in range(count - 1)
        if min(figures[number : number + 2]) < 2 and (not shown[number] or crossed[number] > shown[number])
    ]
    return min(false, key=lambda number: lefts[number + 1] - rights[number], default=None)


def _heads_blank_column(columns: list[Column], header: Sequence[Sequence[Phrase]]) -> bool:
    """Whether the first heading stands too far to the right to be that of the labels."""
    labels, second, third = columns[:3]
    first_headings = [line[0] for line in header if len(line) > 1]
    far = second.centre - labels.left > MOST * (third.left - labels.left)
    return (
        far
        and any(heading.left < second.right for heading in first_headings)
        and all(heading.left > labels.right for heading in first_headings)
    )


def ruled_columns(lines: Sequence[Line], upright: Rules, header: int) -> list[Column]:
    """The space between two rules is one column, unless nearly every line in it leaves the same gap."""
    box = box_of(lines)
    places = [rule.at for rule in upright.all if rule.start < lines[-1].middle and rule.end > lines[0].middle]
    borders = [sum(border) / 2 for border in merged(zip(places, places), SAME_BORDER)]
    edges = [min([box.left, *borders]) - 1, *borders, max([box.right, *borders]) + 1]
    columns: list[Column] = []
    for left, right in zip(edges, edges[1:]):
        reaching = [[each for each in line.phrases if each.left < right and each.right > left] for line in lines]
        within = [
            [
                each
                for each in line
                if left - OVERHANG < each.left and each.right < right + OVERHANG and left < each.centre < right
            ]
            for line in reaching
        ]
        if any(within):
            text = box_of([phrase for line in within for phrase in line])
            whole = Column(max(left, text.left), min(right, text.right))
            columns += spaced_columns(within, header) if _is_divided(within, header) else [whole]
        elif (columns or any(reaching)) and right - left > NARROWEST * lines[0].height:
            columns.append(Column(left + OVERHANG, right - OVERHANG))  # its heading may be on the page before
    return columns


def _is_divided(lines: list[list[Phrase]], header: int) -> bool:
    """Whether the gaps within a ruled column part columns, and are not those of justified text or before a note."""
    body = [line for line in lines[header:] if line]
    several = [line for line in body if len(line) > 1]
    if len(several) < max(2, len(body) / 2):
        return False
    figures = 2 * sum(any(phrase.figure for phrase in line[1:]) for line in several) >= len(several)
    if any(len(line) > 1 for line in lines[:header]):
        return figures or 3 * sum(any(phrase.lower for phrase in line[1:]) for line in several) <= len(several)
    if any(lines[:header]):
        return all(each.value and each.text[0].isdigit() for line in several for each in line)
    return figures


def at_narrow_gutters(lines: list[Line]) -> list[Line]:
    """With phrases parted at gaps that are little more than a space, where most lines have one in the same place."""

    def cuts(phrase: Phrase) -> list[int]:
        pairs = enumerate(zip(phrase.words, phrase.words[1:]), 1)
        return [
            at
            for at, (before, word) in pairs
            if word.left - before.right > WIDE_SPACE * phrase.height
            and word.text[0].isalpha()
            and not word.monospaced
            and before.text not in BULLETS | DASHES
        ]

    possible = {phrase: cuts(phrase) for line in lines for phrase in line.phrases}
    starts = Counter(round(phrase.words[at].left) for phrase, places in possible.items() for at in (0, *places))
    parted = []
    for line in lines:
        phrases: list[Phrase] = []
        for phrase in line.phrases:
            places = [at for at in possible[phrase] if starts[round(phrase.words[at].left)] > max(3, MOST * len(lines))]
            phrases += _cut(phrase, places)
        parted.append(Line(phrases))
    return parted


def _cut(phrase: Phrase, places: list[int]) -> list[Phrase]:
    """Parted before the words of these numbers."""
    bounds = zip([0, *places], [*places, len(phrase.words)])
    return [phrase_of(phrase.words[start:end], phrase.order) for start, end in bounds] if places else [phrase]


def under_headings(line: Line, headings: Line) -> Line:
    """With figures parted that only a space keeps apart, where each stands under a heading of its own."""
    phrases: list[Phrase] = []
    columns = [Column(heading.left, heading.right) for heading in headings.phrases]
    for phrase in line.phrases:
        several = len(phrase.words) > 1 and phrase.figure
        under = [covered(columns, word.left, word.right) for word in phrase.words] if several else []
        places = [at for at in range(1, len(under)) if under[at] != under[at - 1]]
        phrases += _cut(phrase, places if all(len(each) == 1 for each in under) else [])
    return Line(phrases)


def place(line: Line, columns: Sequence[Column], upright: Rules, heading_above: Line | None) -> Line:
    """With the columns of each phrase set, and phrases parted where tight columns had run together."""
    headed = {each.first for each in heading_above.phrases if each.first == each.last} if heading_above else set()
    phrases = [part for phrase in line.phrases for part in _parted(phrase, columns, headed)]
    for phrase in phrases:
        locate(phrase, columns, upright)
    return Line(phrases)


def locate(phrase: Phrase, columns: Sequence[Column], upright: Rules) -> None:
    """Sets the columns that a phrase reaches into, or else the nearest."""
    under = covered(columns, phrase.left + 1, phrase.right - 1)
    under = under or [min(range(len(columns)), key=lambda at: _distance(phrase, columns[at], upright))]
    phrase.first, phrase.last = under[0], under[-1]


def _distance(phrase: Phrase, column: Column, upright: Rules) -> tuple[bool, float]:
    low, high = sorted((phrase.centre, column.centre))
    return upright.part(low, high, phrase.middle), max(column.left - phrase.right, phrase.left - column.right)


def _parted(phrase: Phrase, columns: Sequence[Column], headed: set[int]) -> list[Phrase]:
    """`headed` are the columns whose own headings have begun, so that no heading can span them any more."""
    under = covered(columns, phrase.left + 1, phrase.right - 1) if len(phrase.words) > 1 else []
    if len(under) < 2 or phrase.turned:
        return [phrase]
    words, cuts = phrase.words, [0]
    for left, right in zip(under, under[1:]):
        spaces = range(cuts[-1] + 1, len(words))
        in_gutter = [
            at
            for at in spaces
            if words[at - 1].right < columns[right].left + 1 and words[at].left > columns[left].right - 1
        ]
        if in_gutter:
            at = max(in_gutter, key=lambda at: words[at].left - words[at - 1].right)
            if len(headed & {left, right}) + words[at].text[0].isupper() > 1 or _starts_cell(
                phrase, at, columns[right]
            ):
                cuts.append(at)
    return _cut(phrase, cuts[1:])


def _starts_cell(phrase: Phrase, at: int, column: Column) -> bool:
    """Whether a word has an unusual space before it, or stands where the cells of the column do."""
    word = phrase.words[at]
    gaps = [after.left - before.right for before, after in zip(phrase.words, phrase.words[1:])]
    unusual = len(gaps) == 1 or gaps[at - 1] > UNUSUAL * min(gaps)
    if (unusual and gaps[at - 1] > WIDE_SPACE * phrase.height and not word.monospaced) or abs(
        word.left - column.left
    ) < FLUSH:
        return True
    return Phrase(word).value and (phrase.figure or abs(phrase.right - column.right) < 1)
