"""Reads pages from their pixels with RapidOCR, whose models come in its wheel. `leadline setup --ocr` installs it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ..markdown import markup
from .checks import characters
from .checks.grades import SPARSE, Grade
from .content.model import DESCENT, Piece, Source, Word
from .content.pages import open_pdf
from .layout import blocks, inline, order

ENGINE = "rapidocr"
SECONDS = 60  # after which no more pages are begun, so that a long scan ends within the time limit
SIDE = 2000  # pixels
LEAST_CONFIDENCE = 0.9


def read(source: Path, number: int) -> tuple[str, Grade] | None:
    """The page's text and its grade, or None if nothing was found."""
    import numpy

    with open_pdf(source) as pdf, pdf.page(number) as page:
        if page is None:
            return None
        pixels = page.render(SIDE, colour=True)
    rgb = numpy.frombuffer(pixels.data, numpy.uint8).reshape(pixels.height, pixels.width, 3)
    found = _engine()(numpy.ascontiguousarray(rgb[:, :, ::-1]))
    if not found.txts:
        return None
    confidence = sum(score * len(text) for score, text in zip(found.scores, found.txts)) / sum(map(len, found.txts))
    return in_reading_order(list(zip(found.boxes.tolist(), found.txts))), grade(found.txts, confidence)


def grade(lines: Sequence[str], confidence: float) -> Grade:
    """The labels of a chart or the cells of a table, without their places, do not carry the page."""
    text = " ".join(lines)
    is_sound = confidence >= LEAST_CONFIDENCE and characters.malformed_share(text) <= 0.2
    is_prose = len(text) >= max(SPARSE, 15 * len(lines))
    return Grade.OCR if is_sound and is_prose else Grade.BAD_OCR


def in_reading_order(found: Sequence[tuple[Sequence[Sequence[float]], str]]) -> str:
    """Takes the corners and the text of each stretch that was read. Their heights are too rough to tell headings by."""
    heights = sorted(max(y for _, y in corners) - min(y for _, y in corners) for corners, _ in found)
    size, words = 0.8 * heights[len(heights) // 2], []
    for at, (corners, text) in enumerate(found):
        across, down = zip(*corners)
        glyph = text.strip(), min(across), max(across)
        words += [Word([Piece([glyph], sum(down) / 4 + (0.5 - DESCENT) * size, size, Source(at))])] * bool(glyph[0])
    writer = inline.Writer(words)
    written = blocks.write(order.columns(words, [], from_right=False), writer, [], body_size=2 * size)
    return markup.join(block for block in written.blocks if isinstance(block, str))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Its guess at which lines are upside down turns good lines over.
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})
