"""Cells that cover several columns or rows."""

from __future__ import annotations

from collections.abc import Sequence

from ..phrases import Cell, Cells, Line, Phrase, box_of
from ..rules import Rules
from .columns import Column

CENTRED = 0.3  # how far the middle of a label may be from that of its rows
LEADING = 1.5  # the most from the middle of one line of a cell to the next
PADDING = 3.0  # the most between a row's text and its rule


def span_columns(lines: list[Line], columns: Sequence[Column], upright: Rules, header: int) -> None:
    """A phrase covers the columns as far as the rules on either side of it, in a table that draws them."""
    gutters = list(zip(columns, columns[1:]))
    drawn = [[upright.part(left.centre, right.centre, line.middle) for left, right in gutters] for line in lines]
    undrawn = [0] * len(columns)
    for line, borders in zip(lines[header:], drawn[header:]):
        for before, after in zip(line.phrases, line.phrases[1:]):
            undrawn[before.last] += after.first == before.last + 1 and not borders[before.last]
    for number, (line, borders) in enumerate(zip(lines, drawn)):
        for phrase in line.phrases if any(borders) or number < header else ():
            first, last = phrase.first, phrase.last
            while first > 0 and not borders[first - 1]:
                first -= 1
            while last < len(borders) and not borders[last]:
                last += 1
            alone = all(each.first == phrase.first or not first <= each.first <= last for each in line.phrases)
            heads_group = number < header - 1 and phrase.first > 0
            if alone and (heads_group or max(undrawn[first:last], default=0) < 2):
                phrase.first, phrase.last = first, last


def span_inner_heading(phrase: Phrase, columns: Sequence[Column]) -> None:
    """A heading that is a row of its own covers the columns of figures, if it is centred over them."""
    if abs((columns[1].left + columns[-1].right) / 2 - phrase.centre) < 2 * phrase.height:
        phrase.first, phrase.last = 1, len(columns) - 1
    elif abs((columns[0].left + columns[-1].right) / 2 - phrase.centre) < phrase.height:
        phrase.first = phrase.last = 0


def span_ruled_rows(rows: Cells, columns: Sequence[Column], level: Rules) -> None:
    """Where the rule between two rows stops short of a column, that column's cell covers both."""
    open_above = [
        [False] * len(columns),
        *(_open(upper, lower, columns, level) for upper, lower in zip(rows, rows[1:])),
    ]
    for column in range(len(columns)):
        starts = [number for number, row in enumerate(open_above) if not row[column]]
        for start, end in zip(starts, [*starts[1:], len(rows)]):
            group = rows[start:end]
            pieces = [row[column] for row in group if row[column]]
            if len(group) < 2 or not pieces:
                continue
            beyond = [cell for row in rows[max(start - 1, 0) : start] + rows[end : end + 1] for cell in row[:column]]
            own = [[cell for cell in row if cell not in beyond] for row in group]
            if _is_boxed(own, columns[column], level) and _is_one(pieces, len(group)):
                pieces[0] += [phrase for piece in pieces[1:] for phrase in piece if phrase not in pieces[0]]
                for row in group:
                    row[:] = [pieces[0] if cell in pieces else cell for cell in row]
                    row[column] = pieces[0]


def _open(upper: list[Cell], lower: list[Cell], columns: Sequence[Column], level: Rules) -> list[bool]:
    """For each column, whether a rule between two rows crosses other columns but not this one."""
    low, high = min(cell[-1].middle for cell in upper if cell), max(cell[0].middle for cell in lower if cell)
    rules = level.between(low, high)
    drawn = [rule for rule in rules if rule.drawn]  # two cells may well have one colour
    ruled = any(rule.start <= each.left + 1 and rule.end >= each.right + 1 for rule in drawn for each in columns)
    return [ruled and not any(rule.start < column.centre < rule.end for rule in rules) for column in columns]


def _is_boxed(rows: Cells, column: Column, level: Rules) -> bool:
    phrases = [phrase for row in rows for cell in row for phrase in cell]
    box, height = box_of(phrases), phrases[0].height
    roofed = level.part(box.top - PADDING * height, box.top + height / 2, column.centre)
    return roofed and level.part(box.bottom - height / 2, box.bottom + PADDING * height, column.centre)


def _is_one(pieces: list[Cell], rows: int) -> bool:
    """Some tables rule only their figures, and then each row has its own label."""
    if pieces[0][0].figure and any(piece[0].figure for piece in pieces[1:]):
        return False
    close = all(
        lower[0].middle - upper[-1].middle < LEADING * lower[0].height for upper, lower in zip(pieces, pieces[1:])
    )
    reads_on = all(lower[0].lower or lower[0].order == upper[-1].order + 1 for upper, lower in zip(pieces, pieces[1:]))
    return close and (len(pieces) < rows or (reads_on and (rows == 2 or pieces[1][0].lower)))


def span_centred_rows(rows: Cells) -> None:
    """Labels in the first columns that are each centred on a group of rows cover them, with or without rules."""
    for column in range(len(rows[0]) - 1):
        labels = [row[column] for row in rows if row[column]]
        if not 0 < 2 * len(labels) <= len(rows) or not all(any(row[column + 1 :]) for row in rows):
            return
        boxes = [box_of([phrase for cell in row[column + 1 :] for phrase in cell]) for row in rows]
        covers: list[Cell] = []
        for label in labels:
            box, start = box_of(label), len(covers)
            offsets = {
                end: (boxes[start].top + boxes[end].bottom - box.top - box.bottom) / 2
                for end in range(start + 1, len(rows))
            }
            end = next((end for end, offset in offsets.items() if abs(offset) < CENTRED * label[0].height), None)
            if end is None:
                return
            covers += [label] * (end + 1 - start)
        if len(covers) != len(rows) or any(row[column] not in ([], label) for row, label in zip(rows, covers)):
            return
        for row, label in zip(rows, covers):
            row[column] = label
