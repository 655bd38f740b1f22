"""A PDF's reading: the text of every page, checked and graded, with pictures of those that text cannot carry."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ....system import wording
from ...model import Options
from .. import markitdown
from ..markdown import markup
from ..reading import DamagedError, Member, Picture, Reading
from . import attachments, bookmarks, pictures
from .checks import characters, grades, integrity
from .checks.grades import Grade
from .content.glyphs import Spelling
from .content.pages import TRUNCATED, open_pdf
from .layout import headings
from .layout.headings import Bookmark, Heading
from .page import PageText, Reader

ENGINE = "pdfium"
MOST_PAGES = 10_000
BATCH = 100  # pages. PDFium keeps every stream that it has read until the file is closed.
SECOND_OPINIONS = 5  # in vain, after which the other undecoded pages are taken to have the same fonts
DYNAMIC_FORM = "It is an XFA form, which only Adobe Reader shows. Print it to PDF there, and convert that."


def read(source: Path, options: Options) -> Reading:
    try:
        with open_pdf(source) as pdf:
            count, is_truncated, is_dynamic_form = pdf.pages, pdf.is_truncated(), pdf.is_dynamic_form()
            titles = bookmarks.by_page(pdf)
    except DamagedError as refusal:
        return _without_pdfium(source, refusal)
    if count > MOST_PAGES:
        raise DamagedError(f"The PDF has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it into parts.")

    reader = Reader(titles)
    pages = list(_pages(source, count, reader))
    _get_second_opinions(source, pages, reader)
    if options.engine == markitdown.ENGINE:
        from . import markitdown_pages

        pages = markitdown_pages.in_place_of(pages, source)
    faults = [DYNAMIC_FORM] if is_dynamic_form else []
    if damage := TRUNCATED if is_truncated else integrity.DAMAGED if integrity.is_damaged(source) else "":
        pages = _without_lost_pages(pages, damage)
        faults.insert(0, damage)
    unfinished = _add_ocr(source, pages, options.pages) if options.ocr else []

    numbered, markdown = list(enumerate(pages, 1)), _markdown(pages, titles)
    return Reading(
        markitdown.ENGINE if options.engine == markitdown.ENGINE else ENGINE,
        markdown,
        count,
        unreadable_pages=[number for number, page in numbered if page.is_unreadable],
        doubtful_pages=[number for number, page in numbered if page.is_doubtful],
        incomplete=bool(faults),
        pictures=[
            Picture(number, partial(pictures.save, source, number))
            for number, page in numbered
            if page.is_unreadable or page.is_doubtful or number in options.pages
        ],
        members=_members(source, pages),
        notes=[*faults, *_notes(pages), *markup.notes_on(markdown), *unfinished],
    )


def _pages(source: Path, count: int, reader: Reader) -> Iterator[PageText]:
    for first in range(1, count + 1, BATCH):
        with open_pdf(source) as pdf:
            for number in range(first, min(first + BATCH, count + 1)):
                with pdf.page(number) as page:
                    yield reader.read(page, number) if page else PageText(Grade.MISSING)


def _get_second_opinions(source: Path, pages: list[PageText], reader: Reader) -> None:
    undecoded = {number: page for number, page in enumerate(pages, 1) if page.decoding_faults}
    if not undecoded:
        return
    from . import second_opinion

    in_vain = 0
    with open_pdf(source) as pdf:
        for (number, first), letters in zip(undecoded.items(), second_opinion.letters(source, undecoded)):
            with pdf.page(number) as page:
                again = reader.read(page, number, Spelling(letters.at, first.is_garbled)) if page else first
            if again.decoding_faults < first.decoding_faults:
                pages[number - 1] = again
            elif (in_vain := in_vain + 1) >= SECOND_OPINIONS:
                return


def _without_lost_pages(pages: Sequence[PageText], damage: str) -> list[PageText]:
    """In a damaged file, a page that was lost looks blank."""
    if all(page.grade in (Grade.BLANK, Grade.MISSING) for page in pages):
        raise DamagedError(damage)
    return [page._replace(grade=Grade.MISSING) if page.grade is Grade.BLANK else page for page in pages]


def _add_ocr(source: Path, pages: list[PageText], first: Sequence[int]) -> list[str]:
    """Reads the unreadable pages for as long as there is time, and returns a note if that was not enough."""
    wanted = [number for number, page in enumerate(pages, 1) if page.is_unreadable]
    if not wanted:
        return []
    from . import ocr

    deadline = time.monotonic() + ocr.SECONDS
    for done, number in enumerate(sorted(wanted, key=lambda number: number not in first)):
        if done and time.monotonic() > deadline:
            return [f"OCR had time for {done:,} of {len(wanted):,} pages: name others with --pages."]
        if found := ocr.read(source, number):
            # Real text beside a picture is exact, so it stays, though OCR reads it too.
            page = pages[number - 1]
            exact = page.blocks if page.grade is Grade.PICTURE else ()
            pages[number - 1] = page._replace(grade=found[1], blocks=[*exact, f"<!-- OCR -->\n{found[0]}"], doubts=())
    return []


def _markdown(pages: Sequence[PageText], titles: dict[int, list[Bookmark]]) -> str:
    level = headings.levels(block for page in pages for block in page.blocks if isinstance(block, Heading))
    parts, has_text = [], False
    for number, page in enumerate(pages, 1):
        blocks = (block if isinstance(block, str) else _heading(block, level(block)) for block in page.blocks)
        text = markup.join([*blocks, *page.comments])
        parts += [_marker(number, page), *_unprinted(titles.get(number, []), page, text), text]
        has_text = has_text or bool(text)
    return "\n\n".join(filter(None, parts)) if has_text else ""


def _heading(heading: Heading, level: int) -> str:
    return markup.heading(level, heading.text) if level else markup.paragraph(heading.text)


def _marker(number: int, page: PageText) -> str:
    if page.is_unreadable:
        remark = f"UNREADABLE: {page.grade.value}"
    elif page.is_doubtful:
        remark = "DOUBTFUL: " + "; ".join(
            dict.fromkeys([page.grade.value] * (page.grade in grades.DOUBTFUL) + list(page.doubts))
        )
    else:
        remark = "" if page.grade is Grade.BLANK and any(page.comments) else page.grade.value
    return f"<!-- page {number}{remark and ': '}{remark} -->"


def _unprinted(titles: Sequence[Bookmark], page: PageText, text: str) -> list[str]:
    """Bookmarks whose titles the page does not print, for the outline. One may name what a redaction covers."""
    if markup.marked("text", markup.COVERED) in text:
        return []
    printed = [block.bookmark for block in page.blocks if isinstance(block, Heading)]
    return [
        f"<!-- bookmark: {markup.heading(title.level, title.title.replace('-->', '→'))} -->"
        for title in titles
        if title not in printed
    ]


def _notes(pages: Sequence[PageText]) -> list[str]:
    counts = Counter(page.grade for page in pages)
    return [note.format(wording.count(counts[grade], "page")) for grade, note in grades.NOTES.items() if counts[grade]]


def _members(source: Path, pages: Sequence[PageText]) -> list[Member]:
    pinned = [attachments.Place(number, position) for number, page in enumerate(pages, 1) for position in page.files]
    with open_pdf(source) as pdf:
        return attachments.members(pdf, pinned)


def _without_pdfium(source: Path, refusal: DamagedError) -> Reading:
    """markitdown's text, and pdfminer's count of each page's characters. Nothing can be rendered."""
    from . import second_opinion

    if _ends_in_zeros(source):
        raise refusal
    pages = list(second_opinion.texts(source))
    if not any(pages):
        raise refusal
    return markitdown.read(source, "pdf").replace(
        pages=len(pages),
        unreadable_pages=[
            number
            for number, text in enumerate(pages, 1)
            if characters.count(text) < grades.SPARSE or characters.is_garbled(text)
        ],
        incomplete=True,
        notes=[str(refusal), "markitdown read what it could, and no page could be rendered or checked."],
    )


def _ends_in_zeros(source: Path) -> bool:
    """As a download that stopped does. pdfminer takes them for one line, and minutes to read it."""
    with source.open("rb") as file:
        file.seek(max(0, source.stat().st_size - 1_000_000))
        return not file.read().strip(b"\0")
