"""A PDF's reading: the text of every page, checked and graded, with pictures of those that text cannot carry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .... import wording
from ...conversion import Wishes
from .. import general
from ..reading import DamagedError, Picture, Reading
from . import attachments, characters, engines, fidelity, judging, layout, page_text, pictures, survey
from .judging import Grade
from .page_text import PageText
from .pages import TRUNCATED, open_pdf
from .survey import Surveyed

MOST_PAGES = 10_000
SECOND_OPINIONS = 5  # in vain, after which the other garbled pages are taken to have the same fonts


def read(source: Path, wishes: Wishes) -> Reading:
    try:
        with open_pdf(source) as pdf:
            count, is_truncated, is_dynamic_form = pdf.pages, pdf.is_truncated(), pdf.is_dynamic_form()
    except DamagedError as refusal:
        return _without_pdfium(source, refusal)
    if count > MOST_PAGES:
        raise DamagedError(f"The PDF has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it into parts.")

    reading = Reading(wishes.engine if wishes.engine == general.ENGINE else layout.ENGINE, pages=count)
    surveyed, texts = _read_pages(source, count, reading, may_replace=wishes.engine != general.ENGINE)
    _get_second_opinions(source, surveyed, texts)
    if is_truncated:
        texts = [PageText("", Grade.MISSING) if text.grade is Grade.BLANK else text for text in texts]
        if not any(text.markdown or text.grade is Grade.PICTURE for text in texts):
            raise DamagedError(TRUNCATED)
        reading.notes.append(TRUNCATED)
    if is_dynamic_form:
        reading.notes.append(
            "It is an XFA form, which only Adobe Reader shows. Print it to PDF there, and convert that."
        )
    reading.incomplete = is_truncated or is_dynamic_form
    if wishes.ocr:
        _add_ocr(source, texts, wishes, reading)
    _fill(reading, texts, [page.annotations.markdown if page else "" for page in surveyed])
    shown = [number for number in wishes.pages if 1 <= number <= count] or [
        number for number, text in enumerate(texts, 1) if text.grade.is_unreadable or text.grade is Grade.OCR
    ]
    reading.pictures = [Picture(number, partial(pictures.save, source, number)) for number in shown]
    pinned = [
        attachments.Place(number, at)
        for number, page in enumerate(surveyed, 1)
        if page
        for at in page.annotations.files
    ]
    with open_pdf(source) as pdf:
        reading.members = attachments.members(pdf, pinned)
    return reading


def _read_pages(
    source: Path, count: int, reading: Reading, *, may_replace: bool
) -> tuple[list[Surveyed | None], list[PageText]]:
    fast = engines.Fast(source, count) if reading.engine == layout.ENGINE else None
    surveyed = list(survey.pages(source, count))
    markdowns = fast.result() if fast else None
    if isinstance(markdowns, BaseException):
        reading.engine = general.ENGINE
        reading.notes.append(general.stood_in(markdowns))
    if not isinstance(markdowns, list):
        markdowns = list(engines.general_pages(source))
    return surveyed, [page_text.settle(page, text, may_replace=may_replace) for page, text in zip(surveyed, markdowns)]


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


def _add_ocr(source: Path, texts: list[PageText], wishes: Wishes, reading: Reading) -> None:
    from . import ocr

    wanted = [number for number, text in enumerate(texts, 1) if text.grade.is_unreadable]
    wanted.sort(key=lambda number: number not in wishes.pages)
    for number in wanted[: ocr.MOST_PAGES]:
        if found := ocr.read(source, number):
            # Real text beside a picture is exact, so it stays, though OCR reads it too.
            kept = texts[number - 1].markdown if texts[number - 1].grade is Grade.PICTURE else ""
            texts[number - 1] = PageText(f"{kept}\n\n<!-- OCR -->\n{found[0]}".lstrip(), found[1])
    if len(wanted) > ocr.MOST_PAGES:
        reading.notes.append(f"OCR reads {ocr.MOST_PAGES} pages at a time: choose others with --pages.")


def _fill(reading: Reading, texts: Sequence[PageText], annotations: Sequence[str]) -> None:
    parts = []
    for number, (text, annotated) in enumerate(zip(texts, annotations), 1):
        grade = Grade.TEXT if text.grade is Grade.BLANK and annotated else text.grade
        parts += [
            f"<!-- page {number}{grade.value and ': '}{grade.value} -->",
            text.markdown,
            characters.tidy(annotated),
        ]
        if grade.is_unreadable:
            reading.unreadable_pages.append(number)
        elif grade.is_doubtful:
            reading.doubtful_pages.append(number)
    if any(text.markdown.strip() for text in texts) or any(annotations):
        reading.markdown = "\n\n".join(filter(None, parts))
    grades = Counter(text.grade for text in texts)
    for grade, note in judging.NOTES.items():
        if grades[grade]:
            reading.notes.append(note.format(wording.count(grades[grade], "page")))


def _without_pdfium(source: Path, refusal: DamagedError) -> Reading:
    """markitdown's text, and pdfminer's count of each page's characters. Nothing can be rendered."""
    from . import second_opinion

    pages = list(second_opinion.texts(source))
    if not any(pages):
        raise refusal
    reading = general.read(source, "pdf")
    reading.pages = len(pages)
    reading.incomplete = True
    reading.unreadable_pages = [
        number
        for number, text in enumerate(pages, 1)
        if characters.count(text) < judging.SPARSE or characters.is_garbled(text)
    ]
    reading.notes += [str(refusal), "markitdown read what it could, and no page could be rendered or checked."]
    return reading
