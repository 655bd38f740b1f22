"""markitdown's text for each page, for those who ask for that engine. It is judged by our own reading of the page."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import pypdfium2

from .. import markitdown
from ..markdown import markup
from ..reading import DamagedError
from .page import PageText

DIFFERS = "words are missing, glued or out of order"
UNMARKED = "struck, ticked or hidden text is not marked"
_MARKS = ("~~", "[hidden: ", markup.box(True))
_MOST_LOST = 0.2  # of the pairs of neighbouring words


def in_place_of(pages: Sequence[PageText], source: Path) -> list[PageText]:
    return [_judged(page, text) for page, text in zip(pages, _texts(source))]


def _judged(page: PageText, text: str | None) -> PageText:
    ours = "\n".join(block if isinstance(block, str) else block.text for block in page.blocks)
    if (
        text is None or not ours or markup.marked("text", markup.COVERED) in ours
    ):  # markitdown would give covered text away
        return page
    printed = _pairs(re.sub(r"</?su[bp]>|\*", "", ours))
    doubts = [DIFFERS] * ((printed - _pairs(text)).total() > _MOST_LOST * printed.total())
    doubts += [UNMARKED] * any(mark in ours and mark not in text for mark in _MARKS)
    return page._replace(blocks=[markup.paragraph(text)], doubts=[*page.doubts, *doubts])


def _pairs(text: str) -> Counter[tuple[str, str]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:]))


def _texts(source: Path) -> Iterator[str | None]:
    """markitdown does not say where a page ends, so it is given one at a time."""
    with pypdfium2.PdfDocument(source) as whole:
        for index in range(len(whole)):
            try:
                with pypdfium2.PdfDocument.new() as single, io.BytesIO() as file:
                    single.import_pages(whole, [index])
                    single.save(file)
                    text = markitdown.pdf_text(file.getvalue()).replace("\f", "").strip()
            except (pypdfium2.PdfiumError, DamagedError):
                text = None
            yield text
