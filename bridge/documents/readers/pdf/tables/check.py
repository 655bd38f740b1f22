"""Checks that what stands in rows and columns on a page still does in what was written.

It shares no code with the finder, so that it does not share its mistakes. It cuts lines at the foot of the words and at
wider gaps, knows nothing of regions, headers or wrapping, and looks only at pairs of neighbours.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from .geometry import Box, Drawing, Table, W, Word
from .seams import wrong_seams

GAP = 0.9  # text heights between two entries of a row
SPACE = 0.3  # text heights between two words of a phrase
FLUSH = 1.0  # points between the edges of two entries of a column
REACH = 6  # text heights between two entries of a column
NEXT_COLUMN = 60  # points; a figure this close to a row belongs to it
SHORT = 5  # words in an entry that is not prose
FEWEST = 3  # rows that must be lost, since two lines can stand under one another by chance
SHARE = 0.2  # of the printed rows
SAME_FOOT = 0.25  # text heights between the feet of two words of a line
SHORTEST_RULE = 6  # points

_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*(?:[kKmMB]|bn)?")
_AMOUNT = re.compile(r"\d[.,]\d")
_DOTS = re.compile(r"[.·…_]+")
_CAPTION = re.compile(r"(?i:table|tableau|tabelle|tabla) [A-Z]?[-.\d]*\d[.:]?(?: |$)")
_INDEXED = re.compile(r"\D, \d")


class _Entry(NamedTuple):
    words: list[Word]
    left: float
    right: float
    foot: float
    number: bool
    fenced: bool  # a rule stands between it and the entry before


class _Place(NamedTuple):
    table: int
    rows: set[int]
    columns: set[int]


def lost_rows(words: Sequence[W], drawing: Drawing, tables: Sequence[Table[W]], written: Sequence[Sequence[W]]) -> str:
    """Why the page is doubtful, or nothing. `written` has the words of each line or paragraph outside the tables."""
    uprights = sorted(
        rule for rule in drawing.rules if rule.bottom - rule.top > max(rule.right - rule.left, SHORTEST_RULE)
    )
    lines = list(_printed_lines(words))
    rows = [row for line in lines if len(row := _entries(line, uprights)) > 1]
    places = _places(tables)
    pairs = list(_aligned_pairs(rows))
    paragraph = {id(word): number for number, each in enumerate(written) for word in each}
    outside = [pair for pair in pairs if id(pair[1].words[0]) not in places and id(pair[1].words[0]) in paragraph]
    unwritten = [row for row in rows if all(id(entry.words[0]) in paragraph for entry in row)]
    if (
        _many(_lost_outside(outside, paragraph), len({entry.foot for _, entry, _ in outside}))
        or _are_ruled(unwritten, drawing)
        or _are_captioned(unwritten, lines, tables)
    ):
        return "rows and columns that are not written as a table"
    for number, table in enumerate(tables):
        own = {key: place for key, place in places.items() if place.table == number}
        lost = _lost_inside(pairs, own, paragraph) | _cut_phrases(lines, own)
        left_out = len(_left_out(table.box, lines, drawing, paragraph)) > 1
        if _many(lost, len(table.rows)) or left_out or _repeats_past_rule(table, drawing):
            return "a table whose cells differ from its printed rows and columns"
    return wrong_seams(tables, drawing.rules, written)


def _many(lost: set[float], rows: int) -> bool:
    return len(lost) >= max(FEWEST, SHARE * rows)


def _printed_lines(words: Sequence[Word]) -> Iterator[list[Word]]:
    line: list[Word] = []
    for word in sorted(words, key=lambda word: word.bottom):
        if line and word.bottom - line[0].bottom > SAME_FOOT * (word.bottom - word.top):
            yield sorted(line, key=lambda word: word.left)
            line = []
        line.append(word)
    if line:
        yield sorted(line, key=lambda word: word.left)


def _entries(line: list[Word], uprights: list[Box]) -> list[_Entry]:
    middle = (line[0].top + line[0].bottom) / 2
    fences = [rule.left for rule in uprights if rule.top < middle < rule.bottom]
    groups: list[tuple[list[Word], bool]] = []
    right = 0.0
    for word in line:
        if word.text[:1] in ".·…_" and _DOTS.fullmatch(word.text):
            continue
        fenced = bool(fences and groups) and bisect_left(fences, right - 1) < bisect_left(fences, word.left)
        if not groups or fenced or (word.left - right > GAP * (word.bottom - word.top) and not _is_sign(groups[-1][0])):
            groups.append(([], fenced))
        groups[-1][0].append(word)
        right = word.right
    return [
        _Entry(each, each[0].left, each[-1].right, line[0].bottom, bool(_NUMBER.fullmatch(_text(each))), fenced)
        for each, fenced in (groups if len(groups) > 1 else ())
    ]


def _is_sign(words: list[Word]) -> bool:
    return len(words) == 1 and words[0].text in "$€£¥•"


def _text(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def _aligned_pairs(rows: list[list[_Entry]]) -> Iterator[tuple[_Entry, _Entry, _Entry]]:
    """For each entry with two others of its kind flush with it: the entry on its left, itself, and the nearer one."""
    candidates = [
        (before, entry) for row in rows for before, entry in zip(row, row[1:]) if _is_cell(before, entry, row)
    ]
    feet = [entry.foot for _, entry in candidates]
    for before, entry in candidates:
        reach = REACH * (entry.words[0].bottom - entry.words[0].top)
        near = candidates[bisect_left(feet, entry.foot - reach) : bisect_right(feet, entry.foot + reach)]
        flush = [
            other
            for _, other in near
            if other.left < entry.right and other.right > entry.left and other is not entry and _flush(entry, other)
        ]
        if len(flush) > 1:
            yield before, entry, min(flush, key=lambda other: abs(other.foot - entry.foot))


def _flush(one: _Entry, other: _Entry) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return one.number == other.number and min(abs(left), abs(right), abs(left + right) / 2) < FLUSH


def _is_amount(entry: _Entry) -> bool:
    """A number that is no page's, line's or note's."""
    return entry.number and bool(_AMOUNT.search(entry.words[-1].text))


def _is_cell(before: _Entry, entry: _Entry, row: list[_Entry]) -> bool:
    if entry.number:
        return len(before.words) <= SHORT or _is_amount(entry) or (len(row) > 2 and (row[-1].number or before.number))
    if entry.words[0].monospaced or max(len(before.words), len(entry.words)) > SHORT:
        return False
    return entry.fenced or sum(len(each.words) < SHORT and not _INDEXED.search(_text(each.words)) for each in row) > 2


def _places(tables: Sequence[Table[W]]) -> dict[int, _Place]:
    places: dict[int, _Place] = {}
    for number, table in enumerate(tables):
        for down, row in enumerate(table.rows):
            for across, cell in enumerate(row):
                if cell:
                    place = places.get(id(cell[0][0])) or _Place(number, set(), set())
                    place.rows.add(down)
                    place.columns.add(across)
                    places.update((id(word), place) for line in cell for word in line)
    return places


def _lost_outside(pairs: list[tuple[_Entry, _Entry, _Entry]], paragraph: dict[int, int]) -> set[float]:
    """As plain text, a row survives on a line of its own, unless it has an amount or two entries of a kind."""
    lost = set()
    cells = Counter((entry.foot, entry.number) for before, entry, _ in pairs if len(before.words) <= SHORT)
    for before, entry, neighbour in pairs:
        line = paragraph[id(entry.words[0])]
        apart = paragraph.get(id(before.words[-1])) != line
        run_together = paragraph.get(id(neighbour.words[0])) == line
        several = cells[entry.foot, entry.number] > 1 and not entry.words[0].monospaced
        if apart or run_together or several or (entry.fenced and entry.number) or _is_amount(entry):
            lost.add(entry.foot)
    return lost


def _are_ruled(rows: list[list[_Entry]], drawing: Drawing) -> bool:
    """Whether lines that were written as text start cells side by side, under a rule that runs across them."""
    level = (
        sorted(
            (rule.top, rule.left, rule.right)
            for rule in drawing.rules
            if rule.bottom - rule.top < rule.right - rule.left
        )
        if rows
        else []
    )
    starts = []
    for row in rows:
        first, second = row[0], row[1]
        height = first.foot - first.words[0].top
        over = level[bisect_left(level, (first.foot - 2 * height,)) : bisect_left(level, (first.foot - height / 2,))]
        if all(
            any(left <= entry.left and right >= entry.right for _, left, right in over) for entry in (first, second)
        ) and any(right > first.right + 2 for _, left, right in over if left <= first.left):
            starts.append(second)
    return any(sum(_flush(one, other) for other in starts) >= FEWEST for one in starts)


def _are_captioned(rows: list[list[_Entry]], lines: list[list[Word]], tables: Sequence[Table[W]]) -> bool:
    """Whether a line of headings was written as text, under the caption of a table that is not there."""
    for above, line in zip([[], *lines], lines if rows else ()):
        caption, height = line[0], line[0].bottom - line[0].top
        if not _CAPTION.match(_text(line[:2])) or (above and caption.top - above[0].bottom < height / 2):
            continue
        reach = REACH * height
        under = [row for row in rows if 0 < row[0].foot - caption.bottom < reach and len(row[0].words) <= SHORT]
        found = any(table.box.top - reach < caption.bottom < table.box.bottom + reach for table in tables)
        if not found and any(all(map(_is_heading, row)) for row in under):
            return True
    return False


def _is_heading(entry: _Entry) -> bool:
    return len(entry.words) <= 2 * SHORT and entry.words[0].text[0].isupper() and not _CAPTION.match(_text(entry.words))


def _lost_inside(
    pairs: list[tuple[_Entry, _Entry, _Entry]], places: dict[int, _Place], paragraph: dict[int, int]
) -> set[float]:
    lost = set()
    stacked: dict[float, int] = defaultdict(int)
    for before, entry, neighbour in pairs:
        place, left, near = (places.get(id(each.words[0])) for each in (entry, before, neighbour))
        if place is None:
            if left and entry.number and id(entry.words[0]) in paragraph and entry.left - before.right < NEXT_COLUMN:
                lost.add(entry.foot)
            continue
        if left is None:
            if entry.number and not before.number and len(before.words) <= SHORT and id(before.words[0]) in paragraph:
                lost.add(entry.foot)
        elif place.rows.isdisjoint(left.rows) or (left is place and (entry.fenced or (entry.number and before.number))):
            lost.add(entry.foot)
        if near and entry.number and place.columns.isdisjoint(near.columns):
            lost.add(entry.foot)
        stacked[entry.foot] += entry.number and near is place
    return lost | {foot for foot, count in stacked.items() if count > 1}


def _cut_phrases(lines: list[list[Word]], places: dict[int, _Place]) -> set[float]:
    """The lines on which a cell ends between two words that only a space parts."""
    return {
        line[0].bottom
        for line in lines
        for before, word in zip(line, line[1:])
        if places.get(id(before)) is not places.get(id(word))
        and 0 <= word.left - before.right < SPACE * (word.bottom - word.top)
        and before.text[-1:].isalpha()
        and word.text[:1].islower()
    }


def _left_out(box: Box, lines: list[list[Word]], drawing: Drawing, paragraph: dict[int, int]) -> set[float]:
    """The lines with words that are written as text though they stand within the table, or within its rules."""
    across = [
        rule
        for rule in drawing.rules
        if box.top < rule.top <= rule.bottom < box.bottom and rule.left < box.right and rule.right > box.left
    ]
    left, right = min([box.left, *(rule.left for rule in across)]), max([box.right, *(rule.right for rule in across)])
    return {
        line[0].bottom
        for line in lines
        if box.top < line[0].bottom - 1 < box.bottom
        and any(left < word.right and word.left < right and id(word) in paragraph for word in line)
    }


def _repeats_past_rule(table: Table[W], drawing: Drawing) -> bool:
    """Whether an amount is written in a row from which a rule parts it."""
    for upper, lower in zip(table.rows, table.rows[1:]):
        pairs = [(above[0][0], below[0][0]) for above, below in zip(upper, lower) if above and below]
        amounts = [
            word
            for word, again in pairs
            if word is again and _AMOUNT.search(word.text) and _NUMBER.fullmatch(word.text)
        ]
        for word, (above, below) in product(amounts, [pair for pair in pairs if pair[0] is not pair[1]][:1]):
            rules = (rule for rule in drawing.rules if above.bottom - 1 < rule.top <= rule.bottom < below.top + 1)
            if any(rule.left < word.left - 1 and rule.right > word.right + 1 for rule in rules):
                return True
    return False
