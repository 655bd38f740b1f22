"""Where level rules of one width lie over one another, and so mark the sides of a table that has no grid."""

from __future__ import annotations

from ..geometry import Box
from ..phrases import Line, Phrase
from ..rules import Rule, Rules, merged

SAME_END = 3.0  # points
NARROWEST = 60.0  # points
ROW = 30.0  # points; more than the height of a row, and less than the width of a column
LABEL = 5  # words; a label has fewer
CELL_GAP = 6.0  # points; a rule may be drawn cell by cell
LEVEL = 1.5  # points between the middles of two cells of a row
MOST = 0.6


def stacks(level: Rules) -> list[Box]:
    """The narrowest first, since the rules at the head and foot of a page enclose all the others."""
    heights: dict[float, list[Rule]] = {}
    for rule in level.all:
        heights.setdefault(rule.at, []).append(rule)
    found: list[Box] = []
    for at, rules in heights.items():
        for left, right in merged(((rule.start, rule.end) for rule in rules), CELL_GAP):
            if right - left < NARROWEST:
                continue
            for number, box in enumerate(found):
                if abs(box.left - left) < SAME_END and abs(box.right - right) < SAME_END:
                    found[number] = box._replace(bottom=at)
                    break
            else:
                found.append(Box(left, at, right, at))
    return sorted((box for box in found if box.bottom - box.top > 2 * SAME_END), key=lambda box: box.right - box.left)


def stands_alone(box: Box, lines: list[Line], others: list[Box], level: Rules) -> bool:
    """Whether text lies beside a stack without belonging to its rows, as it would beside the rules over totals."""
    if _is_inside_wider(box, level):
        return False
    neighbours = [each for each in others if each.top < box.bottom and each.bottom > box.top and each != box]
    preceded = any(each.right < box.left for each in neighbours)
    rows = beside = joined = 0
    for line in lines:
        if box.top < line.middle < box.bottom:
            inner = [each for each in line.phrases if box.left < each.centre < box.right]
            outer = [each for each in line.phrases if each not in inner]
            beside += bool(outer)
            if len(inner) > 1:
                rows += 1
                joined += any(
                    _in_row(each, inner[0], neighbours if preceded or not inner[0].value else []) for each in outer
                )
    return rows > 1 and beside > 0 and joined < MOST * rows


def _is_inside_wider(box: Box, level: Rules) -> bool:
    """The rules within a group of rows stop short of its label."""
    wider = [
        rule.at
        for rule in level.between(box.top - ROW, box.bottom + ROW)
        if rule.start < box.left + SAME_END
        and rule.end > box.right - SAME_END
        and rule.end - rule.start > box.right - box.left + ROW
    ]
    return bool(wider) and wider[0] < box.bottom and wider[-1] > box.top


def _in_row(phrase: Phrase, first: Phrase, neighbours: list[Box]) -> bool:
    """Whether a phrase outside a stack is a cell of the row that starts inside it with `first`."""
    fenced = any(box.left < phrase.centre < box.right and not box.left < first.centre < box.right for box in neighbours)
    cell = (len(phrase.words) < LABEL and not phrase.lower) or (first.figure and phrase.left < first.left)
    return cell and not fenced and abs(phrase.middle - first.middle) < LEVEL
