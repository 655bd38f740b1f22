"""Where rules that meet one another fence off a table."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from ..geometry import Box
from ..phrases import Line, Phrase, lines_of
from ..rules import TOUCH, Rule, Rules, Ruling

EDGE = 4.0  # points; an upright rule this close to the side of a grid is its frame
OUTSKIRTS = 3  # from the middle of the outermost row of a grid to that of a row outside it
NOTE_WORDS = 12  # a full-width row with more words at the top or the foot is a title or a note
TOTALS = 2  # rows that may follow a grid
LEVEL = 1.5  # points between the middles of two cells of a row
NEARLY_ALL = 0.8


def grids(ruling: Ruling) -> list[tuple[Box, Ruling]]:
    """Each set of connected rules with an upright one inside it. The smallest is first: a frame may hold a table."""
    found = []
    for level, upright in _connected(ruling):
        box = Box(
            min(min(rule.start for rule in level), min(rule.at for rule in upright)),
            min(min(rule.at for rule in level), min(rule.start for rule in upright)),
            max(max(rule.end for rule in level), max(rule.at for rule in upright)),
            max(max(rule.at for rule in level), max(rule.end for rule in upright)),
        )
        if any(box.left + EDGE < rule.at < box.right - EDGE for rule in upright):
            found.append((box, Ruling(Rules(level), Rules(upright))))
    return sorted(found, key=lambda grid: (grid[0].right - grid[0].left) * (grid[0].bottom - grid[0].top))


def _connected(ruling: Ruling) -> Iterator[tuple[list[Rule], list[Rule]]]:
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in ruling.upright.all:
        near = ruling.level.between(upright.start - TOUCH, upright.end + TOUCH)
        met = {rule for rule in near if rule.start - TOUCH <= upright.at <= rule.end + TOUCH}
        if not met:
            continue
        uprights, others = [upright], []
        for group in groups:
            if met.isdisjoint(group[0]):
                others.append(group)
            else:
                met |= group[0]
                uprights += group[1]
        groups = [*others, (met, uprights)]
    return ((list(level), upright) for level, upright in groups)


def fenced(box: Box, ruling: Ruling, phrases: list[Phrase]) -> Iterator[list[Line]]:
    """The lines of each table in a grid, without the titles and notes that share its frame."""
    inner = Rules(rule for rule in ruling.upright.all if box.left + EDGE < rule.at < box.right - EDGE)
    within = [each for each in phrases if box.top < each.middle < box.bottom and box.left < each.centre < box.right]
    tables: list[list[Line]] = [[]]
    undivided: list[Line] = []
    for line in lines_of(within):
        if not (inner.part(box.left, box.right, line.middle) or line.values):
            undivided.append(line)
            continue
        table = tables[-1]
        if not table or any(each.caption for each in undivided) or _other_columns(table[-1], line, inner):
            head = _rows_among(undivided[::-1])[::-1]
            table += _rows_among(undivided[: len(undivided) - len(head)]) if table else []
            tables.append([*head, line])
        else:
            table += [*undivided, line]
        undivided = []
    tables[-1] += _rows_among(undivided)
    return iter(tables[1:])


def _other_columns(upper: Line, lower: Line, upright: Rules) -> bool:
    """Whether two tables touch here: each has several rules that stop short of the other."""
    above, below = ([rule.at for rule in upright.all if rule.start < line.middle < rule.end] for line in (upper, lower))
    shared = sum(any(abs(one - other) < EDGE for other in below) for one in above)
    spaced = lower.top - upper.bottom > upper.height and not lower.values
    return min(len(above), len(below)) - shared > (1 if spaced else shared + 1)


def is_complete(lines: list[Line], upright: Rules) -> bool:
    """Whether rules part all the columns: they stand between all the headings, or on most lines before every figure."""

    def unparted(line: Line) -> list[Phrase]:
        pairs = zip(line.phrases, line.phrases[1:])
        return [after for before, after in pairs if not upright.part(before.right - 1, after.left + 1, after.middle)]

    header = list(takewhile(lambda line: not line.values, lines))
    rows = [line for line in lines if line.values]
    headed = any(len(line.phrases) > 1 for line in header) and not any(map(unparted, header))
    if headed and all(len(unparted(line)) < len(line.phrases) - 1 for line in rows):
        return True
    open_rows = sum(any(phrase.value for phrase in unparted(line)) for line in rows)
    return open_rows < max(2, len(rows) / 2) or len(rows) < len(lines) / 4


def with_outskirts(lines: list[Line], box: Box, ruling: Ruling, phrases: list[Phrase]) -> list[Line]:
    """With the labels, header and totals just outside a grid. Nothing if the grid is only the top of a table."""
    own = [phrase for line in lines for phrase in line.phrases]
    known = set(own)
    others = [phrase for phrase in phrases if phrase not in known]
    borders = [rule.at for rule in ruling.upright.all if box.left + EDGE < rule.at < box.right - EDGE]
    near = lines_of(each for each in others if each.right > box.left and each.left < box.right)
    above = (
        _in_columns([line for line in near[::-1] if line.middle < box.top], lines[0], borders)
        if lines[0].values
        else []
    )
    below = _in_columns([line for line in near if line.middle > box.bottom], lines[-1], borders)
    if len(below) >= len(lines):
        return []
    below = list(takewhile(lambda line: line.values, below)) if len(below) <= TOTALS else []
    labels = _labels(
        lines, [each for each in others if each.right < box.left + EDGE and box.top < each.middle < box.bottom]
    )
    return [*above[:1], *(lines_of(own + labels) if labels else lines), *below]


def _in_columns(lines: list[Line], last: Line, borders: list[float]) -> list[Line]:
    found: list[Line] = []
    for line in lines:
        crosses = any(each.left + 2 < border < each.right - 2 for each in line.phrases for border in borders)
        places = {sum(border < each.centre for border in borders) for each in line.phrases}
        if crosses or line.caption or abs(line.middle - last.middle) > OUTSKIRTS * last.height:
            break
        if len(places) > 1:
            found.append(line)
        elif not found or not line.phrases[0].lower:
            break
        last = line
    return found


def _labels(lines: list[Line], left: list[Phrase]) -> list[Phrase]:
    """What stands to the left of a grid of figures, if each row has its own there."""
    rows = [line for line in lines if line.values]
    labels = [line.phrases[-1] for line in lines_of(left)]
    named = sum(any(abs(label.middle - row.middle) < LEVEL and not label.lower for label in labels) for row in rows)
    figures = sum(row.phrases[0].value for row in rows)
    return labels if min(named, figures) > NEARLY_ALL * len(rows) > 1 else []


def _rows_among(lines: list[Line]) -> list[Line]:
    """Of the undivided lines at one end of a grid, from the inside outwards, those that still stand in columns."""
    count = 0
    for number, line in enumerate(lines, 1):
        if line.caption or any(len(phrase.words) > NOTE_WORDS for phrase in line.phrases):
            break
        if len(line.phrases) > 1:
            count = number
    return lines[:count]
