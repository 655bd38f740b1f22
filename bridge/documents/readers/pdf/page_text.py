"""Chooses the text of one page from what the engines made of it, and grades it."""

from __future__ import annotations

from typing import NamedTuple

from . import characters, fidelity, judging
from .judging import Grade
from .survey import Surveyed


class PageText(NamedTuple):
    markdown: str
    grade: Grade


def settle(page: Surveyed | None, markdown: str | None, *, may_replace: bool = True) -> PageText:
    """`markdown` is None where its engine failed. Unless `may_replace`, it is judged but never changed."""
    if page is None:
        return PageText("", Grade.MISSING)
    markdown = characters.plain_letters(markdown or "")
    if _is_decoded_otherwise(page, markdown):
        return graded(page, markdown)
    if characters.is_garbled(page.plain, guessed=page.guessed) and not page.looks.hidden_text:
        # Text with few vowels may be a page of codes, so it is kept. Noise is not.
        is_noise = page.guessed or characters.noise_share(page.plain) > 0.3
        return PageText("" if is_noise else characters.tidy(markdown), Grade.GARBLED)
    if page.is_vertical or not markdown:
        checked = fidelity.Checked(fidelity.as_plain(page.plain), fell_back=bool(page.plain.strip()))
    else:
        checked = fidelity.checked(markdown, page.plain)
    grade = judging.grade(page.plain, page.looks)
    if may_replace:
        return PageText(characters.tidy(checked.markdown), grade)
    is_faulty = checked.fell_back or fidelity.STRAYS in checked.markdown
    return PageText(
        characters.tidy(markdown), Grade.DISORDERED if is_faulty and grade in (Grade.TEXT, Grade.ILLUSTRATED) else grade
    )


def graded(page: Surveyed, markdown: str) -> PageText:
    return PageText(characters.tidy(markdown), judging.grade(markdown, page.looks))


def reads_well(page: Surveyed, text: str) -> bool:
    """Whether another decoding of a garbled page is text, and all of it: an engine may drop what it cannot name."""
    is_whole = characters.count(text) >= max(1, 0.6 * characters.count(page.plain))
    return is_whole and not characters.is_garbled(text, guessed=True)


def _is_decoded_otherwise(page: Surveyed, markdown: str) -> bool:
    """liteparse also asks the embedded font what its glyphs are. Where that helped, the plain text is no measure."""
    if not page.guessed and characters.noise_share(page.plain) <= 0.3:
        return False
    return not fidelity.agree(markdown, page.plain) and reads_well(page, markdown)
