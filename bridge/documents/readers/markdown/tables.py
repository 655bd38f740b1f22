"""Tables whose cells may be merged, or may say something by their colour alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from . import colours, markup


class Cell(NamedTuple):
    text: str = ""
    fill: str = ""
    rows: int = 1  # that it spans. Some formats say this,
    continues: bool = False  # and others mark each cell that is a part of the one above it.


SPANNED = Cell(fill=colours.UNKNOWN)  # holds the place of a column that the cell before it spans


def table(rows: Iterable[Sequence[Cell]]) -> str:
    """A cell that spans rows is repeated in each."""
    lines = []
    above: dict[int, Cell] = {}
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            upper = above.get(column, SPANNED)
            if not cell.text and (cell.continues or upper.rows > 1):
                cell = upper._replace(rows=upper.rows - 1)
            cells.append(cell)
        above = dict(enumerate(cells))
        texts = [cell.text for cell in cells]
        if any(own.text for own in row) or not any(texts):
            fills = telling_fills(texts, {column: cell.fill for column, cell in above.items() if cell is not SPANNED})
            lines.append([fill_mark(fills[at]) if at in fills else text for at, text in enumerate(texts)])
    return markup.table(lines)


def fill_mark(fill: str) -> str:
    return f"[fill: {colours.name(fill)}]"


def telling_fills(texts: Sequence[str], fills: Mapping[int, str]) -> dict[int, str]:
    """The fills of a row's empty cells that stand out. A fill that runs along the row is decoration."""
    label = next((column for column, text in enumerate(texts) if text), None)
    if label is None and len(set(fills.values())) < 2:
        return {}
    band = "" if label is None else fills.get(label, "")
    return {
        column: fill
        for column, fill in fills.items()
        if colours.is_known(fill) and fill != band and not colours.alike(fill, colours.WHITE)
        if not any(texts[column : column + 1])
    }


def aligned(rows: Sequence[Sequence[tuple[int, Cell]]]) -> list[list[Cell]]:
    """Cells that are placed by their left edges, in the columns of the fullest row."""
    edges = [left for left, _ in max(rows, key=len, default=())]
    lined_up = []
    for row in rows:
        cells: list[Cell] = []
        for place, (left, cell) in enumerate(row):
            free = range(len(cells), len(edges) - (len(row) - place - 1))
            column = min(free, key=lambda at: abs(edges[at] - left))
            cells += [*[SPANNED] * (column - len(cells)), cell]
        lined_up.append(cells)
    return lined_up
