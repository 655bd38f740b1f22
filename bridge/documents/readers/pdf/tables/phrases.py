"""Words gathered into phrases, which are what one cell holds on one line, and phrases into printed lines.

Distances in this package that are not said to be in points are in text heights.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import inf
from operator import attrgetter

from .geometry import Box, Word
from .rules import Rules

CUT = 0.7  # a wider gap ends a phrase
CUT_BETWEEN_FIGURES = 0.42
CUT_IN_CHARACTERS = 1.4  # the same for monospaced text, whose one space is as wide as `CUT`
WIDEST_SPACE = 2.5  # in justified text
EVEN = 0.04  # how much its spaces may differ
TURNED = 2.2  # a word this many times as high as it is wide lies on its side
INDENT = 3.0  # the most between a bullet and its item
SMALLEST = 0.1  # points
SAME_LINE = 0.42  # how far apart the middles of two phrases on one line may be
RAISED = 0.2  # how far a word may stand over or under the middle of its phrase
SMALLER = 0.8  # text of less than this share of the height is a mark or a note
HEADING = 1.8  # text this many times as high as its neighbour is a heading
STRETCH = 3  # TeX stretches the space after a stop up to so many times as much as the others

_FIGURE = re.compile(
    r"[^\w]*(?:[A-Z]{1,3}\W ?)?\d[\d\W]*(?:[a-zA-Z]{1,2}|[eE][-+]?\d+)?\W*|[-–—−‒.…*†‡#]{1,3}|[nN][/.]?[aA]\.?"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?\w?|\((?:19|20)\d\d[-–/]\d{2,4}\)|\(\d\d?\)")
BULLETS = frozenset("•◦▪▫■●‣⁃∙·➢➤►▶\uf0b7\uf0a7")
DASHES = frozenset("-–—−")
CURRENCIES = frozenset("$€£¥₹")
SUFFIXES = frozenset(("%", ")", ")%", "%)"))
_PART = re.compile(r"(?i:item|part|note|article|section|chapter) (?:\d+[A-Z]?|[IVX]+)[.:]")
_CAPTION = re.compile(
    r"(?i)(?:(?:table|tableau|tabelle|tabla|tab\.|exhibit|example|listing|figure|fig\.|chart) [A-Z]{0,3}[-.]?\d"
    r"|(?:sources?|notes?) ?:)"
)


class Phrase:
    def __init__(self, word: Word, order: int = 0) -> None:
        self.words = [word]
        self.left, self.top, self.right, self.bottom = word.left, word.top, word.right, word.bottom
        self.turned = len(word.text) > 2 and self.bottom - self.top > TURNED * self.width
        self.height = max(self.width if self.turned else self.bottom - self.top, SMALLEST)
        self.order = order  # among the phrases, as the file draws them
        self.first = self.last = 0  # the columns that it covers, once they are known

    def add(self, word: Word) -> None:
        """The box keeps the height of the text, which a bullet or a raised mark at its start does not have."""
        if self.turned:
            self.top, self.bottom = min(self.top, word.top), max(self.bottom, word.bottom)
        elif len(self.words) == 1 and len(self.words[0].text) <= min(2, len(word.text) - 1):
            self.top, self.bottom, self.height = word.top, word.bottom, max(word.bottom - word.top, SMALLEST)
        self.words.append(word)
        self.right = max(self.right, word.right)

    def extend(self, words: Iterable[Word]) -> None:
        for word in words:
            self.add(word)

    def flush_with(self, other: Phrase, slack: float) -> bool:
        """Whether the two have one left side, right side or centre, to within so many points."""
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < slack

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def bold(self) -> bool:
        return self.words[0].bold and self.words[-1].bold

    @cached_property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])

    @cached_property
    def figure(self) -> bool:
        """A number, a date, a time, or a sign that stands for a missing one."""
        return bool(_FIGURE.fullmatch(self.text))

    @cached_property
    def value(self) -> bool:
        """A figure that is unlikely to head a column, as a year or a column's number does."""
        return self.figure and not _YEAR.fullmatch(self.text)

    @property
    def lower(self) -> bool:
        return self.words[0].text.lstrip("(")[:1].islower()


Cell = list[Phrase]  # a cell that spans is the same list in each of its places
Cells = list[list[Cell]]


class Line:
    """Phrases at one height, from left to right."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = phrases
        longest = max(phrases, key=lambda phrase: phrase.width)
        self.top, self.bottom, self.middle, self.height = longest.top, longest.bottom, longest.middle, longest.height
        self.left, self.right = phrases[0].left, phrases[-1].right

    @cached_property
    def values(self) -> int:
        """How many stand after the first phrase, which names the row."""
        return sum(phrase.value for phrase in self.phrases[1:])

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def caption(self) -> bool:
        """Whether it names a table, a figure or a part of the document, and so is no row."""
        start = self.phrases[0].text
        return bool(_CAPTION.match(start) or (len(self.phrases) == 2 and _PART.fullmatch(start))) and not self.values


def typical(numbers: Iterable[float]) -> float:
    """The median, or the greater of the middle two."""
    ordered = sorted(numbers)
    return ordered[len(ordered) // 2]


def box_of(parts: Sequence[Phrase] | Sequence[Line] | Sequence[Word]) -> Box:
    return Box(
        min(part.left for part in parts),
        min(part.top for part in parts),
        max(part.right for part in parts),
        max(part.bottom for part in parts),
    )


def lie_on_their_side(words: Sequence[Word]) -> bool:
    """Upright words have one height and many widths, and turned ones the reverse."""
    widths, heights = [word.right - word.left for word in words], [word.bottom - word.top for word in words]
    return (
        max(widths) - min(widths) < SMALLEST < max(heights) - min(heights)
        and max(heights) > widths[0]
        and len(max((word.text for word in words), key=len)) > 2
    )


def phrase_of(words: Sequence[Word], order: int = 0) -> Phrase:
    phrase = Phrase(words[0], order)
    phrase.extend(words[1:])
    return phrase


def phrases_of(words: Iterable[Word], upright: Rules) -> list[Phrase]:
    """Words that follow one another in the file are joined first, since two columns of text may not share lines."""
    pieces: list[Phrase] = []
    for word in words:
        if pieces and _carries_on(pieces[-1], word, upright):
            pieces[-1].add(word)
        else:
            pieces.append(Phrase(word, len(pieces)))
    phrases: list[Phrase] = []
    for line in _level(_unjustified(pieces, upright)):
        phrases.append(line[0])
        for piece in line[1:]:
            last = phrases[-1]
            if not piece.turned and (_carries_on(last, piece.words[0], upright) or _belongs(last, piece, upright)):
                last.extend(piece.words)
            else:
                phrases.append(piece)
    return _with_dashes(phrases, upright)


def _with_dashes(phrases: list[Phrase], upright: Rules) -> list[Phrase]:
    """A dash before text starts an item of a list, unless it has a column of its own: then it is a missing figure."""
    joined = phrases[:1]
    for dash, item in zip(phrases, phrases[1:]):
        if _is_dash(dash) and _is_item(dash, item, upright):
            stacked = [
                each for each in phrases if each.left < dash.right and each.right > dash.left and not _is_dash(each)
            ]
            nearest = min(stacked, key=lambda each: abs(each.middle - dash.middle), default=item)
            if nearest.right > item.left:
                joined[-1] = phrase_of(dash.words + item.words, dash.order)
                continue
        joined.append(item)
    return joined


def _is_dash(phrase: Phrase) -> bool:
    return len(phrase.words) == 1 and phrase.words[0].text in DASHES


def _is_item(marker: Phrase, item: Phrase, upright: Rules) -> bool:
    return (
        0 < item.left - marker.right < INDENT * item.height
        and abs(item.middle - marker.middle) < item.height
        and any(map(str.isalpha, item.words[0].text))
        and not upright.part(marker.right - 1, item.left + 1, item.middle)
    )


def _unjustified(pieces: list[Phrase], upright: Rules) -> list[Phrase]:
    """Justified text may have spaces as wide as a table's gaps, but those of one line are all alike."""
    gaps = [
        after.left - before.right if abs(after.middle - before.middle) < 1 and after.left > before.right else inf
        for before, after in zip(pieces, pieces[1:])
    ]
    joined = pieces[:1]
    for at, (gap, piece) in enumerate(zip(gaps, pieces[1:])):
        last, start = joined[-1], max(at - 1, 0)
        near = gap < WIDEST_SPACE * piece.height and not piece.words[0].monospaced
        if (
            near
            and _is_space(last, piece, gaps[start:at] + gaps[at + 1 : at + 2], pieces[start : at + 3])
            and not upright.part(last.right - 1, piece.left + 1, piece.middle)
        ):
            last.extend(piece.words)
        else:
            joined.append(piece)
    return joined


def _is_space(left: Phrase, right: Phrase, gaps_around: list[float], pieces_around: list[Phrase]) -> bool:
    gap = right.left - left.right
    spaces = [pair[1].left - pair[0].right for pair in (left.words[-2:], right.words[:2]) if len(pair) == 2]
    after_stop = len(left.words) > 2 and left.words[-1].text[-1] in ".,;:?" and right.words[0].text[0].isalpha()
    if after_stop and spaces[0] > max(gap / STRETCH, CUT_BETWEEN_FIGURES * right.height):
        return True
    starts = [piece.words[0].text for piece in pieces_around]
    worded = (
        2 * sum(text[0].islower() and len(text) > 1 for text in starts) >= len(starts)
        and len(set(map(len, starts))) > 1
    )
    return worded and any(abs(gap - other) < EVEN * right.height for other in spaces + gaps_around)


def _carries_on(phrase: Phrase, word: Word, upright: Rules) -> bool:
    last, height = phrase.words[-1], phrase.height
    if phrase.turned:
        return abs(word.left - last.left) < 1 and max(word.top - last.bottom, last.top - word.bottom) < CUT * height
    gap = word.left - phrase.right
    if gap < -height / 2 or not word.top - RAISED * height < phrase.middle < word.bottom + RAISED * height:
        return False
    if last.text.endswith("...") and word.text[-1].isdigit():
        return False
    if last.monospaced and word.monospaced:
        if gap > CUT_IN_CHARACTERS * (word.right - word.left) / len(word.text):
            return False
    elif gap > CUT * height or (gap > CUT_BETWEEN_FIGURES * height and _are_two_figures(last.text, word.text)):
        return False
    return not (upright.all and upright.part(last.right - 1, word.left + 1, phrase.middle))


def _are_two_figures(left: str, right: str) -> bool:
    return left[-1] != "," and bool(_FIGURE.fullmatch(left) and (right in CURRENCIES or _FIGURE.fullmatch(right)))


def _belongs(left: Phrase, right: Phrase, upright: Rules) -> bool:
    """Accounts set a currency sign far from its amount, and lists a bullet far from its item."""
    sign = left.words[0].text if len(left.words) == 1 else ""
    if sign in BULLETS:
        return _is_item(left, right, upright)
    if sign in CURRENCIES:
        joins = bool(_FIGURE.fullmatch(right.words[0].text))
    else:
        closes = right.words[0].text in SUFFIXES and left.words[-1].text[-1].isdigit()
        joins = closes and right.left - left.right < right.height
    return joins and not upright.part(left.right - 1, right.left + 1, right.middle)


def _level(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    main = None  # the first phrase of the line, or a clearly larger one, since a raised mark may come first
    for phrase in sorted(phrases, key=attrgetter("middle")):
        if main is None or phrase.middle - main.middle > _leeway(main.height, phrase.height):
            lines.append([])
            main = phrase
        elif SMALLER * phrase.height > main.height:
            main = phrase
        lines[-1].append(phrase)
    return [sorted(line, key=attrgetter("left")) for line in lines]


def _leeway(one: float, other: float) -> float:
    """A large heading in one column must not draw two lines of the next column together."""
    return SAME_LINE * max(one, other) * (1 if max(one, other) <= HEADING * min(one, other) else 1 / 2)


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    return [Line(line) for line in _level(phrases)]
