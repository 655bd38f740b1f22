"""Which printed lines make one row: rules say so where there are any, and otherwise spacing, figures and wording."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

from ..phrases import BULLETS, DASHES, Line, Phrase, typical
from .columns import Column

Row = list[Line]
LOOSER = 0.1  # rows are at least this much further apart than the lines of a cell, if spacing is to tell them apart
UNEVEN = 0.3  # and the lines of a cell may be this much further apart, if their wording says that they are one
INTERLEAVED = 0.8  # lines whose middles are closer than this belong to cells that are centred on one another
TALLEST_ROW = 30  # lines
USUAL_LEADING = 1.3
WIDEST_LEADING = 1.75  # from the middle of one line of a cell to the next
OUTLIERS = 30  # one step in so many from line to line may be shorter than the leading
LINES_TO_A_GAP = 8  # where space sets rows apart, there is a gap for so many close lines,
LINES_TO_A_CLASH = 5  # and only one in so many of those cannot be the same row
_UNFINISHED = re.compile(r"(?:[,/&]|\w[-–]|\b(?:and|or|of|the|for|to|in|with|by|on|from|at|per|than))$")


def rows_of(bands: list[list[Line]], columns: Sequence[Column]) -> list[list[Row]]:
    """The rows of each band. The bands are the lines of the body, divided at the rules."""
    if all(len(band) == 1 for band in bands):
        return [[band] for band in bands]
    body = _Body(bands, columns)
    split = [body.rows(band) for band in bands]
    records = [sum(map(_is_record, rows)) for rows in split]
    every_row_ruled = len(bands) > 1 and 2 * sum(count > 1 for count in records) <= len(bands) >= max(records)
    return [[band] if every_row_ruled and not _holds_rows(rows) else rows for band, rows in zip(bands, split)]


def _filled(row: Row) -> set[int]:
    return {phrase.first for line in row for phrase in line.phrases}


def _named(row: Row) -> bool:
    return any(line.phrases[0].first == 0 for line in row)


def _valued(row: Row) -> bool:
    return any(phrase.value and phrase.first for line in row for phrase in line.phrases)


def _is_record(row: Row) -> bool:
    """Figures in brackets are the errors of those above them."""
    first = row[0].phrases[0]
    return (
        len(_filled(row)) > 1
        and not (first.first and first.text[0] in "([")
        and (_valued(row) or (_named(row) and not any(each.lower for each in row[0].phrases)))
    )


def _holds_rows(rows: list[Row]) -> bool:
    """Whether the lines between two rules are several rows, in a table where they are mostly one."""
    valued = [row for row in rows if _valued(row) and row[0].phrases[0].text[0] not in "(["]
    full = [row[0] for row in valued if row[0].values > 1]
    numbered = sum(_named(row) and row[0].phrases[0].figure and len(row[0].phrases) > 1 for row in rows)
    return (
        numbered > 2
        or sum(map(_named, valued)) > 1
        or sum(not line.phrases[0].value for line in full) > 1
        or len(full) > 2
    )


def _stacked(row: Row, lines: Row) -> list[tuple[Phrase, Phrase]]:
    """For each column that both fill, the last phrase of the one and the first of the other."""
    above = {at: each for line in row for each in line.phrases for at in range(each.first, each.last + 1)}
    below = {each.first: each for line in lines[::-1] for each in line.phrases[::-1]}
    return [(above[column], below[column]) for column in sorted(below) if column in above]


def _clash(row: Row, lines: Row) -> bool:
    """No cell holds one figure under another."""
    return any(
        upper.figure and lower.figure and (lower.first or len(_filled(lines)) > 1)
        for upper, lower in _stacked(row, lines)
    )


def _drawn_rows(lines: list[Line]) -> list[Row]:
    """Most programs draw a table cell by cell, so that a line which begins before the last has ended is in its row.

    Nothing if the order of drawing does not fall into plausible rows, as when a table is drawn column by column.
    """
    orders = [[phrase.order for phrase in line.phrases] for line in lines]
    ended = accumulate(map(max, orders), max)
    begins = list(accumulate(map(min, orders[::-1]), min))[::-1]
    rows = [[lines[0]]]
    for line, end, begin in zip(lines[1:], ended, begins[1:]):
        if begin < end:
            rows[-1].append(line)
        else:
            rows.append([line])
    clashes = any(_clash(row[:at], [row[at]]) for row in rows for at in range(1, min(len(row), TALLEST_ROW + 1)))
    return [] if len(rows) < 2 or clashes or max(map(len, rows)) > TALLEST_ROW else rows


def _follows(row: Row, line: Line) -> bool:
    """A row that was put in later is drawn last, and then the rows under it only seem to begin before it ends."""
    stacked = _stacked(row, [line])
    return not stacked or any(0 <= lower.order - upper.order <= len(upper.words) for upper, lower in stacked[:1])


class _Body:
    def __init__(self, bands: list[list[Line]], columns: Sequence[Column]) -> None:
        self.columns = columns
        self.height = typical([line.height for band in bands for line in band])
        steps = [
            lower.middle - upper.middle
            for band in bands
            for at in range(1, len(band))
            for upper, lower in _stacked(band[max(at - 3, 0) : at], [band[at]])
        ]
        steps = sorted(step for step in steps if step > INTERLEAVED * self.height)
        self.leading = min(steps[len(steps) // OUTLIERS] if steps else self.height, WIDEST_LEADING * self.height)
        drawn = _drawn_rows([line for band in bands for line in band])
        # One cell may hold a whole list, whose items stand beside those of the next cell and read as rows.
        single = (row for row in drawn if sum(map(self._two_rows, row, row[1:])) < max(3, len(row) / 2))
        self.drawn_with_previous = {
            row[at] for row in single for at in range(1, len(row)) if _follows(row[:at], row[at])
        }
        pairs = [pair for band in bands for pair in zip(band, band[1:])]
        tight = [pair for pair in pairs if self._tight(*pair)]
        # Whether space sets the rows apart, so that lines without it belong together.
        self.spaced = len(pairs) - len(tight) > len(tight) / LINES_TO_A_GAP and LINES_TO_A_CLASH * sum(
            self._two_rows(*pair) for pair in tight
        ) <= len(tight)

    def _tight(self, upper: Line, lower: Line, slack: float = LOOSER) -> bool:
        return lower.middle - upper.middle < self.leading + slack * self.height

    def _two_rows(self, upper: Line, lower: Line) -> bool:
        """Whether two lines cannot be one row, however close they are."""
        stacked = _stacked([upper], [lower])
        return _clash([upper], [lower]) or (
            len(stacked) > 1 and stacked[0][1].first == 0 and not all(self._may_wrap(*pair) for pair in stacked)
        )

    def rows(self, lines: list[Line]) -> list[Row]:
        """First the lines that one cell runs through are joined, and then what is left over to the row above it."""
        pieces = [[lines[0]]]
        for line in lines[1:]:
            if not _clash(pieces[-1], [line]) and self._runs_on(pieces[-1], line):
                pieces[-1].append(line)
            else:
                pieces.append([line])
        rows = pieces[:1]
        for piece, following in zip(pieces[1:], [*pieces[2:], []]):
            if not _clash(rows[-1], piece) and self._completes(rows[-1], piece, following):
                rows[-1] += piece
            else:
                rows.append(piece)
        return rows

    def _runs_on(self, row: Row, line: Line) -> bool:
        step = line.middle - row[-1].middle
        if step < INTERLEAVED * self.height or line in self.drawn_with_previous:
            return True
        close = self._tight(row[-1], line, UNEVEN) or step < USUAL_LEADING * self.height
        if not close or self._two_rows(row[-1], line) or self._is_heading(row, line):
            return False
        if self.spaced and self._tight(row[-1], line):
            return True
        stacked, capitalised = _stacked(row, [line]), not row[0].phrases[0].lower
        if all(phrase.lower for phrase in line.phrases):
            if capitalised and sum(len(upper.words) > 1 for upper, _ in stacked) == len(line.phrases):
                return True
        elif self.spaced:
            return False
        if _named(row) and _named([line]):
            sentence = any(
                lower.lower and not upper.lower and len(upper.words) > 2 and self._full(upper, lower)
                for upper, lower in stacked[1:]
            )
            return (self._wraps(*stacked[0]) and (capitalised or len(stacked) == 1)) or (
                sentence and not _valued([line])
            )
        return any(self._wraps(*pair) for pair in stacked) and not (_valued(row) and _valued([line]))

    def _is_heading(self, row: Row, line: Line) -> bool:
        upper, lower = row[-1].phrases[0], line.phrases[0]
        if _filled(row) != {0} or lower.first:
            return False
        return (
            upper.bold != lower.bold
            or upper.text.endswith(":")
            or not (self._full(upper, lower) or (lower.lower and self.spaced))
        )

    def _full(self, upper: Phrase, lower: Phrase) -> bool:
        """Whether the first word of the lower phrase had no room on the upper line."""
        column, word = self.columns[upper.last], lower.words[0]
        room = column.right - upper.right
        if (
            abs(upper.left - lower.left) > 1
            and min(abs(upper.centre - lower.centre), abs(upper.right - lower.right)) < 1
        ):
            room += upper.left - column.left
        return room < word.right - word.left + self.height

    def _may_wrap(self, upper: Phrase, lower: Phrase) -> bool:
        return (
            lower.lower
            or lower.text[0] == "("
            or (self._full(upper, lower) and len(upper.words) > 1 and not upper.figure)
        )

    def _wraps(self, upper: Phrase, lower: Phrase) -> bool:
        if upper.figure or lower.words[0].text in DASHES or lower.text[0] in BULLETS:
            return False
        if _UNFINISHED.search(upper.text) and len(upper.words) > 1:
            return True
        return (
            (lower.lower or lower.text[0] == "(")
            and (not upper.lower or len(upper.words) > 1)
            and self._full(upper, lower)
        )

    def _completes(self, row: Row, piece: Row, following: Row) -> bool:
        """Whether lines that carry on no sentence still belong to the row above, as a payment's reference does."""
        if not self._tight(row[-1], piece[0], UNEVEN):
            return False
        stacked, above, below = _stacked(row, piece), _filled(row), _filled(piece)
        if not stacked:
            return {0} not in (above, below) and not (_valued(row) and _valued(piece))
        if 0 in below:
            return self._hangs(row, piece, following)
        if _valued(piece):
            return not _valued(row) and len(stacked) < len(below)
        return len(below) < max(2, len(above) - 1)

    def _hangs(self, row: Row, piece: Row, following: Row) -> bool:
        """Whether a long label goes on in an indented line, which is not the first of several indented rows."""
        upper, lower = _stacked(row, piece)[0]
        if lower.first or len(upper.words) < 3 or lower.left < upper.left + 1 or not self._full(upper, lower):
            return False
        indent = following[0].left - lower.left if following else -self.height
        if _filled(row) == {0}:
            return not self._is_heading(row, piece[0]) and (abs(indent) > 1 or lower.lower)
        return _filled(piece) == {0} and indent < -1
