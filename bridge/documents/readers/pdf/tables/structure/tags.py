"""Tables that the PDF's tags describe. The tags give the rows and cells, and position the columns, since blank cells
are often left out and spans seldom stated."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from ..geometry import TaggedTable, Word
from ..phrases import CURRENCIES, SUFFIXES, Cells, Line, Phrase, box_of, lines_of, phrase_of, phrases_of
from ..rules import Rules, Ruling
from .cells import row_cells
from .columns import Column, locate, ruled_columns, spaced_columns
from .header import spread
from .spans import span_columns, span_ruled_rows

MOST_HEADER_ROWS = 4
MOST_WORDS = 200  # a cell with more holds a part of the page: the table is there for layout


def tagged_cells(table: TaggedTable[Word], ruling: Ruling) -> Cells:
    """Nothing if the tags describe no table, or do not agree with the page."""
    rows = [[_block(cell) if cell else None for cell in _with_signs(row)] for row in table if any(row)]
    lines = [Line(sorted(filter(None, row), key=lambda block: block.left)) for row in rows]
    if sum(len(line.phrases) > 1 for line in lines) < 2 or any(len(cell) > MOST_WORDS for row in table for cell in row):
        return []
    if any(before.right > after.left + 2 for line in lines for before, after in zip(line.phrases, line.phrases[1:])):
        return []
    columns = _as_tagged(rows) or _by_position(lines, ruling)
    if any(before.last >= after.first for line in lines for before, after in zip(line.phrases, line.phrases[1:])):
        return []
    blocks = [row_cells(line.phrases, len(columns)) for line in lines]
    span_ruled_rows(blocks, columns, ruling.level)
    parts = {
        id(cell): [each for block in cell for each in phrases_of(block.words, Rules())]
        for row in blocks
        for cell in row
    }
    if any(sum(each.value for each in line.phrases) > 1 for cell in parts.values() for line in lines_of(cell)):
        return []  # one cell holds what is printed as several columns
    return [[parts[id(cell)] for cell in row] for row in blocks]


def _with_signs(row: Sequence[Sequence[Word]]) -> list[list[Word]]:
    """Accounts that were set in HTML give a currency sign and a closing bracket each a cell of its own."""
    cells: list[list[Word]] = []
    for cell in row:
        signed = (
            cells and len(cells[-1]) == 1 and cells[-1][0].text in CURRENCIES and cell and not cell[0].text[0].isalpha()
        )
        closes = (
            cells and cells[-1] and len(cell) == 1 and cell[0].text in SUFFIXES and cells[-1][-1].text[-1].isdigit()
        )
        if signed or (closes and cell[0].left - cells[-1][-1].right < cell[0].bottom - cell[0].top):
            cells[-1] += cell
        else:
            cells.append(list(cell))
    return cells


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
    header = max(1, len(list(takewhile(lambda line: line.bold, lines[:MOST_HEADER_ROWS]))))
    grid = len({round(rule.at) for rule in upright.all}) + 1 >= max(len(line.phrases) for line in lines)
    columns = (
        ruled_columns(lines, upright, header) if grid else spaced_columns([line.phrases for line in lines], header)
    )
    for line in lines:
        for block in line.phrases:
            locate(block, columns, upright)
    if grid:
        span_columns(lines, columns, upright, header)
    else:
        spread(lines[:header], columns, ruling)
    return columns
