"""What stands in columns without being a table: lists, contents, indexes, code, formulas, prose and charts."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..geometry import Box, Word
from ..phrases import BULLETS, Cell, Cells, Line, Phrase, box_of, typical

SENTENCE = 28  # characters; a cell with more reads as prose
PARAGRAPH = 60
WIDE = 9  # text heights; a column of prose is no narrower
SPARSE = 0.3  # the share of a table's places that hold a cell of their own, at least
SPARSE_AMONG_CURVES = 0.7
FULL = 0.9
SYMBOL = 2.5  # text heights; a larger curve is no tick or icon
FRAME = 0.97  # a shape with this share of a table's width is its rounded frame
FLUSH = 0.2  # text heights between the sides of two cells of a column
SHORT_CONTENTS = 5  # entries that show contents without numbered sections,
LONG_CONTENTS = 13  # and with a header
STRAYS = 0.1  # the share of the page numbers in contents that may fall
STATEMENTS = 0.4  # the share of the lines of code that end as statements do
SIGNS = 0.2  # the share of the phrases of a formula that have a mathematical sign
INDEXED = 0.55  # the share of the phrases of an index that end in page numbers
MAJORITY = 0.6
MOST = 0.7
NEARLY_ALL = 0.8

_MARKER = re.compile(r"[(\[]?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)\]]|\d+(?:\.\d+)+\.?|[^\w\s]{1,3}|o|\[\S+\]")
_NOTE = re.compile(r"\d{1,3}|[a-z]|\W{1,3}")
_PAGE = re.compile(r"\d{1,4}|\w-\d{1,3}|[ivxlc]{1,6}")
_SECTION = re.compile(
    r"(?i)(?:\d+(?:\.\d+)*\.?|[A-Z](?:\.\d+)+|chapter|section|part|appendix|item|table|figure)(?: |$)"
)
_INDEXED = re.compile(r"[^\W\d].*\D, \d+(?:[-–,] ?\d+)*,?")
_CODE = re.compile(r"[{};=]|\w\(|^(?:#|//|/\*|--|\$ |>>>)|->|</|\\\w")
_WORD = re.compile(r"[a-z]{5}")
_FORMULA = re.compile("^[+−⊢]$|[=⊢∑∏∫\ufffd\U0001d400-\U0001d7ff]")


def is_chart(cells: Cells, shapes: Sequence[Box]) -> bool:
    """Its rules are axes and bars: most of its cells are blank, curves run through them, or a column is a scale."""
    distinct = {id(cell): cell for row in cells for cell in row if cell}
    phrases = [phrase for cell in distinct.values() for phrase in cell]
    box, height = box_of(phrases), typical(phrase.height for phrase in phrases)
    filled = len(distinct) / (len(cells) * len(cells[0]))
    scales = [column for column in zip(*cells) if _is_scale(column)]
    named_scale = filled > SPARSE_AMONG_CURVES and any(column[0] and not column[0][0].value for column in scales)
    if scales and not named_scale and (filled < FULL or len(scales) == len(cells[0])):
        return True
    curves = any(
        box.left < (shape.left + shape.right) / 2 < box.right
        and box.top < (shape.top + shape.bottom) / 2 < box.bottom
        and max(shape.right - shape.left, shape.bottom - shape.top) > SYMBOL * height
        and shape.right - shape.left < FRAME * (box.right - box.left)
        for shape in shapes
    )
    headed = max(map(_count, cells[:3])) >= max(3, NEARLY_ALL * len(cells[0]) - 1)
    named = _count([row[0] for row in cells]) > MAJORITY * len(cells)
    return filled < (SPARSE_AMONG_CURVES if curves else SPARSE) and not (headed and (named or not curves))


def _count(cells: Sequence[Cell]) -> int:
    return len({id(cell) for cell in cells if cell})


def full_rows(cells: Cells) -> int:
    return sum(_count(row) > 1 for row in cells)


def _is_scale(column: Sequence[Cell]) -> bool:
    """Round numbers that fall in equal steps."""
    texts = [re.sub(r"[,%$]", "", phrase.text) for cell in column for phrase in cell if phrase.value]
    numbers = [float(text) for text in dict.fromkeys(texts) if re.fullmatch(r"-?\d+\.?\d*", text)]
    steps = [round(upper - lower, 6) for upper, lower in zip(numbers, numbers[1:])]
    step = typical(steps or [0])
    return (
        step > 0 and step != 1 and steps.count(step) >= max(3, MOST * len(steps)) and len(numbers) > MOST * len(texts)
    )


def is_contents(lines: list[Line], leaders: Sequence[Word]) -> bool:
    """Titles, and page numbers that rise."""
    rows = [line.phrases for line in lines if len(line.phrases) > 1]
    pages = [row[-1].text for row in rows if _PAGE.fullmatch(row[-1].text)]
    numbers = [int(page) for page in pages if page.isdecimal()]
    falls = sum(one > other for one, other in zip(numbers, numbers[1:]))
    if len(pages) < MOST * len(rows) or set(pages) <= {"x"} or falls > STRAYS * len(numbers):
        return False
    if sum(map(_has_other_figures, rows)) > len(rows) / 4:
        return False
    if len({round(dots.top) for dots in leaders}) > len(rows) / 2:
        return True
    numbered = 2 * sum(bool(_SECTION.match(row[0].text)) and not row[-2].figure for row in rows) > len(rows)
    headless = len(pages) == len(rows)
    likely = (headless and (numbered or len(numbers) >= SHORT_CONTENTS)) or (numbered and len(rows) >= LONG_CONTENTS)
    return likely and typical(map(len, rows)) <= 3


def _has_other_figures(row: list[Phrase]) -> bool:
    return any(each.value and not _PAGE.fullmatch(each.text) for each in row[1:]) or (len(row) > 2 and row[-2].value)


def is_code(lines: list[Line]) -> bool:
    """A report printed in a monospaced font is told from code by its figures."""
    if sum(line.phrases[-1].text[-1] in ";{}" for line in lines) > STATEMENTS * len(lines):
        signs = sum(any(sign in phrase.text for phrase in line.phrases for sign in "={(") for line in lines)
        return signs > len(lines) / 4
    phrases = [phrase for line in lines for phrase in line.phrases]
    if sum(phrase.words[0].monospaced for phrase in phrases) < NEARLY_ALL * len(phrases):
        return False
    signs = sum(any(_CODE.search(phrase.text) for phrase in line.phrases) for line in lines)
    return signs > len(lines) / 4 or sum(line.values for line in lines) < len(lines) / 3


def is_table(cells: Cells, *, ruled: bool) -> bool:
    """For cells that no grid encloses. `ruled` says that rules run across them."""
    columns = [[row[at] for row in cells if row[at]] for at in range(len(cells[0]))]
    figures = sum(cell[0].figure for column in columns[1:] for cell in column)
    rows = full_rows(cells)
    if rows < 2 or sum(len(column) > 1 for column in columns) < 2:
        return False
    if rows == 2 and not (ruled or (figures >= 2 and len(columns) > 2)):
        return False
    if _is_index(columns) or (_is_formula(columns) and not (ruled and _is_headed(cells))):
        return False
    if ruled and (len(columns) > 2 or _is_headed(cells)):
        return _is_steady(columns, 1 / 2)
    refused = is_list(cells) or (
        not ruled and (_is_notes(columns) or _is_two_blocks(columns) or _is_prose(cells, columns))
    )
    return not refused and _is_steady(columns, MOST)


def _text(cell: Cell) -> str:
    return " ".join(phrase.text for phrase in cell)


def _is_headed(cells: Cells) -> bool:
    return all(
        cell and len(_text(cell)) < SENTENCE and not cell[0].value and not _MARKER.fullmatch(_text(cell))
        for cell in cells[0]
    )


def _is_two_blocks(columns: list[list[Cell]]) -> bool:
    """Two addresses or lists side by side: no figures, and the file draws all of one before any of the other."""
    if len(columns) != 2 or any(2 * sum(cell[0].figure for cell in column) > len(column) for column in columns):
        return False
    left, right = ([phrase.order for phrase in _phrases([column])] for column in columns)
    return max(left) < min(right) or max(right) < min(left)


def is_list(cells: Cells) -> bool:
    """Numbers or bullets, at any depth, each before its text."""
    items = 0
    for row in cells:
        texts = [_text(cell) for cell in {id(cell): cell for cell in row if cell}.values()]
        items += (
            len(texts) == 2
            and bool(_MARKER.fullmatch(texts[0]))
            and sum(map(str.isalpha, texts[1])) > len(texts[1]) / 2
        )
    return items > MAJORITY * full_rows(cells)


def _is_notes(columns: list[list[Cell]]) -> bool:
    """Footnotes, numbered lines, numbered paragraphs with notes in the margin, or lists side by side."""
    if any(
        2 * sum(cell[0].value and not _MARKER.fullmatch(_text(cell)) for cell in column) > len(column)
        for column in columns[1:]
    ):
        return False
    if len(columns) > 2 and _is_headed([[column[0] for column in columns if column]]):
        return False
    if len(columns) == 2 and all(_NOTE.fullmatch(_text(cell)) for cell in columns[0]):
        return True
    if all(2 * sum(cell[0].text[0] in BULLETS for cell in column) > len(column) for column in columns):
        return True
    return any(
        sum(bool(_MARKER.fullmatch(_text(cell))) for cell in markers) > MAJORITY * len(markers)
        and _length(texts) > SENTENCE
        for markers, texts in zip(columns, columns[1:])
    )


def _length(column: list[Cell]) -> float:
    return typical([len(_text(cell)) for cell in column] or [0])


def _phrases(columns: list[list[Cell]]) -> list[Phrase]:
    return [phrase for column in columns for cell in column for phrase in cell]


def _is_index(columns: list[list[Cell]]) -> bool:
    phrases = _phrases(columns)
    return sum(bool(_INDEXED.fullmatch(phrase.text)) for phrase in phrases) > INDEXED * len(phrases)


def _is_formula(columns: list[list[Cell]]) -> bool:
    phrases = _phrases(columns)
    signs = sum(bool(_FORMULA.search(phrase.text)) and not _WORD.search(phrase.text) for phrase in phrases)
    return signs > SIGNS * len(phrases) and signs > sum(phrase.value and len(phrase.text) > 2 for phrase in phrases)


def _is_prose(cells: Cells, columns: list[list[Cell]]) -> bool:
    """Text in columns has no column of short entries, and terms with their definitions have no header."""
    lengths = [_length(column) for column in columns if len(column) > 1]
    phrases = _phrases(columns)
    wide = all(typical(each.width / each.height for each in _phrases([column])) > WIDE for column in columns if column)
    if wide and sum(phrase.lower for phrase in phrases) > len(phrases) / 4:
        return True
    if _is_headed(cells) and all(cell[0].bold for cell in cells[0]):
        return False
    wrapped = (
        sum(row[0][0].lower for row in cells if row[0]) > len(cells) / 3
        and sum(row[-1][0].lower for row in cells if row[-1]) > len(cells) / 3
    )
    broken = wrapped and min(typical(len(cell[0].words) for cell in column) for column in columns if column) > 2
    return (
        min(lengths) > SENTENCE or broken or (len(columns) == 2 and lengths[-1] > PARAGRAPH and not _is_headed(cells))
    )


def _is_steady(columns: list[list[Cell]], share: float) -> bool:
    """The gaps of justified text and of diagrams fall under one another only by chance."""
    tall = [[cell[0] for cell in column] for column in columns if len(column) > 1]
    return sum(map(_is_flush, tall)) >= max(2, share * len(tall))


def _is_flush(phrases: list[Phrase]) -> bool:
    if sum(each.figure for each in phrases) > max(1, len(phrases) / 2):
        return True
    for side in zip(*((each.left, each.right, each.centre) for each in phrases)):
        places = sorted(side)
        flush = sum(after - before < FLUSH * phrases[0].height for before, after in zip(places, places[1:]))
        if 2 * flush >= len(places) - 1:
            return True
    return False
