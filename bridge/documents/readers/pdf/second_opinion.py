"""pdfminer, which shares no code with PDFium: for a page that looks garbled, and a file that PDFium cannot open."""

from __future__ import annotations

import io
import logging
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

from .content.model import UNKNOWN

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


class Letters(PDFTextDevice):
    """What pdfminer reads at each point of a page. It also asks an embedded font what its glyphs are."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self._rows: dict[int, list[tuple[float, str]]] = defaultdict(list)

    def render_char(
        self, matrix: Any, font: Any, size: float, scaling: float, rise: float, code: int, *_: object
    ) -> float:
        try:
            letter = font.to_unichr(code)
        except PDFUnicodeNotDefined:
            letter = UNKNOWN
        self._rows[round(matrix[5] + rise * matrix[3])].append((matrix[4], letter))
        return float(font.char_width(code) * size * scaling)

    def at(self, x: float, y: float) -> str:
        near = (found for row in range(round(y) - 1, round(y) + 2) for found in self._rows.get(row, ()))
        place, letter = min(near, key=lambda found: abs(found[0] - x), default=(x, UNKNOWN))
        return letter if abs(place - x) < 1 else UNKNOWN


def letters(source: Path, wanted: Container[int]) -> Iterator[Letters]:
    """For each wanted page, in order. It ends early where pdfminer fails."""
    resources = PDFResourceManager()
    for number, page in enumerate(_pages(source), 1):
        if number in wanted:
            found = Letters(resources)
            if not _succeeds(PDFPageInterpreter(resources, found).render_contents, page.resources, page.contents):
                return
            yield found


def texts(source: Path) -> Iterator[str]:
    """The text of each page. It ends early where pdfminer fails."""
    resources = PDFResourceManager()
    for page in _pages(source):
        device = TextConverter(resources, out := io.StringIO(), laparams=LAParams(all_texts=True))
        if not _succeeds(PDFPageInterpreter(resources, device).process_page, page):
            return
        yield out.getvalue().replace("\f", "").strip()


def _pages(source: Path) -> Iterator[PDFPage]:
    with source.open("rb") as file:
        pages, found = PDFPage.get_pages(file), list[PDFPage]()
        while _succeeds(lambda: found.append(next(pages))):
            yield found.pop()


def _succeeds(step: Any, *arguments: object) -> bool:
    try:
        step(*arguments)
    except MemoryError:
        raise
    except Exception:  # pdfminer raises whatever a damaged file leads to
        return False
    return True
