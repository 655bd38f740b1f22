"""Tables that the PDF's tags describe. The tags give the rows and cells, and position the columns, since blank cells
are often left out and spans seldom stated."""

from __future__ import annotations

from collections.abc import Sequence

from .cells import Cells, row_cells, span_rows, spread_to_rules
from .columns import Column, covered, ruled_columns, spaced_columns
from .geometry import TaggedTable, Word
from .header import spread
from .phrases import Line, Phrase, box_of, lines_of, phrase_of, phrases_of
from .rules import Rules, Ruling

MOST_WORDS = 200  # a cell with more holds a part of the page: the table is there for layout


def tagged_cells(table: TaggedTable[Word], ruling: Ruling) -> Cells:
    """Nothing if the tags describe no table, or do not agree with the page."""
    rows = [[_block(cell) if cell else None for cell in row] for row in table if any(row)]
    lines = [Line(sorted(filter(None, row), key=lambda block: block.left)) for row in rows]
    if sum(len(line.phrases) > 1 for line in lines) < 2 or any(len(cell) > MOST_WORDS for row in table for cell in row):
        return []
    if any(before.right > after.left + 2 for line in lines for before, after in zip(line.phrases, line.phrases[1:])):
        return []
    columns = _as_tagged(rows) or _by_position(lines, ruling)
    if any(before.last >= after.first for line in lines for before, after in zip(line.phrases, line.phrases[1:])):
        return []
    blocks = [row_cells(line.phrases, len(columns)) for line in lines]
    span_rows(blocks, columns, ruling.level)
    return [
        [[phrase for block in cell for phrase in phrases_of(block.words, Rules())] for cell in row] for row in blocks
    ]


def _block(words: Sequence[Word]) -> Phrase:
    """A whole cell as one phrase."""
    block = phrase_of([word for line in lines_of(map(Phrase, words)) for each in line.phrases for word in each.words])
    block.left, block.top, block.right, block.bottom = box_of(words)
    return block


def _as_tagged(rows: list[list[Phrase | None]]) -> list[Column]:
    """The columns of rows that all have the same number of cells, if those do stand side by side."""
    if len(set(map(len, rows))) > 1:
        return []
    stacks = [blocks for column in zip(*rows) if (blocks := [block for block in column if block])]
    stacks.sort(key=lambda blocks: blocks[0].left)
    columns = [Column(box.left, box.right) for box in map(box_of, stacks)]
    if any(before.right > after.left + 2 for before, after in zip(columns, columns[1:])):
        return []
    for number, blocks in enumerate(stacks):
        for block in blocks:
            block.first = block.last = number
    return columns


def _by_position(lines: list[Line], ruling: Ruling) -> list[Column]:
    box = box_of([block for line in lines for block in line.phrases])
    upright = Rules(
        rule for rule in ruling.upright.between(box.left, box.right) if rule.start < box.bottom and rule.end > box.top
    )
    header = 1 + next(
        (
            number
            for number, line in enumerate(lines[:3])
            if not all(each.bold for each in lines[min(number + 1, len(lines) - 1)].phrases)
        ),
        0,
    )
    grid = len({round(rule.at) for rule in upright.all}) + 1 >= max(len(line.phrases) for line in lines)
    columns = (
        ruled_columns(lines, upright, header) if grid else spaced_columns([line.phrases for line in lines], header)
    )
    for line in lines:
        for block in line.phrases:
            under = covered(columns, block.left + 0.5, block.right - 0.5) or [0]
            block.first, block.last = under[0], under[-1]
    if grid:
        spread_to_rules(lines, columns, upright, header)
    else:
        spread(lines[:header], columns, ruling.level)
    return columns
