"""Lays out a page: for each way that its text runs, first the tables and then what flows round them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...markdown import markup
from ..content import pieces, shapes, tags
from ..content.model import Piece, Sheet, Word
from ..tables.finder import find_tables
from ..tables.geometry import Drawing, Table
from . import blocks, inline, order
from .headings import Bookmark, Heading

_LOOKS = markup.EMPHASIS | markup.RAISED | markup.LOWERED
_ENOUGH_TEXT = 200  # letters in one size, for a page to have a body of its own
_PROSE_WEIGHT = 5  # against code, in choosing the body's size


class Flow(NamedTuple):
    """One sheet's Markdown, with what it was written from."""

    sheet: Sheet
    words: list[Word]
    drawing: Drawing
    tables: Sequence[Table[Word]]
    blocks: list[str | Heading]
    lines: list[list[Word]]  # the words of each line of Markdown, outside tables


class BodyType:
    """The size of a document's body text, which headings are larger than. It is learned page by page."""

    def __init__(self) -> None:
        self._letters: Counter[float] = Counter()

    def size_on(self, page: Sequence[Word]) -> float:
        """That of this page, unless the pages so far have larger: a page may be mostly notes or small print."""
        letters: Counter[float] = Counter()
        for word in page:
            letters[round(word.size, 1)] += len(word.text) * (1 if word.monospaced else _PROSE_WEIGHT)
        self._letters.update(letters)
        here, so_far = (max(found, key=found.__getitem__, default=0) for found in (letters, self._letters))
        return so_far if letters[here] < _ENOUGH_TEXT * _PROSE_WEIGHT else max(here, so_far)


class Layout:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        """The first sheet is the main one."""
        self._sheets = [(sheet, pieces.words(sheet.pieces)) for sheet in sheets if not sheet.slanted]
        self.writer = inline.Writer([word for _, words in self._sheets for word in words])

    def flows(self, tagged: Sequence[tags.Tagged], bookmarks: Sequence[Bookmark], body: BodyType) -> Iterator[Flow]:
        (main, words), *others = self._sheets
        # Column heads are often turned on their side.
        turned = [_moved(word, sheet, main) for sheet, found in others for word in found]
        flow = self._flow(main, words, turned, tagged, bookmarks, body)
        yield flow
        taken = {id(word.pieces) for table in flow.tables for word in table.words} if others else set()
        for sheet, found in others:
            if left := [word for word in found if id(word.pieces) not in taken]:
                yield self._flow(sheet, left, [], tagged, [], None)

    def as_drawn(self, sheet: Sheet) -> str:
        """For text whose places do not tell its order: a slanting watermark, or hidden text over other text."""
        words = list(map(Word, _between_spaces(sheet.pieces))) if sheet.slanted else pieces.words(sheet.pieces)
        return markup.paragraph(self.writer.text([[word] for word in words], without=_LOOKS))

    def _flow(
        self,
        sheet: Sheet,
        words: list[Word],
        turned: list[Word],
        tagged: Sequence[tags.Tagged],
        bookmarks: Sequence[Bookmark],
        body: BodyType | None,
    ) -> Flow:
        drawing = shapes.for_tables(sheet.shapes)
        tables = find_tables(words + turned, drawing, tags.with_words(tagged, words + turned)) if words else []
        taken = {id(word) for table in tables for word in table.words}
        loose = [word for word in words if id(word) not in taken]
        columns = order.columns(loose, tables, from_right=self.writer.from_right)
        written = blocks.write(columns, self.writer, bookmarks, body.size_on(loose) if body else math.inf)
        return Flow(sheet, words, drawing, tables, *written)


def _moved(word: Word, sheet: Sheet, onto: Sheet) -> Word:
    moved = Word(word.pieces)
    moved.left, moved.top, moved.right, moved.bottom = onto.frame.taken_from(sheet.frame, word.box)
    return moved


def _between_spaces(glyphs: Sequence[Piece]) -> list[list[Piece]]:
    words = [[glyphs[0]]]
    for before, glyph in zip(glyphs, glyphs[1:]):
        if glyph.spaced or math.dist((glyph.left, glyph.baseline), (before.left, before.baseline)) > 1.5 * glyph.size:
            words.append([])
        words[-1].append(glyph)
    return words
