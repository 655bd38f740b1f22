"""Where level rules of one width lie over one another, and so mark the sides of a table that has no grid."""

from __future__ import annotations

from .geometry import Box
from .phrases import Line, Phrase
from .rules import Rule, Rules, merged

SAME_END = 3.0  # points
NARROWEST = 60.0  # points
CELL_GAP = 6.0  # points; a rule may be drawn cell by cell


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
    wider = [
        rule
        for rule in level.between(box.top, box.bottom)
        if rule.start < box.left + SAME_END
        and rule.end > box.right - SAME_END
        and rule.end - rule.start > box.right - box.left + NARROWEST / 2
    ]
    if len(wider) > 1:
        return False
    rows = [line for line in lines if box.top < line.middle < box.bottom]
    neighbours = [each for each in others if each.top < box.bottom and each.bottom > box.top and each != box]
    within = beside = joined = 0
    for line in rows:
        inner = [each for each in line.phrases if box.left < each.centre < box.right]
        outer = [each for each in line.phrases if each not in inner]
        beside += bool(outer)
        if len(inner) > 1:
            within += 1
            own = any(each.left - SAME_END < inner[0].left and each.right < box.left for each in neighbours)
            joined += any(_in_row(each, inner, [] if inner[0].value and not own else neighbours) for each in outer)
    return within > 1 and beside > 0 and joined < 0.6 * within


def _in_row(phrase: Phrase, row: list[Phrase], neighbours: list[Box]) -> bool:
    fenced = any(
        box.left < phrase.centre < box.right and not box.left < row[0].centre < box.right for box in neighbours
    )
    cell = len(phrase.words) < 5 or (row[0].figure and phrase.left < row[0].left)
    return cell and not fenced and abs(phrase.middle - row[0].middle) < 1.5
