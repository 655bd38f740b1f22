"""One pass through a PDF with PDFium, which gathers what is needed to check and judge each page."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from . import characters, ink, judging, overlays, vertical
from .ink import Ink
from .judging import PageAppearance
from .overlays import Overlays
from .pages import Page, open_pdf

BATCH = 100  # pages. PDFium keeps every stream that it has read until the file is closed.
SCANS_LOOKED_AT = 8  # in a row. The rest of a long scan is not decoded just to learn that it is a scan.


class Surveyed(NamedTuple):
    plain: str = ""
    looks: PageAppearance = PageAppearance()
    overlays: Overlays = Overlays()
    guessed: bool = False  # its fonts do not name their characters
    is_vertical: bool = False


def pages(source: Path, count: int) -> Iterator[Surveyed | None]:
    """None for a page that cannot be loaded."""
    scans = 0
    for first in range(1, count + 1, BATCH):
        with open_pdf(source) as pdf:
            for number in range(first, min(first + BATCH, count + 1)):
                with pdf.page(number) as page:
                    found = _page(page, trust_scans=scans >= SCANS_LOOKED_AT) if page else None
                is_scan = found and not found.plain.strip() and found.looks.ink.marks > 1000
                scans = scans + 1 if is_scan else 0
                yield found


def _page(page: Page, *, trust_scans: bool) -> Surveyed:
    downwards = vertical.text_of(page)
    plain = characters.plain_letters(downwards or page.text)
    laid_over = overlays.read(page)
    letters, drawing = characters.count(plain), page.drawing
    hidden = letters > 0 and page.invisible_share() > 0.5
    if trust_scans and not letters and drawing.image_share > 0.5:
        left = Ink(marks=ink.SIDE**2, area=drawing.image_share)
    elif not hidden and judging.needs_rendering(letters, drawing):
        left = ink.measure(page, has_text=letters > 0)
    else:
        left = Ink()
    looks = PageAppearance(
        drawing.image_share, left, hidden, laid_over.drawn_on, not (drawing.segments or drawing.image_share)
    )
    return Surveyed(plain, looks, laid_over, page.unmapped_share() > 0.3, downwards is not None)
