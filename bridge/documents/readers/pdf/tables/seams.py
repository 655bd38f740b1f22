"""Checks the places where the cells of a written table meet one another, and where the table meets the page.

Like `check`, it shares no code with the finder. It needs no figures, and so also sees into tables of text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, zip_longest
from typing import NamedTuple

from .geometry import Box, Table, W, Word

FEWEST = 2  # seams that must be wrong, and
SHARE = 0.15  # how many for each row of the table
NEXT_LINE = 0.6  # the most text heights between two lines of a cell
NEXT_ROW = 1.5  # the same between two rows
GAP = 1.2  # text heights between two columns
FLUSH = 1.0  # points between the edges of two cells of a column
FILLED = 0.6  # the share of the places of a table of text that hold a cell of their own
HEADER = 3  # rows, at most
PARAGRAPH = 40  # words
WRAPPED = 4  # words on a line that may well have been too long for its cell

_JOINING = frozenset(("and", "or", "of", "the", "for", "with", "by", "from", "than", "&"))
_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*")
_MARKER = re.compile(r"\W+|o|[A-Z]{3}|\(?\w{1,3}[.)]")
_YEAR = re.compile(r"(?:19|20)\d\d")


class _Cell(NamedTuple):
    lines: Sequence[Sequence[Word]]
    box: Box
    text: str


_Row = list["_Cell | None"]


def wrong_seams(tables: Sequence[Table[W]], rules: Sequence[Box], written: Sequence[Sequence[W]]) -> str:
    """Why the page is doubtful, or nothing. `written` has the words of each line or paragraph outside the tables."""
    level = [rule for rule in rules if rule.right - rule.left > rule.bottom - rule.top] if tables else []
    grids = [_rows(table) for table in tables]
    for rows in grids:
        many = max(FEWEST, SHARE * len(rows))
        if sum(_torn(rows, level)) >= many:
            return "a table whose cells break off in the middle"
        if sum(_merged(rows, level)) >= many:
            return "a table with several rows in one"
        if any(map(_is_two_columns, zip(*rows))):
            return "a table with several columns in one"
        if _has_second_header(rows):
            return "a table that may be two"
        if (corner := rows[0][0]) and sum(map(len, corner.lines)) > PARAGRAPH:
            return "a table with running text in its header"
        if _is_scattered(rows):
            return "a form or a diagram that is written as a table"
        if _leaves_out_rows(rows, written):
            return "a table that leaves out some of its rows"
    if any(_goes_on(upper, lower, written) for upper, lower in permutations(grids, 2)):
        return "a table that may be cut in two"
    return ""


def _rows(table: Table[W]) -> list[_Row]:
    """A cell that spans is the same object in each of its places."""
    cells = {id(lines[0][0]): lines for row in table.rows for lines in row if lines}
    made = {key: _cell(lines) for key, lines in cells.items()}
    return [[made[id(lines[0][0])] if lines else None for lines in row] for row in table.rows]


def _cell(lines: Sequence[Sequence[Word]]) -> _Cell:
    box = Box(
        min(line[0].left for line in lines),
        lines[0][0].top,
        max(line[-1].right for line in lines),
        lines[-1][0].bottom,
    )
    return _Cell(lines, box, " ".join([word.text for line in lines for word in line]))


def _height(cell: _Cell) -> float:
    return cell.lines[0][0].bottom - cell.box.top


def _is_ruled_off(upper: Word, lower: Word, level: Sequence[Box]) -> bool:
    low, high = (upper.top + upper.bottom) / 2, (lower.top + lower.bottom) / 2
    return any(low < rule.top < high and rule.left < lower.left - FLUSH and rule.right > lower.right for rule in level)


def _torn(rows: list[_Row], level: Sequence[Box]) -> Iterator[bool]:
    """For each cell, whether its wording goes on in the next one to the right or below."""
    capitals = [any(cell and cell.text[0].isupper() for cell in column) for column in zip(*rows[1:] or rows)]
    for row, below in zip_longest(rows, rows[1:], fillvalue=()):
        for cell, right, under, capitalised in zip_longest(row, row[1:], below, capitals):
            if cell is None or cell is right or cell is under:
                continue
            if cell.text in _JOINING or (right and _share_brackets(cell, right)):
                yield True
            elif under and (_share_brackets(cell, under) or (capitalised and _wraps(cell, under))):
                yield not _is_ruled_off(cell.lines[-1][0], under.lines[0][0], level)


def _share_brackets(one: _Cell, other: _Cell) -> bool:
    return one.text.count("(") > one.text.count(")") and other.text.count(")") > other.text.count("(")


def _wraps(upper: _Cell, lower: _Cell) -> bool:

    last = upper.lines[-1]
    unfinished = len(last) > 1 and last[-1].text in _JOINING
    reads_on = (
        lower.text[0].islower()
        and lower.lines[0][0].text.rstrip(",.").isalpha()
        and upper.text[-1] not in ".:"
        and not last[0].monospaced
        and (len(last) >= WRAPPED or (upper.text[0].isupper() and len(last) > 1))
    )
    return (unfinished or reads_on) and lower.box.top - upper.box.bottom < NEXT_LINE * _height(lower)


def _merged(rows: list[_Row], level: Sequence[Box]) -> Iterator[bool]:
    """For each further line of a row's first cell, whether it and those beside it are a row of their own."""
    widths = [max((cell.box.right - cell.box.left for cell in column if cell), default=0) for column in zip(*rows)]
    for row in rows[1:]:
        label = row[0]
        for upper, lower in zip(label.lines, label.lines[1:]) if label else ():
            beside = [
                (above, line, width)
                for cell, width in zip(row[1:], widths[1:])
                if cell and cell is not label
                for above, line in zip(cell.lines, cell.lines[1:])
                if abs(line[0].bottom - lower[0].bottom) < FLUSH
            ]
            lines = [(upper, lower, widths[0]), *beside]
            afresh = not any(line[0].text[0].islower() or line[0].text[0] == "(" for _, line, _ in lines)
            unwrapped = afresh and 3 * sum(_is_unwrapped(*each) for each in lines) >= len(lines)
            yield bool(beside) and (unwrapped or _is_ruled_off(upper[0], lower[0], level))


def _is_unwrapped(upper: Sequence[Word], lower: Sequence[Word], width: float) -> bool:
    """Whether the first word of a line had room on the line before, or is one number under another."""
    word = lower[0]
    room = width - (upper[-1].right - upper[0].left) > word.right - word.left + word.bottom - word.top
    return (room and word.text[0].isupper()) or all(_NUMBER.fullmatch(each.text) for each in (upper[0], word))


def _is_two_columns(column: Sequence[_Cell | None]) -> bool:
    """Whether most cells have a wide gap, after which they go on flush with one another."""
    cells = {id(cell): cell for cell in column if cell}.values()
    rests = [rest for cell in cells if (rest := _after_gap(cell.lines[0]))]
    many = max(FEWEST + 1, len(cells) / 2)
    return len(rests) >= many and any(sum(_is_flush(one, other) for other in rests) >= many for one in rests[:3])


def _after_gap(line: Sequence[Word]) -> Box | None:
    """What follows the last wide gap, unless that only parts a sign, a bullet or a note from what it belongs to."""
    for at in range(len(line) - 1, 0, -1):
        before, word = line[at - 1], line[at]
        if word.left - before.right > GAP * (word.bottom - word.top) and word.text[0] not in "([%":
            marker = at == 1 and _MARKER.fullmatch(before.text)
            return None if marker else Box(word.left, word.top, line[-1].right, word.bottom)
    return None


def _is_amount(cell: _Cell | None) -> bool:
    return cell is not None and bool(_NUMBER.fullmatch(cell.text)) and not _YEAR.match(cell.text)


def _has_second_header(rows: list[_Row]) -> bool:
    """Whether new headings come among rows of amounts, and the amounts under them fill other columns."""
    amounts = [{at for at, cell in enumerate(row) if at and _is_amount(cell)} for row in rows]
    for number, row in enumerate(rows):
        if (
            amounts[number]
            or len({cell.text for cell in row[1:] if cell and any(map(str.isalpha, cell.text))}) < FEWEST
        ):
            continue
        above, below = ([each for each in part if len(each) > 1] for part in (amounts[:number], amounts[number:]))
        if min(len(above), len(below)) >= FEWEST and set().union(*above) != set().union(*below):
            return True
    return False


def _is_scattered(rows: list[_Row]) -> bool:
    """Whether words fill few of the places, and neither every column nor every row is named."""
    counts = [len({id(cell) for cell in row if cell}) for row in rows]
    few = sum(counts) < FILLED * len(rows) * len(rows[0]) and max(counts[:HEADER]) < len(rows[0])
    labelled = len({id(row[0]) for row in rows if row[0] and row[0] not in row[1:2]}) >= len(rows) - 1
    return few and not labelled and sum(_is_amount(cell) for row in rows for cell in row[1:]) < len(rows) / 2


def _goes_on(upper: list[_Row], lower: list[_Row], written: Sequence[Sequence[Word]]) -> bool:
    """Whether a table starts close under another and in its columns, with no title and no header of its own."""
    above, below = [cell for row in upper for cell in row if cell], [cell for cell in lower[0] if cell]
    foot, head = max(cell.box.bottom for cell in above), min(cell.box.top for cell in below)
    if not -FLUSH < head - foot < NEXT_ROW * _height(below[0]) or all(cell.lines[0][0].bold for cell in below):
        return False
    if any(foot < (line[0].top + line[0].bottom) / 2 < head for line in written if line):
        return False
    if not any(map(_is_amount, lower[0][1:])) and all(any(map(_is_amount, row[1:])) for row in lower[1:]):
        return False
    flush = sum(any(_is_flush(cell.box, other.box) for other in above) for cell in below)
    return flush > max(1, len(below) / 2)


def _leaves_out_rows(rows: list[_Row], written: Sequence[Sequence[Word]]) -> bool:
    """Whether text just over or under a table has wide gaps, and stands in its columns."""
    cells = [cell for row in rows for cell in row if cell]
    top, foot = min(cell.box.top for cell in cells), max(cell.box.bottom for cell in cells)
    left, right = min(cell.box.left for cell in cells), max(cell.box.right for cell in cells)
    height = _height(cells[0])
    reach = NEXT_ROW * height
    later = [cell.box for row in rows for cell in row[1:] if cell and cell is not row[0]]
    for low, high in ((top - reach, top), (foot + FLUSH, foot + reach + height)):
        near = [
            word
            for each in written
            for word in each
            if low < word.bottom < high and left < word.right and word.left < right
        ]
        for bottom in {round(word.bottom) for word in near}:
            entries = _entries(
                sorted((word for word in near if round(word.bottom) == bottom), key=lambda word: word.left)
            )
            flush = sum(any(_is_flush(entry, box) for box in later) for entry in entries)
            if len(entries) > 1 and flush > max(len(entries) - 2, (len(rows[0]) - 1) / 2):
                return True
    return False


def _entries(line: list[Word]) -> list[Box]:
    entries: list[Box] = []
    for word in line:
        if entries and word.left - entries[-1].right < GAP * (word.bottom - word.top):
            entries[-1] = entries[-1]._replace(right=word.right)
        else:
            entries.append(Box(word.left, word.top, word.right, word.bottom))
    return entries


def _is_flush(one: Box, other: Box) -> bool:
    left, right = one.left - other.left, one.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < FLUSH
