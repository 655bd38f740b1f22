"""Which cells lie under a black rectangle that is drawn on a sheet. Lengths are in points."""

from __future__ import annotations

from typing import NamedTuple

from ..markdown import markup
from ..markdown.black_boxes import LEAST_COVER
from .addresses import LAST_COLUMN
from .sheets import Sheet

CHARACTER_WIDTH = 5.25  # Excel measures a column's width in these
_USUAL_HEIGHT, _USUAL_WIDTH = 15, 48


class Edge(NamedTuple):
    """A place along a sheet's rows or columns."""

    cell: int
    offset: float  # which may reach past that cell


class Ruler:
    def __init__(self, usual: float) -> None:
        self.sizes: dict[int, float] = {}
        self.usual = usual

    def size(self, cell: int) -> float:
        return self.sizes.get(cell, self.usual)

    def reached(self, start: Edge, end: Edge) -> range:
        """The rows or columns that a box lies over by enough to hide something."""
        (first, offset), (last, rest) = self._settled(start), self._settled(end)
        if first == last:
            return range(first, first + (rest - offset > LEAST_COVER))
        return range(first + (self.size(first) - offset <= LEAST_COVER), last + (rest > LEAST_COVER))

    def _settled(self, edge: Edge) -> Edge:
        cell, offset = edge
        while offset > self.size(cell) and cell - edge.cell < LAST_COLUMN:
            cell, offset = cell + 1, offset - self.size(cell)
        return Edge(cell, offset)


class Grid:
    def __init__(self) -> None:
        self.rows, self.columns = Ruler(_USUAL_HEIGHT), Ruler(_USUAL_WIDTH)

    def cover(self, sheet: Sheet, left: Edge, top: Edge, right: Edge, bottom: Edge) -> None:
        """A box also hides a merged cell that it meets, and a long text that runs on from the left."""
        rows, columns = self.rows.reached(top, bottom), self.columns.reached(left, right)
        if not rows or not columns:
            return
        places = [(down[0], across[0]) for down, across in sheet.merged if _meet(down, rows) and _meet(across, columns)]
        for row in (number for number in sheet.numbers() if number in rows):
            cells = sheet.row(row)
            places += [(row, column) for column in columns[: len(cells)]]
            nearest = max((column for column, text in enumerate(cells[: columns.start + 1]) if text), default=0)
            if len(sheet.cell(row, nearest)) * CHARACTER_WIDTH > sum(
                map(self.columns.size, range(nearest, columns.start))
            ):
                places.append((row, nearest))
        for row, column in places:
            if sheet.cell(row, column):
                sheet.put(row, column, markup.COVERED_MARK)


def _meet(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)
