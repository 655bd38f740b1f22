"""The cells of one table, from its lines and the rules among them."""

from __future__ import annotations

from ..geometry import Box
from ..phrases import Cell, Cells, Line, Phrase, box_of
from ..rules import Rules, Ruling, merged
from .columns import at_narrow_gutters, place, ruled_columns, spaced_columns, under_headings
from .header import header_length, spread, stacked
from .rows import rows_of
from .spans import span_centred_rows, span_columns, span_inner_heading, span_ruled_rows

WHOLE = 0.9  # the share of a table's width that the rule under its header covers
MOST = 0.5  # the same for a rule between two rows that have no grid


def cells_of(lines: list[Line], ruling: Ruling, *, grid: bool) -> Cells:
    lines = lines if grid else at_narrow_gutters(lines)
    box, pairs = box_of(lines), list(zip(lines, lines[1:]))
    ruled = [_ruled_share(upper, lower, box, ruling.level) for upper, lower in pairs]
    over_labels = [ruling.level.part(upper.middle, lower.middle, box.left + upper.height) for upper, lower in pairs]
    header = header_length(lines, [share > WHOLE and over for share, over in zip(ruled, over_labels)])
    lines = lines[:header] + [under_headings(line, lines[header - 1]) for line in lines[header:]]
    columns = (
        ruled_columns(lines, ruling.upright, header)
        if grid
        else spaced_columns([line.phrases for line in lines], header)
    )
    if len(columns) < 2:
        return []
    for number, line in enumerate(lines):
        lines[number] = place(line, columns, ruling.upright, lines[number - 1] if 0 < number < header else None)
    if grid:
        span_columns(lines, columns, ruling.upright, header)
    else:
        spread(lines[:header], columns, ruling)
    _demote_stray_figures(lines[header:], len(columns))
    starts = [at for at in range(header, len(lines)) if at == header or ruled[at - 1] > (0 if grid else MOST)]
    groups = []
    for rows in rows_of([lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)])], columns):
        phrases = [[phrase for line in row for phrase in line.phrases] for row in rows]
        for row in phrases:
            if len(row) == 1 and row[0].first and not row[0].figure:
                span_inner_heading(row[0], columns)
        groups.append([row_cells(row, len(columns)) for row in phrases])
    body = [row for group in groups for row in group]
    span_ruled_rows(body, columns, ruling.level)
    for group in groups:
        span_centred_rows(group)
    return stacked(lines[:header], len(columns), ruling.level) + body


def _ruled_share(upper: Line, lower: Line, box: Box, level: Rules) -> float:
    rules = level.between(upper.middle + 0.1, lower.middle)
    if not rules:
        return 0
    stretches = merged(((max(rule.start, box.left), min(rule.end, box.right)) for rule in rules), upper.height)
    return sum(max(end - start, 0) for start, end in stretches) / (box.right - box.left)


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


def row_cells(phrases: list[Phrase], count: int) -> list[Cell]:
    cells: list[Cell] = [[] for _ in range(count)]
    for first, last in merged((phrase.first, phrase.last) for phrase in phrases):
        cell = [phrase for phrase in phrases if first <= phrase.first <= last]
        if len(cell) == len(phrases) and first == 0:
            last = first  # a heading inside the table is written once
        cells[int(first) : int(last) + 1] = [cell] * int(last - first + 1)
    return cells
