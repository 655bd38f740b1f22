"""A PDF's reading: the text of every page, checked and graded, with pictures of those that text cannot carry."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ....system import wording
from ...model import Options
from .. import markitdown
from ..reading import DamagedError, Member, Picture, Reading
from . import attachments, characters, engines, fidelity, integrity, judging, page_text, pictures, survey
from .judging import Grade
from .page_text import PageText
from .pages import TRUNCATED, open_pdf
from .survey import Surveyed

MOST_PAGES = 10_000
SECOND_OPINIONS = 5  # in vain, after which the other garbled pages are taken to have the same fonts
DYNAMIC_FORM = "It is an XFA form, which only Adobe Reader shows. Print it to PDF there, and convert that."


def read(source: Path, wishes: Options) -> Reading:
    try:
        with open_pdf(source) as pdf:
            count, is_truncated, is_dynamic_form = pdf.pages, pdf.is_truncated(), pdf.is_dynamic_form()
    except DamagedError as refusal:
        return _without_pdfium(source, refusal)
    if count > MOST_PAGES:
        raise DamagedError(f"The PDF has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it into parts.")

    only_general = wishes.engine == markitdown.ENGINE
    running = engines.start(source, count, only_general=only_general)
    surveyed = list(survey.pages(source, count))
    damage = TRUNCATED if is_truncated else integrity.DAMAGED if integrity.is_damaged(source) else ""
    made = running()
    texts = [page_text.settle(*page, may_replace=not only_general) for page in zip(surveyed, made.pages)]
    _get_second_opinions(source, surveyed, texts)
    faults = [DYNAMIC_FORM] if is_dynamic_form else []
    if damage:
        texts = _without_lost_pages(texts, damage)
        faults.insert(0, damage)
    unfinished = _add_ocr(source, texts, wishes.pages) if wishes.ocr else []

    grades = dict(enumerate((text.grade for text in texts), 1))
    wanted = [number for number, grade in grades.items() if grade.is_unreadable or grade is Grade.OCR]
    return Reading(
        made.engine,
        _markdown(texts, surveyed),
        count,
        unreadable_pages=[number for number, grade in grades.items() if grade.is_unreadable],
        doubtful_pages=[number for number, grade in grades.items() if grade.is_doubtful],
        incomplete=bool(faults),
        pictures=[
            Picture(number, partial(pictures.save, source, number))
            for number in sorted({*wanted, *(grades.keys() & wishes.pages)})
        ],
        members=_members(source, surveyed),
        notes=[*faults, *made.notes, *_notes(texts), *unfinished],
    )


def _get_second_opinions(source: Path, surveyed: Sequence[Surveyed | None], texts: list[PageText]) -> None:
    garbled = {
        number: page for number, page in enumerate(surveyed, 1) if page and texts[number - 1].grade is Grade.GARBLED
    }
    if not garbled:
        return
    from . import second_opinion

    in_vain = 0
    for (number, page), text in zip(garbled.items(), second_opinion.texts(source, garbled)):
        if page_text.reads_well(page, text):
            texts[number - 1] = page_text.graded(page, fidelity.as_plain(characters.plain_letters(text)))
        elif (in_vain := in_vain + 1) >= SECOND_OPINIONS:
            return


def _without_lost_pages(texts: Sequence[PageText], damage: str) -> list[PageText]:
    """In a damaged file, a page that was lost looks blank."""
    if all(text.grade in (Grade.BLANK, Grade.MISSING) for text in texts):
        raise DamagedError(damage)
    return [PageText("", Grade.MISSING) if text.grade is Grade.BLANK else text for text in texts]


def _add_ocr(source: Path, texts: list[PageText], first: Sequence[int]) -> list[str]:
    """Reads the unreadable pages for as long as there is time, and returns a note if that was not enough."""
    wanted = [number for number, text in enumerate(texts, 1) if text.grade.is_unreadable]
    if not wanted:
        return []
    from . import ocr

    deadline = time.monotonic() + ocr.SECONDS
    for done, number in enumerate(sorted(wanted, key=lambda number: number not in first)):
        if done and time.monotonic() > deadline:
            return [f"OCR had time for {done:,} of {len(wanted):,} pages: name others with --pages."]
        if found := ocr.read(source, number):
            # Real text beside a picture is exact, so it stays, though OCR reads it too.
            exact = texts[number - 1].markdown if texts[number - 1].grade is Grade.PICTURE else ""
            texts[number - 1] = PageText(f"{exact}\n\n<!-- OCR -->\n{found[0]}".lstrip(), found[1])
    return []


def _markdown(texts: Sequence[PageText], surveyed: Sequence[Surveyed | None]) -> str:
    parts, has_text = [], False
    for number, (text, page) in enumerate(zip(texts, surveyed), 1):
        annotated = characters.tidy(page.overlays.markdown) if page else ""
        remark = "" if text.grade is Grade.BLANK and annotated else text.grade.value
        parts += [f"<!-- page {number}{remark and ': '}{remark} -->", text.markdown, annotated]
        has_text = has_text or bool(text.markdown.strip() or annotated)
    return "\n\n".join(filter(None, parts)) if has_text else ""


def _notes(texts: Sequence[PageText]) -> list[str]:
    pages = Counter(text.grade for text in texts)
    return [note.format(wording.count(pages[grade], "page")) for grade, note in judging.NOTES.items() if pages[grade]]


def _members(source: Path, surveyed: Sequence[Surveyed | None]) -> list[Member]:
    pinned = [
        attachments.Place(number, position)
        for number, page in enumerate(surveyed, 1)
        for position in (page.overlays.files if page else ())
    ]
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
            if characters.count(text) < judging.SPARSE or characters.is_garbled(text)
        ],
        incomplete=True,
        notes=[str(refusal), "markitdown read what it could, and no page could be rendered or checked."],
    )


def _ends_in_zeros(source: Path) -> bool:
    """As a download that stopped does. pdfminer takes them for one line, and minutes to read it."""
    with source.open("rb") as file:
        file.seek(max(0, source.stat().st_size - 1_000_000))
        return not file.read().strip(b"\0")
