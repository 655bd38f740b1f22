"""What a page shows that words in a row cannot say: charts, diagrams, icons, and marks made by hand."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..content.model import (
    Kind,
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
from .grades import Grade

CHART = "it has a chart"
DIAGRAM = "it has a diagram"
ICONS = "it has icons that the text does not carry"
COLOURS = "its table says something by colour alone"
RINGED = "some of its words are ringed or crossed out"

_MARGIN = 0.07  # of the page's height, at the top and the bottom, where logos and ornaments are
_WHITE = 250
_INTRICATE = 250  # outlines, as in a map or a paragraph whose letters are drawn
_STRONG = 60  # of 255, between a colour's most and least of red, green and blue
_MOST_COMPARED = 400  # shapes of one sort, each of which is held against the others
_FIGURE = re.compile(r"[-−–(]?[$€£]?(\d[\d,]*(?:\.\d+)?)[%kKM]?\)?")
_CAPTION = re.compile(r"(?i)(fig(ure|ura|\.)?|abb(ildung|\.)|chart|exhibit|图|図)[-\d.:]*")


def reasons(sheet: Sheet, written: Sequence[Sequence[Word]], tables: Sequence[Table[Word]]) -> Iterator[str]:
    loose = [word for line in written for word in line]
    page = sheet.frame.box
    body = Box(page.left, _MARGIN * page.bottom, page.right, (1 - _MARGIN) * page.bottom)
    shapes = [shape for shape in sheet.shapes if holds_middle(body, shape.box) and _shows(shape)]
    if not shapes:
        return
    every = loose + [word for table in tables for word in table.words]
    words = Rows(every)
    drawn = [shape for shape in shapes if shape.kind in (Kind.ROUNDED, Kind.ANGULAR)]
    outside = [shape for shape in shapes if not any(contains(grown(table.box, 4), shape.box) for table in tables)]
    if _has_axis(every, shapes) or _has_scales(shapes, words) or _has_bars(shapes, words) or _has_pie(drawn, words):
        yield CHART
    elif _has_diagram(shapes, outside, words):
        yield DIAGRAM
    elif _has_captioned_figure(written, outside) or sum(_extent(shape.box) > 3.5 for shape in drawn) >= _INTRICATE:
        yield Grade.FIGURE.value
    elif _has_icons(shapes, tables, words):
        yield ICONS
    elif any(_has_coloured_cells(table.box, shapes, words) for table in tables):
        yield COLOURS
    elif any(_rings(shape, words) for shape in drawn[:_MOST_COMPARED]):
        yield RINGED


def _shows(shape: Shape) -> bool:
    return shape.kind is Kind.IMAGE or any(
        brightness(colour) < _WHITE for colour in (shape.fill, shape.stroke) if colour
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


def _has_scales(shapes: Sequence[Shape], words: Rows[Word]) -> bool:
    """A column of short level strokes with figures beside them, and a row of short upright ones."""
    strokes = [shape.box for shape in shapes if shape.kind is Kind.RULE and 1.5 < _extent(shape.box) < 7]
    upright = Counter(round(box.top) for box in strokes if width(box) < 1.2)
    numbered = Counter(
        round(box.right)
        for box in strokes[:_MOST_COMPARED]
        if height(box) < 1.2
        and any(word.text[:1].isdigit() for word in words.overlapping(grown(box, 1)._replace(left=box.left - 12)))
    )
    return max(upright.values(), default=0) >= 3 and max(numbered.values(), default=0) >= 3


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
    """Wedges of several colours that meet, with figures near them or with labels round a whole circle."""
    filled = [shape for shape in drawn if shape.fill and max(width(shape.box), height(shape.box)) > 25]
    wedges = [shape for shape in filled if width(shape.box) < 3 * max(height(shape.box), 30)][:_MOST_COMPARED]
    for wedge in wedges:
        meeting = [other for other in wedges if overlap(grown(wedge.box, 3), other.box)]
        whole = around(other.box for other in meeting)
        if len({other.fill for other in meeting}) < 2 or height(whole) < 45:
            continue
        near, shape = words.overlapping(grown(whole, 0.4 * width(whole))), width(whole) / height(whole)
        has_figures = sum(any(map(str.isdigit, word.text)) for word in near) >= max(2, 0.12 * len(near))
        if (has_figures and 0.6 < shape < 2.5) or (len(near) > 1 and 0.95 < shape < 1.05 and height(whole) > 70):
            return True
    return False


def _has_diagram(shapes: Sequence[Shape], outside: Sequence[Shape], words: Rows[Word]) -> bool:
    """Lines with arrowheads, slanting lines among labels, or lines that join labelled boxes."""
    strokes = [shape for shape in shapes if shape.stroke and not shape.fill and shape.kind is not Kind.RECTANGLE]
    bars = [shape for shape in shapes if shape.kind is Kind.RULE and shape.fill]
    lines = Rows(line for line in strokes + bars if _extent(line.box) > 8)
    heads = [
        shape
        for shape in shapes
        if shape.kind is Kind.ANGULAR and 3 <= shape.points <= 14 and 2.5 < _extent(shape.box) < 14
    ]
    arrows = {
        (round(head.box.left), round(head.box.top)) for head in heads[:_MOST_COMPARED] if _has_shaft(head.box, lines)
    }
    return len(arrows) >= 2 or _has_labelled_slants(outside, words) or _has_joined_boxes(outside, lines, words)


def _extent(box: Box) -> float:
    return max(width(box), height(box))


def _has_shaft(head: Box, lines: Rows[Shape]) -> bool:
    tip = grown(head, 1.5)
    return any(_ends_in(line.box, tip) and not contains(grown(head, 4), line.box) for line in lines.overlapping(tip))


def _has_labelled_slants(shapes: Sequence[Shape], words: Rows[Word]) -> bool:
    strokes = [shape.box for shape in shapes if shape.kind is Kind.ANGULAR and shape.stroke and not shape.fill]
    slants = [box for box in strokes if min(width(box), height(box)) > 8]
    is_much = len(slants) >= 3 or max(map(width, slants), default=0) > 100
    return is_much and len(words.overlapping(grown(around(slants), 15))) >= 3


def _has_joined_boxes(shapes: Sequence[Shape], lines: Rows[Shape], words: Rows[Word]) -> bool:
    """Unlike the cells of a table, the boxes of a diagram do not touch."""
    outlines = [shape.box for shape in shapes if shape.kind not in (Kind.RULE, Kind.IMAGE)]
    sized = [box for box in outlines if 12 < height(box) < 150 and 20 < width(box) < 300][:_MOST_COMPARED]
    nodes = [box for box in sized if words.overlapping(grown(box, -2))]
    joined = [node for node in nodes if any(_leaves(line.box, node) for line in lines.overlapping(grown(node, 2)))]
    apart = [
        node
        for node in joined
        if not any(overlap(grown(node, 3), other) != overlap(grown(node, -3), other) for other in nodes)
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
    """Ticks, dots and flags that stand for a cell's whole content, or that tell the items of a list apart."""
    drawn = [shape for shape in shapes if shape.kind not in (Kind.RULE, Kind.RECTANGLE)]
    icons = [shape for shape in drawn if min(width(shape.box), height(shape.box)) > 4 and _extent(shape.box) < 30]
    icons = [icon for icon in icons[:_MOST_COMPARED] if not words.overlapping(grown(icon.box, -1))]
    if any(len({round(icon.box.top / 8) for icon in icons if contains(table.box, icon.box)}) >= 2 for table in tables):
        return True
    columns: dict[int, dict[int, list[object]]] = defaultdict(lambda: defaultdict(list))
    for icon in icons:
        left, top, right, bottom = icon.box
        if words.overlapping(Box(0, top + 2, right + 20, bottom - 2)):
            columns[round((left + right) / 16)][round((top + bottom) / 16)].append(
                (icon.points, icon.fill, icon.stroke)
            )
    # Icons that are all alike are bullets, and those that all differ are ornaments.
    return any(1 < len(set(map(tuple, rows.values()))) < len(rows) for rows in columns.values())


def _has_coloured_cells(table: Box, shapes: Sequence[Shape], words: Rows[Word]) -> bool:
    """Blank cells in a strong colour that is never a background to the table's text, as in a schedule."""
    fills = [shape for shape in shapes if shape.kind is Kind.RECTANGLE and holds_middle(table, shape.box)]
    blank: dict[object, list[bool]] = defaultdict(list)
    for shape in fills:
        if shape.fill and max(shape.fill) - min(shape.fill) > _STRONG and min(width(shape.box), height(shape.box)) > 7:
            blank[shape.fill].append(not words.overlapping(grown(shape.box, -1)))
    return sum(len(cells) for cells in blank.values() if all(cells)) >= 2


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
