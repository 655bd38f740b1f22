"""Printed lines."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter

from ..content.model import Word
from ..tables.geometry import Box

NARROWEST_GUTTER = 0.7  # of the size of the type
_WIDE_GAP = 2.0


class Line:
    """Words side by side, from the left. Its size and baseline are those of its longest word."""

    __slots__ = ("baseline", "bottom", "left", "order", "right", "size", "text", "top", "words")

    def __init__(self, words: list[Word]) -> None:
        main = max(words, key=lambda word: word.right - word.left)
        self.words, self.text = words, " ".join([word.text for word in words])
        self.left, self.right, self.top, self.bottom = words[0].left, words[-1].right, main.top, main.bottom
        self.baseline, self.size, self.order = main.baseline, main.size, main.order

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)

    def has_wide_gap(self, skipped: int = 0) -> bool:
        """One that stands out, as those of a justified line do not."""
        gaps = [after.left - before.right for before, after in zip(self.words[skipped:], self.words[skipped + 1 :])]
        return (
            bool(gaps)
            and max(gaps) > _WIDE_GAP * self.size
            and (len(gaps) < 2 or max(gaps) > 1.5 * min(gaps) or max(gaps) > 4 * self.size)
        )


def stretches(words: Iterable[Word], gutter: float = NARROWEST_GUTTER) -> list[Line]:
    """Parts of lines: words that were drawn one after another, with no room for a gutter between them."""
    groups: list[list[Word]] = []
    last = None
    for word in words:
        if (
            last
            and -0.3 * last.size < word.left - last.right < gutter * last.size
            and abs(word.baseline - last.baseline) < 0.45 * last.size
            and word.size < 2 * last.size < 4 * word.size
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
        last = word
    return list(map(Line, groups))


def joined(parts: Iterable[Line]) -> list[Line]:
    """Whole lines, from the top down. Text that is printed over other text gets a line of its own."""
    rows: list[list[Line]] = []
    for part in sorted(parts, key=lambda part: (_level(part), part.left)):
        row = next((row for row in rows[:-3:-1] if _belongs(part, row)), None)
        if row is None:
            rows.append([part])
        else:
            row.append(part)
    return [
        row[0] if len(row) == 1 else Line(sorted((word for part in row for word in part.words), key=attrgetter("left")))
        for row in rows
    ]


def is_initial(part: Line) -> bool:
    return len(part.text) == 1 and part.text.isupper()


def _level(part: Line) -> float:
    """A large initial belongs to the first of the lines that it stands beside."""
    return part.top + 0.3 * part.size if is_initial(part) and part.size > 20 else part.baseline - 0.3 * part.size


def _belongs(part: Line, row: Sequence[Line]) -> bool:
    main = max(row, key=lambda other: other.right - other.left)
    if abs(_level(part) - _level(main)) > 0.5 * min(max(part.size, main.size), 1.5 * min(part.size, main.size)):
        return False
    return not any(min(part.right, other.right) - max(part.left, other.left) > 1.5 * part.size for other in row)
