"""Running text, which is set aside so that a table beside it, or in one of the page's columns, stands alone."""

from __future__ import annotations

from itertools import accumulate

from ..phrases import Line, Phrase, typical
from ..rules import Rules

NARROWEST = 9  # the width of a column of text
FEWEST_LINES = 3
FULL = 0.8  # a line of a paragraph fills this share of its width
LEADING = 1.3  # the most space between two lines of a paragraph
PARAGRAPH_GAP = 3
WIDEST_GUTTER = 5
TALLEST_CELL = 12  # lines
WIDE = 13.5  # a phrase that is surely a line of text
FEWEST_WORDS = 4  # on a line of text
PADDING = 3  # the most between a cell's text and its rule
MOST = 0.6


def running_text(lines: list[Line], level: Rules) -> set[Phrase]:
    found: set[Phrase] = set()
    number = {phrase: index for index, line in enumerate(lines) for phrase in line.phrases}
    paragraphs = [paragraph for paragraph in _paragraphs(lines, level) if _reads_on(paragraph)]
    width = max((line.right for line in lines), default=0) - min((line.left for line in lines), default=0)
    members = {phrase for paragraph in paragraphs for phrase in paragraph}
    for paragraph in paragraphs:
        first, last = number[paragraph[0]], number[paragraph[-1]]
        if last + 1 < len(lines) and lines[last + 1].top - paragraph[-1].bottom < paragraph[-1].height / 2:
            # The last line of a paragraph is short.
            last += any(abs(each.left - paragraph[-1].left) < 1 for each in lines[last + 1].phrases)
        left, right = min(each.left for each in paragraph), max(each.right for each in paragraph)
        beside = [
            [each for each in line.phrases if each.right < left or each.left > right]
            for line in lines[first : last + 1]
        ]
        if found.issuperset(paragraph) or _is_cell(paragraph, beside, members, level):
            continue
        within = (each for line in lines[first : last + 1] for each in line.phrases)
        found.update(each for each in within if each.left >= left and each.right <= right)
        if sum(map(bool, beside)) > 1 or right - left < MOST * width:
            found.update(_column(lines[last + 1 :], paragraph[-1], left, right, level))
            found.update(_column(lines[:first][::-1], paragraph[0], left, right, level))
    return found


def page_gutter(lines: list[Line]) -> float | None:
    """Where lines that seemed a table part into two columns of text, of which the file draws one and then the other."""
    phrases = sorted((phrase for line in lines[1:] for phrase in line.phrases), key=lambda phrase: phrase.order)
    rights = accumulate((phrase.right for phrase in phrases), max)
    lefts = list(accumulate((phrase.left for phrase in phrases[::-1]), min))[::-1]
    for at, (right, left) in enumerate(zip(rights, lefts[1:]), 1):
        if 0 < left - right < WIDEST_GUTTER * phrases[at].height and all(
            _is_mostly_wide(side) for side in (phrases[:at], phrases[at:])
        ):
            return (right + left) / 2
    return None


def _is_mostly_wide(phrases: list[Phrase]) -> bool:
    wide = sum(phrase.width for phrase in phrases if phrase.width > WIDE * phrase.height)
    return len(phrases) > 1 and wide > MOST * sum(phrase.width for phrase in phrases)


def _paragraphs(lines: list[Line], level: Rules) -> list[list[Phrase]]:
    """Wide phrases of about one width, one under another."""
    found: list[list[Phrase]] = []
    growing: list[list[Phrase]] = []
    for line in lines:
        growing = [each for each in growing if line.top - each[-1].bottom < LEADING * each[-1].height]
        for phrase in line.phrases:
            if phrase.width < NARROWEST * phrase.height:
                continue
            for paragraph in growing:
                last = paragraph[-1]
                shared = min(last.right, phrase.right) - max(last.left, phrase.left)
                if shared > FULL * max(last.width, phrase.width) and not level.part(
                    last.bottom, phrase.middle, phrase.centre
                ):
                    paragraph.append(phrase)
                    break
            else:
                found.append([phrase])
                growing.append(found[-1])
    return [paragraph for paragraph in found if len(paragraph) >= FEWEST_LINES]


def _reads_on(paragraph: list[Phrase]) -> bool:
    """Labels of like length also stand one under another, but each starts with a capital or a digit."""
    starts = [phrase.words[0].text[0] for phrase in paragraph[1:]]
    return 2 * sum(start.isalpha() and not start.isupper() for start in starts) >= len(starts) and (
        typical(len(phrase.words) for phrase in paragraph) >= FEWEST_WORDS or not paragraph[0].text.isascii()
    )


def _is_cell(paragraph: list[Phrase], beside: list[list[Phrase]], prose: set[Phrase], level: Rules) -> bool:
    """A cell has the other cells of its row beside it. Running text has nothing, other running text, or many rows."""
    others = [phrase for line in beside for phrase in line]
    if not others:
        return False
    first, last = paragraph[0], paragraph[-1]
    low, high = sorted((others[0].centre, first.centre))
    near = PADDING * first.height
    if len(paragraph) <= 2 * TALLEST_CELL and all(
        any(rule.start < low and rule.end > high for rule in rules)
        for rules in (level.between(first.top - near, first.middle), level.between(last.middle, last.bottom + near))
    ):
        return True
    if _is_drawn_by_cells(paragraph, others):
        return True
    labels = [[each for each in line if not each.lower and each not in prose] for line in beside]
    short = [line for line in labels if any(_is_label(each) for each in line)]
    if any(first.order < each.order < last.order for line in short for each in line):  # the file draws them row by row
        return len(short) <= 2 * sum(not phrase.lower for phrase in paragraph) + 1
    next_drawn = any(abs(each.order - first.order) < 2 * TALLEST_CELL for line in short for each in line)
    return (
        next_drawn
        and len(short) <= 2
        and sum(sum(map(_is_label, line)) > 1 for line in beside) < 2
        and len(paragraph) <= TALLEST_CELL
    )


def _is_drawn_by_cells(paragraph: list[Phrase], others: list[Phrase]) -> bool:
    """Columns of text are drawn whole or line by line, and cells a few lines at a time, each with its neighbour."""
    pairs = list(zip(paragraph, paragraph[1:]))
    level = [(upper, lower) for upper, lower in pairs if any(abs(each.middle - upper.middle) < 1 for each in others)]
    return any(lower.order == upper.order + 1 for upper, lower in level) and any(
        upper.order < each.order < lower.order for upper, lower in pairs if not lower.lower for each in others
    )


def _is_label(phrase: Phrase) -> bool:
    return phrase.width < NARROWEST * phrase.height and phrase.text[-1] != "."


def _column(lines: list[Line], last: Phrase, left: float, right: float, level: Rules) -> list[Phrase]:
    """The headings and short paragraphs that carry on a column of text, as far as a rule or a line of cells."""
    found = []
    for line in lines:
        within = [phrase for phrase in line.phrases if phrase.right > left and phrase.left < right]
        if not within:
            continue
        start, slack = within[0], 2 * last.height
        low, high = sorted((last.middle, start.middle))
        cells = any(two.left - one.right > slack or two.figure for one, two in zip(within, within[1:]))
        cells = cells or (len(within) > 1 and not any(each.lower or len(each.words) >= FEWEST_WORDS for each in within))
        flush = abs(start.left - left) < slack and within[-1].right < right + slack
        ruled = any(
            min(rule.end, right) - max(rule.start, left) > (right - left) / 2 for rule in level.between(low, high)
        )
        if cells or ruled or not flush or high - low > (1 + PARAGRAPH_GAP) * last.height:
            break
        found += within
        last = start
    return found
