"""Holds what was written against the page: every letter is there, and each sentence runs on as it is printed.

It uses neither the lines nor the columns that the layout found, so that it does not share their mistakes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from ..content.model import UNKNOWN, Rows, Word
from ..tables.geometry import Box

MISSING = "some of its words are missing"
DISORDERED = "its lines may be out of order"
UNDECODED = "some of its characters could not be decoded"
_LONG_DETOUR = 30  # words between the two halves of a sentence
_SHORTEST_PROSE = 4  # words in a line
_WIDEST_SPACE = 0.9  # sizes of the type


def loses_letters(printed: str, markdown: str) -> bool:
    return any(letter.isalnum() and markdown.count(letter) < times for letter, times in Counter(printed).items())


def is_disordered(written: Sequence[Sequence[Word]]) -> bool:
    """Whether lines that stop in mid-sentence are followed by something other than the line printed under them."""
    words = [word for line in written for word in line]
    places = {id(word): at for at, word in enumerate(words)}
    phrases = [phrase for phrase in _phrases(words) if len(phrase) >= _SHORTEST_PROSE and not phrase[0].monospaced]
    starts = Rows(phrase[0] for phrase in phrases if phrase[0].text[:1].islower())
    detours = []
    for first, *_, last in phrases:
        if last.text[-1:].islower() or last.text[-1:] in ",-":
            under = Box(
                first.left - 1, first.bottom + 0.3 * first.size, first.left + 1, first.bottom + 0.8 * first.size
            )
            for start in starts.overlapping(under)[:1]:
                between = words[places[id(last)] : places[id(start)]]
                is_rest_of_line = all(_is_near(*pair) for pair in zip(between, between[1:]))
                is_numbered = len(between) == 2 and between[1].text.isdigit()  # as the lines of a pleading are
                detours.append(
                    0 if between and (is_rest_of_line or is_numbered) else abs(places[id(start)] - places[id(last)])
                )
    broken = sum(map(bool, detours))
    return max(detours, default=0) > _LONG_DETOUR or (broken >= 3 and broken > 0.2 * len(detours))


def has_undecoded(lines: Sequence[Sequence[Word]], in_tables: Sequence[Word], kinds: int) -> bool:
    """An unknown sign by itself at the start of a line is a bullet, unless there are `kinds` of it to tell apart."""
    if kinds != 1:
        return kinds > 1 and any(UNKNOWN in word.text for line in (*lines, in_tables) for word in line)
    after_bullets = (line[line[0].text == UNKNOWN :] for line in lines)
    return any(UNKNOWN in word.text for line in (*after_bullets, in_tables) for word in line)


def _phrases(words: Sequence[Word]) -> Iterator[list[Word]]:
    phrase: list[Word] = []
    for word in sorted(words, key=lambda word: (round(word.baseline), word.left)):
        if phrase and not _go_together(phrase[-1], word):
            yield phrase
            phrase = []
        phrase.append(word)
    yield phrase


def _is_near(before: Word, after: Word) -> bool:
    return abs(before.baseline - after.baseline) < before.size and after.left - before.right < 1.5 * before.size


def _go_together(before: Word, after: Word) -> bool:
    """A gap between words that were drawn far apart in time is a gutter, even if it is narrow."""
    widest = _WIDEST_SPACE if abs(after.order - before.order) <= 3 else _WIDEST_SPACE / 2
    is_beside = abs(before.baseline - after.baseline) < 0.6 * before.size and after.left > before.left
    return is_beside and after.left - before.right < widest * after.size
