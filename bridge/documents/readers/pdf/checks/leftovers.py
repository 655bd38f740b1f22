"""What a page shows that words in a row cannot say: equations, charts, diagrams, and marks made by hand."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..content.model import (
    Kind,
    Piece,
    Rows,
    Shape,
    Sheet,
    Word,
    around,
    brightness,
    contains,
    grown,
    height,
    holds_middle,
    overlap,
    width,
)
from ..tables.geometry import Box, Table

EQUATION = "it has an equation that plain text does not carry"
CHART = "it has a chart"
DIAGRAM = "it has a diagram"
FIGURE = "it has a figure that the text does not carry"
ICONS = "its table has drawn signs that the text does not carry"
RINGED = "some of its words are ringed or crossed out"

_MARGIN = 0.07  # of the page's height, at the top and the bottom, where logos and ornaments are
_WHITE = 250
_MOST_COMPARED = 400  # shapes of one sort, each of which is held against the others
_FIGURE = re.compile(r"[-−–(]?[$€£]?(\d[\d,]*(?:\.\d+)?)[%kKM]?\)?")
_CAPTION = re.compile(r"(?i)(fig(ure|ura|\.)?|abb(ildung|\.)|chart|exhibit|图|図)[-\d.:]*")
_WORD = re.compile(r"[^\W\d]{3}")
_RELATIONS = frozenset("=≤≥<>≈≡∝∈⊂⊆→⇒≠∼")
_LARGE_OPERATORS = frozenset("∑∏∫∬∮√⎛⎜⎝⎡⎢⎣⎧⎨⎩⌠⌡")


def reasons(sheet: Sheet, written: Sequence[Sequence[Word]], tables: Sequence[Table[Word]]) -> Iterator[str]:
    loose = [word for line in written for word in line]
    page = sheet.frame.box
    body = Box(page.left, _MARGIN * page.bottom, page.right, (1 - _MARGIN) * page.bottom)
    shapes = [shape for shape in sheet.shapes if holds_middle(body, shape.box) and _shows(shape)]
    rules = [shape for shape in shapes if shape.kind is Kind.RULE]
    if _has_equation(written, rules):
        yield EQUATION
    if not shapes:
        return
    every = loose + [word for table in tables for word in table.words]
    words = Rows(every)
    drawn = [shape for shape in shapes if shape.kind in (Kind.ROUNDED, Kind.ANGULAR)]
    outside = [shape for shape in shapes if not any(contains(grown(table.box, 4), shape.box) for table in tables)]
    if _has_axis(every, shapes) or _has_bars(shapes, words) or _has_pie(drawn, words):
        yield CHART
    elif _has_diagram(shapes, outside, words):
        yield DIAGRAM
    elif _has_captioned_figure(written, outside):
        yield FIGURE
    elif _has_icons(shapes, tables, words):
        yield ICONS
    elif any(_rings(shape, words) for shape in drawn[:_MOST_COMPARED]):
        yield RINGED


def _shows(shape: Shape) -> bool:
    return shape.kind is Kind.IMAGE or any(
        brightness(colour) < _WHITE for colour in (shape.fill, shape.stroke) if colour
    )


def _has_equation(written: Sequence[Sequence[Word]], rules: Sequence[Shape]) -> bool:
    """A line that is mostly mathematics, or a fraction that is built up over a bar."""
    mathematics: list[Word] = []
    for line in written:
        signs = [word for word in line if any(map(_is_sign, word.pieces))]
        text = "".join([word.text for word in line])
        if signs or "=" in text:
            mathematics += line
        if signs and not (_RELATIONS.isdisjoint(text) and _LARGE_OPERATORS.isdisjoint(text)):
            prose = sum(
                len(word.text) for word in line if word not in signs and (word.monospaced or _WORD.search(word.text))
            )
            letters = sum(
                letter.isalpha() for word in signs for piece in word.pieces if _is_sign(piece) for letter in piece.text
            )
            if letters >= 2 and prose < 0.25 * len(text):
                return True
    bars = [rule.box for rule in rules if height(rule.box) < 1.5 and 3 < width(rule.box) < 250]
    if not (mathematics and bars):
        return False
    words, near = Rows(word for line in written for word in line), Rows(mathematics)
    return any(_is_fraction(bar, words, near) for bar in bars[:_MOST_COMPARED])


def _is_sign(piece: Piece) -> bool:
    return piece.source.font.mathematical or piece.source.font.symbolic


def _is_fraction(bar: Box, words: Rows[Word], mathematics: Rows[Word]) -> bool:
    """Text just over and under the bar, of which the wider is as wide as it, and an operator level with it."""
    close = words.overlapping(Box(bar.left + 1, bar.top - 6, bar.right - 1, bar.bottom + 6))
    over, under = (
        [word.box for word in close if word.baseline < bar.top],
        [word.box for word in close if word.top > bar.top - 2],
    )
    if not (over and under) or not all(
        abs(side.left + side.right - bar.left - bar.right) < 6 for side in (around(over), around(under))
    ):
        return False
    beside = mathematics.overlapping(Box(bar.left - 25, bar.top - 1, bar.right + 25, bar.bottom + 1))
    return width(around(over + under)) > width(bar) - 8 and any(
        word.right <= bar.left + 1 or word.left >= bar.right - 1 for word in beside
    )


def _has_axis(words: Sequence[Word], shapes: Sequence[Shape]) -> bool:
    """Four numbers that rise by even steps at even distances up the page. Those of a table or a list rise downwards."""
    columns = defaultdict(list)
    for word in words:
        if word.text[-1:] in "0123456789%kKM)" and (figure := _FIGURE.fullmatch(word.text)):
            value = float(figure[1].replace(",", "")) * (-1 if word.text[0] in "-−–(" else 1)
            columns["right", round(word.right / 3)].append((word.baseline, value, word))
            columns["left", round(word.left / 3)].append((word.baseline, value, word))
    for column in columns.values():
        column.sort(key=lambda entry: -entry[0])
        for four in zip(column, column[1:], column[2:], column[3:]):
            rises = [after[1] - before[1] for before, after in zip(four, four[1:])]
            if min(rises) > 0 and max(rises) < 1.001 * min(rises) and not 1900 < four[0][1] < 2100:
                steps = [before[0] - after[0] for before, after in zip(four, four[1:])]
                if (
                    min(steps) > 4
                    and max(steps) < 1.08 * min(steps)
                    and _is_plot(around(entry[2].box for entry in four), words, shapes)
                ):
                    return True
    return False


def _is_plot(axis: Box, words: Sequence[Word], shapes: Sequence[Shape]) -> bool:
    """Beside an axis there is drawing, and not the rest of a table's rows."""
    beside = Box(axis.right, axis.top, axis.right + 120, axis.bottom)
    levels = {round(word.baseline) for word in words if holds_middle(axis, word.box)}
    filled = {round(word.baseline) for word in words if overlap(beside, word.box)} & levels
    return len(filled) < 3 and any(overlap(grown(beside, 1), shape.box) for shape in shapes)


def _has_bars(shapes: Sequence[Shape], words: Rows[Word]) -> bool:
    """Rectangles of one thickness and several lengths that stand apart on one line, and are no background to text."""
    groups = defaultdict(list)
    for shape in shapes:
        if shape.kind in (Kind.RECTANGLE, Kind.IMAGE) and (shape.fill or shape.kind is Kind.IMAGE):
            left, top, right, bottom = box = shape.box
            groups["standing", round(bottom), round(right - left)].append((height(box), box))
            groups["lying", round(left), round(bottom - top)].append((width(box), box))
    for (_, _, thickness), group in groups.items():
        if 3 < thickness < 90 and len({round(length / 2) for length, _ in group}) >= 3:
            bare = {round(length / 2) for length, box in group[:_MOST_COMPARED] if _is_bare(box, words)}
            if len(bare) >= max(3, 0.5 * len(group[:_MOST_COMPARED])) and max(bare) > 12:
                return True
    return False


def _is_bare(box: Box, words: Rows[Word]) -> bool:
    inside = words.overlapping(grown(box, -1.5))
    return not inside or (len(inside) == 1 and bool(_FIGURE.fullmatch(inside[0].text)))


def _has_pie(drawn: Sequence[Shape], words: Rows[Word]) -> bool:
    """Wedges of several colours that meet, with figures near them."""
    wedges = [
        shape
        for shape in drawn
        if shape.fill
        and max(width(shape.box), height(shape.box)) > 25
        and width(shape.box) < 3 * max(height(shape.box), 30)
    ][:_MOST_COMPARED]
    for wedge in wedges:
        meeting = [other for other in wedges if overlap(grown(wedge.box, 3), other.box)]
        whole = around(other.box for other in meeting)
        if (
            len({other.fill for other in meeting}) > 1
            and 0.6 < width(whole) / max(1, height(whole)) < 2.5
            and height(whole) > 45
        ):
            near = words.overlapping(grown(whole, 0.4 * width(whole)))
            if sum(any(map(str.isdigit, word.text)) for word in near) >= max(2, 0.12 * len(near)):
                return True
    return False


def _has_diagram(shapes: Sequence[Shape], outside: Sequence[Shape], words: Rows[Word]) -> bool:
    """Lines that join labelled boxes, lines with arrowheads, or a plotted line among labels."""
    lines = [
        shape
        for shape in shapes
        if shape.kind is Kind.RULE or (shape.stroke and not shape.fill and shape.kind is not Kind.RECTANGLE)
    ]
    heads = [
        shape
        for shape in shapes
        if shape.kind in (Kind.ANGULAR, Kind.ROUNDED)
        and 3 <= shape.points <= 14
        and 2.5 < max(width(shape.box), height(shape.box)) < 14
    ]
    long = Rows(line for line in lines if max(width(line.box), height(line.box)) > 8)
    arrows = {
        (round(head.box.left), round(head.box.top))
        for head in heads[:_MOST_COMPARED]
        if any(
            line is not head and _ends_in(line.box, grown(head.box, 1.5)) and not contains(grown(head.box, 4), line.box)
            for line in long.overlapping(grown(head.box, 1.5))
        )
        and head.kind is Kind.ANGULAR
    }
    if len(arrows) >= 2:
        return True
    slanting = [
        shape.box
        for shape in outside
        if shape.kind is Kind.ANGULAR
        and shape.stroke
        and not shape.fill
        and min(width(shape.box), height(shape.box)) > 8
    ]
    if (
        slanting
        and (len(slanting) >= 3 or max(map(width, slanting)) > 100)
        and len(words.overlapping(grown(around(slanting), 15))) >= 3
    ):
        return True
    nodes = [
        shape.box
        for shape in outside
        if shape.kind is not Kind.RULE
        and shape.kind is not Kind.IMAGE
        and 12 < height(shape.box) < 150
        and 20 < width(shape.box) < 300
    ][:_MOST_COMPARED]
    nodes = [node for node in nodes if words.overlapping(grown(node, -2))]
    joined = {node for node in nodes for line in long.overlapping(grown(node, 2)) if _leaves(line.box, node)}
    apart = [
        node
        for node in joined
        if not any(
            other != node and overlap(grown(node, 3), other) and not overlap(grown(node, -3), other) for other in nodes
        )
    ]
    return len({(round(node.left / 4), round(node.top / 4)) for node in apart}) >= 3


def _ends_in(line: Box, place: Box) -> bool:
    return any(
        place.left <= x <= place.right and place.top <= y <= place.bottom
        for x in (line.left, line.right)
        for y in (line.top, line.bottom)
    )


def _leaves(line: Box, node: Box) -> bool:
    """Whether the line starts at a side of the box, away from its corners, and runs outwards."""
    if width(line) < 3:
        return (
            node.left + 4 < line.left < node.right - 4
            and min(abs(line.top - node.bottom), abs(line.bottom - node.top)) < 2.5
        )
    return (
        height(line) < 3
        and node.top + 4 < line.top < node.bottom - 4
        and min(abs(line.left - node.right), abs(line.right - node.left)) < 2.5
    )


def _has_captioned_figure(written: Sequence[Sequence[Word]], outside: Sequence[Shape]) -> bool:
    captions = [
        line[0]
        for line in written
        if len(line) > 1 and _CAPTION.fullmatch(line[0].text) and any(map(str.isdigit, line[0].text + line[1].text))
    ]
    pictures = [
        shape.box
        for shape in outside
        if shape.kind not in (Kind.RULE, Kind.RECTANGLE) and min(width(shape.box), height(shape.box)) > 40
    ]
    return any(box.top - 50 < caption.top < box.bottom + 50 for caption in captions for box in pictures)


def _has_icons(shapes: Sequence[Shape], tables: Sequence[Table[Word]], words: Rows[Word]) -> bool:
    """Ticks, dots and flags that stand for a cell's whole content."""
    icons = [
        shape.box
        for shape in shapes
        if shape.kind not in (Kind.RULE, Kind.RECTANGLE) and 4 < height(shape.box) < 30 and 4 < width(shape.box) < 30
    ]
    alone = [
        icon
        for icon in icons[:_MOST_COMPARED]
        if not words.overlapping(grown(icon, 2)._replace(left=icon.left - 8, right=icon.right + 8))
    ]
    if any(sum(contains(table.box, icon) for icon in alone) >= 2 for table in tables):
        return True
    labelled = [icon for icon in alone if words.overlapping(Box(0, icon.top + 2, icon.left, icon.bottom - 2))]
    columns = [round((icon.left + icon.right) / 8) for icon in labelled]
    return any(
        len({round(icon.top / 8) for icon, other in zip(labelled, columns) if other == column}) >= 3
        for column in set(columns)
    )


def _rings(shape: Shape, words: Rows[Word]) -> bool:
    """An oval round a choice among others on its line, or a stroke across several lines."""
    box = shape.box
    if shape.fill or height(box) < 8:
        return False
    inside = [word for word in words.overlapping(box) if holds_middle(box, word.box)]
    if shape.kind is Kind.ANGULAR:
        return shape.points == 2 and len(inside) >= 2 and width(box) > 20
    row = words.overlapping(
        Box(box.left - 60, box.top + 0.4 * height(box), box.right + 60, box.bottom - 0.4 * height(box))
    )
    return (
        1 <= len(inside) <= 3
        and len(row) > len(inside)
        and height(box) < 3 * inside[0].size
        and shape.points in (13, 14)
    )
