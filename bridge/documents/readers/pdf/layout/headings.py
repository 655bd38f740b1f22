"""Which lines are headings, and at which level: as the bookmarks say, and otherwise as their type and numbers do."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...markdown import markup
from .lines import Line

LARGER = 1.14  # than the body's type
MOST_LINES = 3
_LONGEST = 160  # characters
_MOST_REPEATS = 3  # a line that is no larger than the body and recurs more often is a running head
_RARE, _COMMON = 2, 20  # headings in one style
_DIVISION = re.compile(
    r"(?i)(part|book|title)\s+([ivx]+|\d+)\b|(item|chapter|article|appendix|annex|schedule|exhibit)\s+([ivx]+|\d+[a-z]?|[a-z])\b|(note|section)\s+\d+\b"
)
_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,2})+)\.? ")
_CAPTION = re.compile(r"(?i)(fig(ure|\.)?|table|chart|listing|example)\s*[\dA-Z]")


class Bookmark(NamedTuple):
    title: str
    level: int


class Heading(NamedTuple):
    text: str
    size: float
    is_bold: bool
    bookmark: Bookmark | None = None


def is_heading(lines: Sequence[Line], body_size: float, *, is_bold: bool) -> bool:
    text, size = " ".join(line.text for line in lines), lines[0].size
    if any(piece.marks & markup.HIDDEN for line in lines for piece in line.words[0].pieces):
        return False
    if len(lines) > MOST_LINES or len(text) > _LONGEST or sum(map(str.isalpha, text)) < max(2, 0.4 * len(text)):
        return False
    division = _DIVISION.match(text)
    if (
        any(line.has_wide_gap(2 if division else 1) for line in lines)
        or _CAPTION.match(text)
        or text.endswith((",", ";"))
    ):
        return False
    if size >= LARGER * body_size:
        return not text.endswith(".") or len(text) < 60 or bool(division)
    if size < 0.85 * body_size or text[0].islower() or len(lines) > 2:
        return False
    if division and text.isupper():
        return True
    return is_bold and (bool(division) or (len(text) < 100 and not re.search(r"[.:]$|: .*\d", text)))


def bookmarked(lines: Sequence[Line], bookmarks: Sequence[Bookmark], *, from_right: bool) -> dict[int, Bookmark]:
    """The lines that print each bookmark's title, by their `id`. A number may stand before it."""
    found: dict[int, Bookmark] = {}
    spelled = [_letters(line.text[::-1] if from_right else line.text) for line in lines] if bookmarks else []
    for bookmark in bookmarks:
        title, matches = _letters(bookmark.title), []
        for start in range(len(lines)):
            for end in range(start + 1, min(start + MOST_LINES, len(lines)) + 1):
                printed = "".join(spelled[start:end])
                if id(lines[start]) not in found and spelled[start] and _is_title(printed, title):
                    matches.append((-lines[end - 1].size, not lines[start].words[0].bold, -end + start, start, end))
                if len(printed) >= len(title) + 12:
                    break
        if matches:
            start, end = min(matches)[3:]
            found |= dict.fromkeys(map(id, lines[start:end]), bookmark)
    return found


def levels(headings: Iterable[Heading]) -> Callable[[Heading], int]:
    """Returns what gives each heading of a document its level: 0 for one that is a running head."""
    every = list(headings)
    below = max((heading.bookmark.level for heading in every if heading.bookmark), default=0)
    repeats = Counter(map(_without_page_number, every))
    smallest = min((heading.size for heading in every), default=0)

    def is_running(heading: Heading) -> bool:
        return repeats[_without_page_number(heading)] > _MOST_REPEATS and heading.size < LARGER * smallest

    styles = Counter(_style(heading) for heading in every if not (heading.bookmark or is_running(heading)))
    # A style that only a title page uses shares its level with the next, unless it would be lost among them.
    ranks, rank, ordered = {}, 1, sorted(styles)
    for style, following in zip(ordered, [*ordered[1:], ()]):
        ranks[style] = rank
        rank += styles[style] > _RARE or styles[following] > _COMMON or len(every) < _COMMON

    def level(heading: Heading) -> int:
        if heading.bookmark:
            return heading.bookmark.level
        return 0 if is_running(heading) else below + ranks[_style(heading)]

    return level


def _without_page_number(heading: Heading) -> str:
    return heading.text if len(heading.text) < 16 else heading.text.strip("0123456789 ")


def _style(heading: Heading) -> tuple[float, ...]:
    """Sorts the higher first. Parts and items are the frame of a report or a statute, however small their type."""
    division, number = _DIVISION.match(heading.text), _NUMBER.match(heading.text)
    if division and not division[5]:
        return (0, not division[1])
    depth = number[1].count(".") if number else 0
    return 1, -round(heading.size), depth, not (heading.text.isupper() or division), not heading.is_bold


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _is_title(printed: str, title: str) -> bool:
    shorter, longer = sorted((printed, title), key=len)
    number = longer.removesuffix(shorter)
    return (
        bool(shorter)
        and longer.endswith(shorter)
        and not shorter.isdigit()
        and bool(re.fullmatch(r"(chapter|appendix|part|section)?([a-z]?\d*|[ivx]+)", number))
    )
