"""Reads pages from their pixels with RapidOCR, whose models come in its wheel. `leadline setup --ocr` installs it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from . import characters, printed_rows
from .judging import SPARSE, Grade
from .pages import open_pdf
from .printed_rows import Run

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
    runs = [_run(box, text) for box, text in zip(found.boxes.tolist(), found.txts) if text.strip()]
    confidence = sum(score * len(text) for score, text in zip(found.scores, found.txts)) / sum(map(len, found.txts))
    return in_reading_order(runs, pixels.width), grade(found.txts, confidence)


def grade(lines: Sequence[str], confidence: float) -> Grade:
    """The labels of a chart or the cells of a table, without their places, do not carry the page."""
    text = " ".join(lines)
    is_sound = confidence >= LEAST_CONFIDENCE and characters.malformed_share(text) <= 0.2
    is_prose = len(text) >= max(SPARSE, 15 * len(lines))
    return Grade.OCR if is_sound and is_prose else Grade.BAD_OCR


def in_reading_order(runs: list[Run], width: int) -> str:
    """Line by line, except that a stretch of two columns of prose is read one column after the other."""
    lines: list[str] = []
    second_column: list[str] = []
    for line in printed_rows.printed_lines(runs):
        is_two_columns = len(line) == 2 and len(line[0].text) > 15 and len(line[1].text) > 25
        spans_middle = any(run.left < 0.45 * width and run.left + run.width > 0.55 * width for run in line)
        if not spans_middle and (is_two_columns or second_column):
            lines += [run.text for run in line if run.left + run.width / 2 < width / 2]
            second_column += [run.text for run in line if run.left + run.width / 2 >= width / 2]
        else:
            lines += [*second_column, "  ".join(run.text for run in line)]
            second_column = []
    return characters.inert("\n".join(lines + second_column))


def _run(corners: list[list[float]], text: str) -> Run:
    across, down = zip(*corners)
    return Run(sum(down) / 4, min(across), max(across) - min(across), max(down) - min(down), text)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Its guess at which lines are upside down turns good lines over.
    return RapidOCR(params={"Global.log_level": "critical", "Global.use_cls": False})
