"""The cells of one table, from its lines and the rules among them."""

from __future__ import annotations

from collections.abc import Sequence

from .columns import Column, place, ruled_columns, spaced_columns, under_headings
from .geometry import Box
from .header import centre, header_length, spread, stacked
from .phrases import Line, Phrase, box_of
from .rows import rows_of
from .rules import Rules, Ruling, merged

Cell = list[Phrase]  # a cell that spans is the same list in each of its places
Cells = list[list[Cell]]
WHOLE = 0.9  # the share of a table's width that the rule under its header covers
MOST = 0.5  # the same for a rule between two rows that have no grid


def cells_of(lines: list[Line], ruling: Ruling, *, grid: bool) -> Cells:
    box = box_of(lines)
    ruled = [_ruled_share(upper, lower, box, ruling.level) for upper, lower in zip(lines, lines[1:])]
    header = header_length(
        lines,
        [
            share > WHOLE and ruling.level.part(upper.middle, lower.middle, box.left + upper.height)
            for share, upper, lower in zip(ruled, lines, lines[1:])
        ],
    )
    lines[header:] = [under_headings(line, lines[header - 1]) for line in lines[header:]]
    if grid:
        columns = ruled_columns(lines, ruling.upright, header)
    else:
        columns = spaced_columns([line.phrases for line in lines], header)
    if len(columns) < 2:
        return []
    for number, line in enumerate(lines):
        lines[number] = place(line, columns, ruling.upright, lines[:number] if number < header else ())
    if grid:
        spread_to_rules(lines, columns, ruling.upright, header)
    else:
        spread(lines[:header], columns, ruling)
    _demote_stray_figures(lines[header:], len(columns))
    bands: list[list[Line]] = []
    for number in range(header, len(lines)):
        if number == header or ruled[number - 1] > (0 if grid else MOST):
            bands.append([])
        bands[-1].append(lines[number])
    rows = rows_of(bands, columns)
    for row in rows:
        if len(row) == len(row[0].phrases) == 1 and row[0].phrases[0].first and not row[0].phrases[0].figure:
            centre(row[0].phrases[0], columns)
    body = [row_cells([phrase for line in row for phrase in line.phrases], len(columns)) for row in rows]
    span_rows(body, columns, ruling.level)
    starts = [number for number, row in enumerate(rows) if any(row[0] is band[0] for band in bands)]
    for start, end in zip(starts, [*starts[1:], len(rows)]):
        _span_centred(body[start:end])
    return stacked(lines[:header], len(columns), ruling.level) + body


def _demote_stray_figures(lines: list[Line], count: int) -> None:
    """A date or a reference alone on a line, in a column of text, is more of that text."""
    words, figures = [0] * count, [0] * count
    for line in lines:
        for phrase in line.phrases:
            (figures if phrase.figure else words)[phrase.first] += 1
    for line in lines:
        phrase = line.phrases[0]
        if len(line.phrases) == 1 and phrase.first and words[phrase.first] > figures[phrase.first]:
            phrase.figure = phrase.value = False


def _ruled_share(upper: Line, lower: Line, box: Box, level: Rules) -> float:
    rules = level.between(upper.middle + 0.1, lower.middle)
    if not rules:
        return 0
    stretches = merged(((max(rule.start, box.left), min(rule.end, box.right)) for rule in rules), upper.height)
    return sum(max(end - start, 0) for start, end in stretches) / (box.right - box.left)


def spread_to_rules(lines: list[Line], columns: Sequence[Column], upright: Rules, header: int) -> None:
    """A phrase covers the columns as far as the rules on either side of it, in a table that draws them."""
    centres = [(column.left + column.right) / 2 for column in columns]
    gutters = range(len(columns) - 1)
    drawn = [[upright.part(centres[at], centres[at + 1], line.middle) for at in gutters] for line in lines]
    undrawn = [0] * len(columns)
    for line, borders in zip(lines[header:], drawn[header:]):
        for before, after in zip(line.phrases, line.phrases[1:]):
            if after.first == before.last + 1 and not borders[before.last]:
                undrawn[before.last] += 1
    for number, (line, borders) in enumerate(zip(lines, drawn)):
        for phrase in line.phrases if any(borders) or number < header else ():
            first, last = phrase.first, phrase.last
            while first > 0 and not borders[first - 1]:
                first -= 1
            while last < len(borders) and not borders[last]:
                last += 1
            alone = not any(
                each is not phrase and first <= each.first <= last and each.first != phrase.first
                for each in line.phrases
            )
            if alone and (max(undrawn[first:last], default=0) < 2 or (number < header - 1 and phrase.first)):
                phrase.first, phrase.last = first, last


def row_cells(phrases: list[Phrase], count: int) -> list[Cell]:
    cells: list[Cell] = [[] for _ in range(count)]
    for first, last in merged((phrase.first, phrase.last) for phrase in phrases):
        cell = [phrase for phrase in phrases if first <= phrase.first <= last]
        if len(cell) == len(phrases) and first == 0:
            last = first  # a heading inside the table is written once
        cells[int(first) : int(last) + 1] = [cell] * int(last - first + 1)
    return cells


def span_rows(rows: Cells, columns: Sequence[Column], level: Rules) -> None:
    """Where the rule between two rows stops short of a column, that column's cell covers both."""
    centres = [(column.left + column.right) / 2 for column in columns]
    open_above = [[False] * len(columns)]
    for upper, lower in zip(rows, rows[1:]):
        low = min(cell[-1].middle for cell in upper if cell)
        high = max(cell[0].middle for cell in lower if cell)
        rules = level.between(low, high)
        closed = [any(rule.start < centre < rule.end for rule in rules) for centre in centres]
        whole = any(
            rule.start <= column.left + 1 and rule.end >= column.right + 1 for rule in rules for column in columns
        )
        open_above.append([whole and not each for each in closed])
    for column in range(len(columns)):
        starts = [number for number, row in enumerate(open_above) if not row[column]]
        for start, end in zip(starts, [*starts[1:], len(rows)]):
            pieces = [row[column] for row in rows[start:end] if row[column]]
            if end - start > 1 and pieces and _one_cell(pieces, rows[start:end], level, centres[column]):
                pieces[0] += [phrase for piece in pieces[1:] for phrase in piece if phrase not in pieces[0]]
                for row in rows[start:end]:
                    for at in range(len(columns)):
                        if at == column or any(row[at] is piece for piece in pieces):
                            row[at] = pieces[0]


def _span_centred(rows: Cells) -> None:
    """Labels in the first columns that are each centred on a group of rows cover them, with or without rules."""
    for column in range(len(rows[0]) - 1 if len(rows) > 1 else 0):
        rests = [[phrase for cell in row[column + 1 :] for phrase in cell] for row in rows]
        labels = [row[column] for row in rows if row[column]]
        if not all(rests) or not 0 < 2 * len(labels) <= len(rows):
            return
        boxes = [box_of(rest) for rest in rests]
        covers: list[Cell] = []
        for label in labels:
            box, start = box_of(label), len(covers)
            ends = (
                end
                for end in range(start + 1, len(rows))
                if abs(boxes[start].top + boxes[end].bottom - box.top - box.bottom) < 0.6 * label[0].height
            )
            covers += [label] * (next(ends, start - 1) + 1 - start)
        if (
            len(covers) != len(rows)
            or len(set(map(id, covers))) < len(labels)
            or any(row[column] and row[column] is not label for row, label in zip(rows, covers))
        ):
            return
        for row, label in zip(rows, covers):
            row[column] = label


def _one_cell(pieces: list[Cell], rows: Cells, level: Rules, centre: float) -> bool:
    """Some tables rule only their figures, and then each row has its own label."""
    phrases = [phrase for row in rows for cell in row for phrase in cell]
    box, height = box_of(phrases), pieces[0][0].height
    if not (
        level.part(box.top - 3 * height, box.top + height / 2, centre)
        and level.part(box.bottom - height / 2, box.bottom + 3 * height, centre)
    ):
        return False
    if len(pieces) == 1:
        return True
    if any(piece[0].figure for piece in pieces[1:]) and pieces[0][0].figure:
        return False
    steps = [lower[0].middle - upper[-1].middle for upper, lower in zip(pieces, pieces[1:])]
    return max(steps) < 1.5 * height and (
        len(pieces) < len(rows) or len(rows) == 2 or all(piece[0].lower for piece in pieces[1:])
    )
