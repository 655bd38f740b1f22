"""One page: read into the model, marked, written as Markdown, and checked against the model."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pypdfium2_raw as pdfium

from ..markdown import markup
from .checks import characters, equations, figures, grades, ink, text
from .checks.grades import Grade, PageAppearance
from .content import pieces, shapes, sheets, tags
from .content.annotations import Annotation, annotations_of
from .content.glyphs import Spelling
from .content.model import Piece, Sheet, Word
from .content.pages import Page
from .content.sheets import Content
from .layout import blocks, comments, inline, order
from .layout.headings import Bookmark, Heading
from .marks import boxes, signs, struck, unseen
from .tables.check import lost_rows
from .tables.finder import find_tables
from .tables.geometry import Table

SCANS_LOOKED_AT = 8  # in a row. The rest of a long scan is not decoded just to learn that it is a scan.
SECONDS_FOR_SCANS = 60  # of decoding them to find black boxes, so that a long one ends within the time limit
UNSEARCHED = "there was no time to leave out what the scan blacks out"
DRAWN_ON = "something is drawn or stamped on it"


class PageText(NamedTuple):
    grade: Grade
    blocks: Sequence[str | Heading] = ()
    doubts: Sequence[str] = ()
    comments: Sequence[str] = ()  # form values, annotations and links
    files: Sequence[int] = ()  # the positions of the annotations that hold one

    @property
    def is_unreadable(self) -> bool:
        return self.grade in grades.UNREADABLE

    @property
    def is_garbled(self) -> bool:
        return self.grade in (Grade.GARBLED, Grade.JUNK)

    @property
    def decoding_faults(self) -> int:
        """Higher is worse."""
        return 2 if self.is_garbled else int(text.UNDECODED in self.doubts)

    @property
    def is_doubtful(self) -> bool:
        return not self.is_unreadable and (self.grade in grades.DOUBTFUL or bool(self.doubts))


class Reader:
    """Reads the pages of one document, and learns from each what its body's type is like."""

    def __init__(self, bookmarks: dict[int, list[Bookmark]]) -> None:
        self._bookmarks = bookmarks
        self._sizes: Counter[float] = Counter()
        self._scans, self._seconds_on_scans = 0, 0.0

    def read(self, page: Page, number: int, spelling: Spelling | None = None) -> PageText:
        """One odd page does not cost the document: it goes to its picture."""
        try:
            return self._read(page, number, spelling)
        except (ArithmeticError, LookupError, RecursionError, ValueError):
            if os.environ.get("LEADLINE_DEBUG"):
                raise
            return PageText(Grade.FAILED)

    def _read(self, page: Page, number: int, spelling: Spelling | None) -> PageText:
        content, added = sheets.read(page, spelling), annotations_of(page)
        drawn_on = any(each.kind in comments.DRAWING and each.shows for each in added)
        grade = self._grade(page, content, drawn_on=drawn_on)
        marked, mark_doubts = self._marked(page, content, added, is_ocr=grade in (Grade.OCR_LAYER, Grade.BAD_OCR))

        showing, apart = zip(*map(unseen.set_apart, marked))
        words = [pieces.words(sheet.pieces) for sheet in showing]
        writer = inline.Writer([word for found in words for word in found])
        written, doubts = self._write(content, showing, words, writer, self._bookmarks.get(number, []))
        written += [_as_drawn(sheet, writer) for sheet in apart if sheet.pieces]
        printed = "".join([piece.text for sheet in marked for piece in sheet.pieces])
        if text.loses_letters(printed, "".join(each if isinstance(each, str) else each.text for each in written)):
            doubts.append(text.MISSING)
        doubts += mark_doubts + [DRAWN_ON] * drawn_on
        # Text with few vowels may be a page of codes, so it is kept. Noise is not.
        if grade is Grade.GARBLED and (content.guessed or characters.noise_share(content.text) > 0.3):
            written = []
        if written and isinstance(last := written[-1], Heading) and len(written) > 3 and not last.bookmark:
            written[-1] = markup.paragraph(last.text)  # it heads nothing, and so is the page's foot
        files = [each.position for each in added if each.kind == pdfium.FPDF_ANNOT_FILEATTACHMENT]
        return PageText(grade, written, list(dict.fromkeys(doubts)), comments.markdown(added, marked[0], writer), files)

    def _marked(
        self, page: Page, content: Content, added: Sequence[Annotation], *, is_ocr: bool
    ) -> tuple[list[Sheet], list[str]]:
        """The page's sheets with their marks, and the reasons to doubt those."""
        marked = [
            struck.mark(unseen.mark(page, content, sheet, added, is_ocr=is_ocr), added) for sheet in content.sheets
        ]
        doubts = []
        if is_ocr and self._seconds_on_scans > SECONDS_FOR_SCANS:
            doubts.append(UNSEARCHED)
        elif is_ocr:
            started = time.process_time()
            marked = [unseen.mark_blackened(page, content, sheet) for sheet in marked]
            self._seconds_on_scans += time.process_time() - started
        marked[0], is_unclear = signs.add(page, marked[0], added)
        return marked, doubts + [boxes.UNCLEAR] * is_unclear

    def _write(
        self,
        content: Content,
        showing: Sequence[Sheet],
        words: list[list[Word]],
        writer: inline.Writer,
        bookmarks: Sequence[Bookmark],
    ) -> tuple[list[str | Heading], list[str]]:
        """The blocks of each sheet in turn, and the reasons to doubt them."""
        written: list[str | Heading] = []
        doubts: list[str] = []
        taken: set[int] = set()
        for at, sheet in enumerate(showing):
            own = [word for word in words[at] if id(word.pieces) not in taken]
            if not own:
                continue
            if sheet.slanted:
                written.append(_as_drawn(sheet, writer))
                continue
            # Column heads are often turned on their side.
            turned = [
                _moved(word, other, sheet)
                for other, found in zip(showing[1:], words[1:])
                if not (at or other.slanted)
                for word in found
            ]
            drawing = shapes.for_tables(sheet.shapes)
            tables = find_tables(own + turned, drawing, tags.with_words(content.tables, own + turned))
            taken.update(id(word.pieces) for table in tables for word in table.words)
            loose = [word for word in own if id(word.pieces) not in taken]
            columns = order.columns(loose, tables, from_right=writer.from_right)
            page = blocks.write(columns, writer, bookmarks if not at else [], self._body_size(loose) if not at else 1e9)
            written += page.blocks
            doubts += [table.doubt for table in tables] + [lost_rows(own, drawing, tables, page.lines)]
            doubts += _doubts(content, sheet, page.lines, tables, is_main=not at)
        return written, list(filter(None, doubts))

    def _body_size(self, words: Sequence[Word]) -> float:
        """That of this page, unless the pages so far have larger: a page may be mostly notes or small print."""
        sizes: Counter[float] = Counter()
        for word in words:
            sizes[round(word.size, 1)] += len(word.text) * (0.2 if word.monospaced else 1)  # type: ignore[assignment]
        self._sizes.update(sizes)
        here, so_far = (max(found, key=found.__getitem__, default=0) for found in (sizes, self._sizes))
        return so_far if sizes[here] < 200 else max(here, so_far)

    def _grade(self, page: Page, content: Content, *, drawn_on: bool) -> Grade:
        sheet, letters = content.sheets[0], characters.count(content.text)
        is_invisible = unseen.is_invisible_layer(sheet)
        if not is_invisible and characters.is_garbled(content.text, guessed=content.guessed):
            return Grade.GARBLED
        images = grades.image_share(sheet)
        if self._scans >= SCANS_LOOKED_AT and not letters and images > 0.5:
            left = ink.Ink(marks=ink.SIDE**2, area=images)
        elif not is_invisible and grades.needs_rendering(letters, sheet):
            left = ink.measure(page, content.text_objects, has_text=letters > 0)
        else:
            left = ink.Ink()
        self._scans = self._scans + 1 if not letters and left.marks > 1000 else 0
        looks = PageAppearance(
            images, grades.figure_share(sheet), left, is_invisible, drawn_on, not (grades.curve_points(sheet) or images)
        )
        return grades.grade(content.text, looks, guessed=content.guessed)


def _doubts(
    content: Content, sheet: Sheet, lines: Sequence[Sequence[Word]], tables: Sequence[Table[Word]], *, is_main: bool
) -> list[str]:
    doubts = [text.DISORDERED] * text.is_disordered(lines)
    in_cells = [[table.words[0], *table.words] for table in tables if table.words]
    doubts += [text.UNDECODED] * text.has_undecoded([*lines, *in_cells], content.unknown)
    doubts += [equations.EQUATION] * equations.has_equation(lines, sheet.shapes)
    return doubts + list(figures.reasons(sheet, lines, tables) if is_main else ())


def _moved(word: Word, sheet: Sheet, onto: Sheet) -> Word:
    moved = Word(word.pieces)
    moved.left, moved.top, moved.right, moved.bottom = onto.frame.taken_from(sheet.frame, word.box)
    return moved


def _as_drawn(sheet: Sheet, writer: inline.Writer) -> str:
    """For text whose places do not tell its order: a slanting watermark, or hidden text that lies over other text."""
    found = list(map(Word, _between_spaces(sheet.pieces))) if sheet.slanted else pieces.words(sheet.pieces)
    return markup.paragraph(
        writer.text([[word] for word in found], without=markup.EMPHASIS | markup.RAISED | markup.LOWERED)
    )


def _between_spaces(glyphs: Sequence[Piece]) -> list[list[Piece]]:
    words: list[list[Piece]] = []
    for before, glyph in zip([None, *glyphs], glyphs):
        if (
            not before
            or glyph.spaced
            or abs(glyph.left - before.left) + abs(glyph.baseline - before.baseline) > 2 * glyph.size
        ):
            words.append([])
        words[-1].append(glyph)
    return words
