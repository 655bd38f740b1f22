"""Writes the words of printed lines as running text, with their marks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from ...markdown import markup
from ..content.glyphs import RIGHT_TO_LEFT
from ..content.model import Piece, Word
from . import direction

# As shares of the size of the line's type.
_SMALLER = 0.9
_RAISED, _LOWERED = 0.18, 0.08
_TOUCHING = 0.12
_LEADERS = re.compile(r"(?: ?[.·…]){5,} ?")
_COMPOUNDING = frozenset(
    {"well", "self", "non", "long", "short", "high", "low", "half", "full", "third", "best", "worst", "cross"}
)
_WIDE_GAP = 3  # sizes, which is written as two spaces
_Run = tuple[str, int]


class Writer:
    """For one page, whose other words show how a word that is broken at a line's end is spelled."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._text = " ".join([word.text for word in words])
        self._has_right_to_left = bool(RIGHT_TO_LEFT.search(self._text))
        self.from_right = self._has_right_to_left and direction.prevails(self._text)

    def text(self, lines: Sequence[Sequence[Word]], *, without: int = 0) -> str:
        """`without` is the marks to leave out."""
        runs: list[_Run] = []
        for line in filter(None, lines):
            following = self._runs(line, ~without)
            if runs:
                self._end_line(runs, following[0])
            runs += following
        if any(marks for _, marks in runs):
            text = markup.inline((text, markup.Look(marks)) for text, marks in runs)
        else:
            text = "".join([text for text, _ in runs])
        return _LEADERS.sub(" … ", text).strip()

    def _runs(self, line: Sequence[Word], kept: int) -> list[_Run]:
        main = max(
            line, key=lambda word: (len(word.text) > 1 or not word.text.isupper(), (word.right - word.left) * word.size)
        )
        runs: list[_Run] = []
        held: list[str] = []
        # Whole words at another height are a neighbouring text, and no index.
        levels = {
            word.baseline for word in line if len(word.text) > 3 and word.text.isalpha() and word.pieces[0].spaced
        }
        last, marks = None, 0
        for word in line:
            gap = _space(last, word) if last else ""
            for piece in word.pieces:
                font = piece.source.font
                now = piece.marks | (
                    0 if piece.source.inkless else markup.BOLD * font.bold | markup.ITALIC * font.italic
                )
                if piece.baseline != main.baseline and piece.baseline not in levels:
                    now |= _shift(piece, main)
                now = markup.COVERED if now & markup.COVERED else now & kept
                if now != marks:
                    runs += [("".join(held), marks), (gap, marks & now)]
                    held, marks, gap = [], now, ""
                held += gap, piece.text
                gap = ""
            last = word
        runs = [run for run in (*runs, ("".join(held), marks)) if run[0]] or [("", 0)]
        if self._has_right_to_left and RIGHT_TO_LEFT.search(seen := "".join(text for text, _ in runs)):
            letters = [(letter, marks) for text, marks in runs for letter in text]
            return direction.as_read(letters, from_right=self.from_right or direction.prevails(seen))
        return runs

    def _end_line(self, runs: list[_Run], following: _Run) -> None:
        (before, marks), (after, next_marks) = runs[-1], following
        if before[-1:] in ("-", "‐") and before[-2:-1].isalnum():
            if after[:1].islower() and not self._is_compound(before[:-1].rpartition(" ")[2], after.partition(" ")[0]):
                runs[-1] = before[:-1], marks
            elif after.startswith(("and ", "or ")):
                runs.append((" ", marks & next_marks))
        elif before[-1:] in ("–", "—") and before[-2:-1].isalnum():
            return
        elif not (_needs_no_space(before[-1:]) and _needs_no_space(after[:1])):
            runs.append((" ", marks & next_marks))

    def _is_compound(self, head: str, tail: str) -> bool:
        head, tail = head.lower().lstrip("(“\"'"), tail.lower().rstrip(".,;:!?)”\"'")
        if head + tail in self._vocabulary:
            return False
        if not (head + tail).isalpha() or f"{head}-{tail}" in self._vocabulary:
            return True
        if len(head) < 2 or (head in _COMPOUNDING and len(tail) > 3) or tail in ("and", "or"):
            return True
        return len(head) > 3 < len(tail) and head in self._vocabulary and tail in self._vocabulary

    @cached_property
    def _vocabulary(self) -> set[str]:
        """Without the halves of broken words."""
        return set(re.findall(r"\w+(?:-\w+)*", re.sub(r"\w+- \w+", " ", self._text.lower())))


def _space(before: Word, after: Word) -> str:
    gap = (after.left - before.right) / after.size
    if gap > 0.45:
        return "  " if gap > _WIDE_GAP else " "
    if _needs_no_space(before.text[-1:]) and _needs_no_space(after.text[:1]):
        return ""
    if before.size > 1.9 * after.size and len(before.text) == 1 and before.text.isupper():  # a large initial
        return ""
    first = after.pieces[0]
    is_drawn_sign = first.source.handle is None or before.pieces[0].source.handle is None
    is_apart = first.spaced and abs(gap) > 0.02
    return "" if -0.3 < gap < _TOUCHING and not (is_drawn_sign or is_apart) else " "


def _shift(piece: Piece, main: Word) -> int:
    rise = (main.baseline - piece.baseline) / main.size
    if piece.size > _SMALLER * main.size or _needs_no_space(piece.text[:1]) or piece.text in "•●○■▪➢®™©":
        is_index = 0.25 < abs(rise) < 0.6 and piece.text.isdigit() and not piece.spaced
        return (markup.RAISED if rise > 0 else markup.LOWERED) if is_index else 0
    return markup.RAISED if rise > _RAISED else markup.LOWERED if rise < -_LOWERED else 0


def _needs_no_space(letter: str) -> bool:
    """Chinese and Japanese, with their punctuation."""
    return "\u2e80" <= letter < "\ua000" or "\uff00" <= letter < "\uffa0"
