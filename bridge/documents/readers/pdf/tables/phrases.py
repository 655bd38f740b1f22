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
SAME_LINE = 0.42  # how far apart the middles of two phrases on one line may be

_FIGURE = re.compile(
    r"[^\w]*(?:[A-Z]{1,3}\W ?)?\d[\d\W]*(?:[a-zA-Z]{1,2}|[eE][-+]?\d+)?\W*|[-–—−‒.…*†‡#]{1,3}|[nN][/.]?[aA]\.?"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?\W?\w?|\(\d\d?\)")
_LEADER = re.compile(r"[.·…_․‥]+|[-=─━═]{4,}")
_SHORTEST_LEADER = 4  # characters; fewer dots stand for a missing value
BULLETS = frozenset("•◦▪▫■●‣⁃∙·➢➤►▶\uf0b7\uf0a7")
CURRENCIES = frozenset("$€£¥₹")
SUFFIXES = frozenset(("%", ")", ")%", "%)"))
CAPTION = re.compile(
    r"(?i)(?:(?:table|tableau|tabelle|tabla|tab\.|exhibit|example|listing|figure|fig\.|chart) [A-Z]{0,3}[-.]?\d"
    r"|(?:sources?|notes?) ?:)"
)


class Phrase:
    def __init__(self, word: Word) -> None:
        self.words = [word]
        self.left, self.top, self.right, self.bottom = word.left, word.top, word.right, word.bottom
        self.height = self.bottom - self.top
        self.turned = len(word.text) > 2 and self.height > 2.2 * (self.right - self.left)
        if self.turned:
            self.height = self.right - self.left
        self.order = 0  # among the phrases, as the file draws them
        self.first = self.last = 0  # the columns that it covers, once they are known

    def add(self, word: Word) -> None:
        """The box keeps the height of the text, which a bullet or a raised mark at its start does not have."""
        if self.turned:
            self.top, self.bottom = min(self.top, word.top), max(self.bottom, word.bottom)
        elif len(self.words) == 1 and len(self.words[0].text) <= min(2, len(word.text) - 1):
            self.top, self.bottom, self.height = word.top, word.bottom, word.bottom - word.top
        self.words.append(word)
        self.right = max(self.right, word.right)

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
        return bool(CAPTION.match(self.phrases[0].text)) and not self.values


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


def phrase_of(words: Sequence[Word]) -> Phrase:
    phrase = Phrase(words[0])
    for word in words[1:]:
        phrase.add(word)
    return phrase


def without_leaders(words: Sequence[Word]) -> tuple[list[Word], list[Word]]:
    """The text, and the rows of dots or dashes that lead the eye across it."""
    runs: list[list[Word]] = []
    for word in words:
        if word.text[-1:] in ".·…_․‥-=─━═" and _LEADER.fullmatch(word.text):
            last = runs[-1][-1] if runs else None
            if last and abs(last.top - word.top) < 1 and word.left - last.left >= 0 and _close(last, word):
                runs[-1].append(word)
            else:
                runs.append([word])
    leaders = [word for run in runs if sum(len(dot.text) for dot in run) >= _SHORTEST_LEADER for word in run]
    known = set(map(id, leaders))
    return [word for word in words if word.text and id(word) not in known], leaders


def typed_rules(text: Sequence[Word], leaders: Sequence[Word]) -> list[Box]:
    """The rows of dashes that have a line to themselves."""
    dashes = [word for word in leaders if word.text[0] in "-=─━═_"]
    lines = {round(word.bottom) for word in text} if dashes else set()
    middles = ((word, (word.top + word.bottom) / 2) for word in dashes if round(word.bottom) not in lines)
    return [Box(word.left, middle, word.right, middle) for word, middle in middles]


def _close(left: Word, right: Word) -> bool:
    return right.left - left.right < right.bottom - right.top


def phrases_of(words: Iterable[Word], upright: Rules) -> list[Phrase]:
    """Words that follow one another in the file are joined first, since two columns of text may not share lines."""
    pieces: list[Phrase] = []
    for word in words:
        if pieces and _carries_on(pieces[-1], word, upright):
            pieces[-1].add(word)
        else:
            pieces.append(Phrase(word))
            pieces[-1].order = len(pieces)
    phrases: list[Phrase] = []
    for line in _level(_unjustified(pieces, upright)):
        phrases.append(line[0])
        for piece in line[1:]:
            last = phrases[-1]
            if not piece.turned and (_carries_on(last, piece.words[0], upright) or _belongs(last, piece, upright)):
                for word in piece.words:
                    last.add(word)
            else:
                phrases.append(piece)
    return phrases


def _unjustified(pieces: list[Phrase], upright: Rules) -> list[Phrase]:
    """Justified text may have spaces as wide as a table's gaps, but those of one line are all alike."""
    gaps = [
        after.left - before.right if abs(after.middle - before.middle) < 1 and after.left > before.right else inf
        for before, after in zip(pieces, pieces[1:])
    ]
    joined = pieces[:1]
    for at, (gap, piece) in enumerate(zip(gaps, pieces[1:])):
        last = joined[-1]
        if (
            gap < WIDEST_SPACE * piece.height
            and not piece.words[0].monospaced
            and not upright.part(last.right - 1, piece.left + 1, piece.middle)
        ):
            inner = [
                two.left - one.right
                for one, two in (*zip(last.words[-2:], last.words[-2:][1:]), *zip(piece.words, piece.words[1:2]))
            ]
            even = any(
                abs(gap - other) < 0.04 * piece.height
                for other in (*inner, *gaps[max(at - 1, 0) : at], *gaps[at + 1 : at + 2])
            )
            near = [each.words[0].text for each in pieces[max(at - 1, 0) : at + 3]]
            sentence = (
                len(last.words) > 2
                and last.words[-1].text[-1] in ".,;:?"
                and gap < 3 * inner[0]
                and piece.words[0].text[0].isalpha()
                and inner[0] > CUT_BETWEEN_FIGURES * piece.height
            )
            if sentence or (
                even
                and 2 * sum(text[0].islower() and len(text) > 1 for text in near) >= len(near)
                and len({len(text) for text in near}) > 1
            ):
                for word in piece.words:
                    last.add(word)
                continue
        joined.append(piece)
    return joined


def _carries_on(phrase: Phrase, word: Word, upright: Rules) -> bool:
    last, height = phrase.words[-1], phrase.height
    if phrase.turned:
        return abs(word.left - last.left) < 1 and max(word.top - last.bottom, last.top - word.bottom) < CUT * height
    gap = word.left - phrase.right
    if gap < -height / 2 or not word.top - 0.2 * height < phrase.middle < word.bottom + 0.2 * height:
        return False
    if last.text.endswith("...") and word.text[-1].isdigit():
        return False
    if last.monospaced and word.monospaced:
        if gap > CUT_IN_CHARACTERS * (word.right - word.left) / len(word.text):
            return False
    elif gap > CUT_BETWEEN_FIGURES * height and (
        gap > CUT * height
        or (_FIGURE.fullmatch(last.text) and (word.text in CURRENCIES or _FIGURE.fullmatch(word.text)))
    ):
        return False
    return not (upright.all and upright.part(last.right - 1, word.left + 1, phrase.middle))


def _belongs(left: Phrase, right: Phrase, upright: Rules) -> bool:
    """Accounts set a currency sign far from its amount, and lists a bullet far from its item."""
    sign = left.words[0].text if len(left.words) == 1 else ""
    if sign in BULLETS:
        joins = right.left - left.right < 3 * right.height and any(map(str.isalpha, right.words[0].text))
    elif sign in CURRENCIES:
        joins = bool(_FIGURE.fullmatch(right.words[0].text))
    else:
        joins = (
            right.words[0].text in SUFFIXES
            and left.words[-1].text[-1].isdigit()
            and _close(left.words[-1], right.words[0])
        )
    return joins and not upright.part(left.right - 1, right.left + 1, right.middle)


def _level(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    lines: list[list[Phrase]] = []
    middle = height = width = 0.0
    for phrase in sorted(phrases, key=attrgetter("middle")):
        if not lines or phrase.middle - middle > SAME_LINE * max(height, phrase.height) * _leeway(
            height, phrase.height
        ):
            lines.append([])
            width = -1.0
        lines[-1].append(phrase)
        if width < 0 or phrase.height * 0.8 > height:
            middle, height, width = phrase.middle, phrase.height, phrase.width
    return [sorted(line, key=attrgetter("left")) for line in lines]


def _leeway(one: float, other: float) -> float:
    """A large heading in one column must not draw two lines of the next column together."""
    return 1.0 if max(one, other) <= 1.8 * min(one, other) else 0.5


def lines_of(phrases: Iterable[Phrase]) -> list[Line]:
    return [Line(line) for line in _level(phrases)]
