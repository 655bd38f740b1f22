"""One page: read into the model, marked, written as Markdown, and checked against the model."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2_raw as pdfium

from ..markdown import markup
from .checks import characters, equations, figures, grades, ink, text
from .checks.grades import Grade, PageAppearance
from .content import sheets
from .content.annotations import Annotation, annotations_of
from .content.glyphs import Spelling
from .content.model import Sheet
from .content.pages import Page
from .content.sheets import Content
from .layout import comments
from .layout.flow import BodyType, Flow, Layout
from .layout.headings import Bookmark, Heading
from .marks import boxes, signs, struck, unseen
from .tables.check import lost_rows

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
    """Reads the pages of one document in order."""

    def __init__(self, bookmarks: dict[int, list[Bookmark]]) -> None:
        self._bookmarks = bookmarks
        self._body = BodyType()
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
        layout = Layout(showing)
        flows = list(layout.flows(content.tables, self._bookmarks.get(number, []), self._body))
        written = [block for flow in flows for block in flow.blocks]
        unordered = [*(sheet for sheet in showing if sheet.slanted), *apart]
        written += [layout.as_drawn(sheet) for sheet in unordered if sheet.pieces]

        doubts = [*_doubts(flows, content.unknown), *mark_doubts] + [DRAWN_ON] * drawn_on
        printed = "".join([piece.text for sheet in marked for piece in sheet.pieces])
        if text.loses_letters(printed, "".join(each if isinstance(each, str) else each.text for each in written)):
            doubts.append(text.MISSING)
        # Text with few vowels may be a page of codes, so it is kept. Noise is not.
        if grade is Grade.GARBLED and (content.guessed or characters.noise_share(content.text) > 0.3):
            written = []
        if written and isinstance(last := written[-1], Heading) and len(written) > 3 and not last.bookmark:
            written[-1] = markup.paragraph(last.text)  # it heads nothing, and so is the page's foot
        files = [each.position for each in added if each.kind == pdfium.FPDF_ANNOT_FILEATTACHMENT]
        listed = comments.markdown(added, marked[0], layout.writer)
        return PageText(grade, written, list(dict.fromkeys(filter(None, doubts))), listed, files)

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


def _doubts(flows: Sequence[Flow], kinds_of_unknown: int) -> Iterator[str]:
    for flow in flows:
        yield from (table.doubt for table in flow.tables)
        yield lost_rows(flow.words, flow.drawing, flow.tables, flow.lines) if flow.words else ""
        if text.is_disordered(flow.lines):
            yield text.DISORDERED
        if text.has_undecoded(flow.lines, [word for table in flow.tables for word in table.words], kinds_of_unknown):
            yield text.UNDECODED
        if equations.has_equation(flow.lines, flow.sheet.shapes):
            yield equations.EQUATION
    yield from figures.reasons(flows[0].sheet, flows[0].lines, flows[0].tables)
