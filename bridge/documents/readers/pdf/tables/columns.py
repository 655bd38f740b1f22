"""A table's columns, from its upright rules and from the white space between its phrases."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from .phrases import Line, Phrase, phrase_of
from .rules import Rules, merged

SAME_BORDER = 3.5  # points; upright rules this close are one border, drawn double or askew
WIDE_SPACE = 0.37  # more than the space between two words


class Column(NamedTuple):
    """How far the text of a column reaches."""

    left: float
    right: float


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
    false = [
        number
        for number in range(count - 1)
        if min(figures[number : number + 2]) < 2 and (not shown[number] or crossed[number] > shown[number])
    ]
    return min(false, key=lambda number: lefts[number + 1] - rights[number], default=None)


def ruled_columns(lines: Sequence[Line], upright: Rules, header: int) -> list[Column]:
    """The space between two rules is one column, unless nearly every line in it leaves the same gap."""
    top, bottom = lines[0].middle, lines[-1].middle
    borders = merged(
        ((rule.at, rule.at) for rule in upright.all if rule.start < bottom and rule.end > top), SAME_BORDER
    )
    edges = [
        min(line.left for line in lines) - 1,
        *(sum(border) / 2 for border in borders),
        max(line.right for line in lines) + 1,
    ]
    columns: list[Column] = []
    for left, right in zip(edges, edges[1:]):
        within = [
            [
                each
                for each in line.phrases
                if left - 2 < each.left and each.right < right + 2 and left < each.centre < right
            ]
            for line in lines
        ]
        if phrases := [phrase for line in within for phrase in line]:
            whole = Column(
                max(left, min(each.left for each in phrases)), min(right, max(each.right for each in phrases))
            )
            columns += _divided(within, header) or [whole]
        elif right - left > 1.5 * lines[0].height and any(
            each.left < right - 2 and each.right > left + 2 for line in lines for each in line.phrases
        ):
            columns.append(Column(left + 2, right - 2))
    return columns


def _divided(lines: list[list[Phrase]], header: int) -> list[Column]:
    body = [line for line in lines[header:] if line]
    several = [line for line in body if len(line) > 1]
    if len(several) < max(2, len(body) / 2):
        return []
    figures = sum(any(phrase.figure for phrase in line[1:]) for line in several)
    words = sum(any(phrase.lower for phrase in line[1:]) for line in several)
    headed = any(len(line) > 1 for line in lines[:header])
    if (
        not headed
        and any(lines[:header])
        and not all(line[0].value and line[-1].value and line[-1].text[0] != "(" for line in several)
    ):
        return []
    if 2 * figures < len(several) and (not headed or 3 * words > len(several)):
        return []
    return spaced_columns(lines, header)


def under_headings(line: Line, headings: Line) -> Line:
    """With figures parted that only a space keeps apart, where each stands under a heading of its own."""
    phrases = []
    columns = [Column(heading.left, heading.right) for heading in headings.phrases]
    for phrase in line.phrases:
        parts = [phrase.words]
        if len(phrase.words) > 1 and phrase.figure:
            under = [covered(columns, word.left, word.right) for word in phrase.words]
            if all(len(each) == 1 for each in under):
                parts = [
                    [word for word, each in zip(phrase.words, under) if each[0] == at]
                    for at in range(under[0][0], under[-1][0] + 1)
                ]
        phrases += [phrase_of(part) for part in parts if part] if len(parts) > 1 else [phrase]
    return Line(phrases) if len(phrases) > len(line.phrases) else line


def place(line: Line, columns: Sequence[Column], upright: Rules, headings: Sequence[Line] = ()) -> Line:
    """With the columns of each phrase set, and phrases parted where tight columns had run together."""
    headed = {each.first for heading in headings[-1:] for each in heading.phrases if each.first == each.last}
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
    low, high = sorted((phrase.centre, (column.left + column.right) / 2))
    return upright.part(low, high, phrase.middle), max(column.left - phrase.right, phrase.left - column.right)


def _parted(phrase: Phrase, columns: Sequence[Column], headed: set[int]) -> list[Phrase]:
    """`headed` are the columns whose own headings have begun, so that no heading can span them any more."""
    under = covered(columns, phrase.left + 1, phrase.right - 1) if len(phrase.words) > 1 else []
    if len(under) < 2 or phrase.turned:
        return [phrase]
    words, cuts = phrase.words, [0]
    gaps = [after.left - before.right for before, after in zip(words, words[1:])]
    for left, right in zip(under, under[1:]):
        options = [
            at
            for at in range(cuts[-1] + 1, len(words))
            if words[at - 1].right < columns[right].left + 1 and words[at].left > columns[left].right - 1
        ]
        if options:
            at = max(options, key=lambda at: gaps[at - 1])
            wide = (
                gaps[at - 1] > WIDE_SPACE * phrase.height
                and not words[at].monospaced
                and (len(gaps) == 1 or gaps[at - 1] > 1.2 * min(gaps))
            )
            flush = abs(words[at].left - columns[right].left) < 0.3
            figures = phrase_of(words[at : at + 1]).value and (
                phrase.figure or abs(phrase.right - columns[right].right) < 1
            )
            if (
                wide
                or flush
                or figures
                or (headed & {left, right} and phrase.words[at].text[0].isupper())
                or {left, right} <= headed
            ):
                cuts.append(at)
    return [phrase_of(words[start:end]) for start, end in zip(cuts, [*cuts[1:], len(words)])]
