"""Signs in a table's own cells that it was misread."""

from __future__ import annotations

from ..phrases import Cell, Cells

FEWEST = 2  # rows, and
SHARE = 0.15  # the share of the rows, that must show a sign


def doubt(cells: Cells) -> str:
    """Why the table may be wrong, or nothing."""
    many = max(FEWEST, SHARE * len(cells))
    piled = any(len(cell) > 2 and all(each.value for each in cell) for row in cells for cell in row[1:])
    if piled or sum(map(_has_loose_figure, cells[1:])) >= many:
        return "a table whose figures do not each fall in one cell"

    if any(map(_crosses, cells[:3], cells[1:])):
        return "a table whose headings are unclear"
    return ""


def _has_loose_figure(row: list[Cell]) -> bool:
    """One figure over several columns, or several in one cell. One in brackets is the error of the figure before it."""
    spread = any(one is other and one and one[0].value for one, other in zip(row, row[1:]))
    figures = (cell for cell in row if all(phrase.figure for phrase in cell))
    return spread or any(sum(each.value and each.text[0] not in "([" for each in cell) > 1 for cell in figures)


def _crosses(upper: list[Cell], lower: list[Cell]) -> bool:
    """Whether a heading that spans stands half under another that does."""
    above = [bool(one) and one is other for one, other in zip(upper, upper[1:])]
    below = [bool(one) and one is other and not one[0].figure for one, other in zip(lower, lower[1:])]
    return any(
        below[at] and not above[at] and upper[at] and upper[at + 1] and any(above[max(at - 1, 0) : at + 2])
        for at in range(len(below))
    )
