"""Whether a page's text carries what the page shows. docs/reference/pdf.md explains the rules and their thresholds.

In doubt a page goes to its picture: that costs tokens, while the other mistake costs the truth.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from ..content.model import Kind, Sheet, contains, height, holds_middle, width
from . import characters
from .ink import FEW, Ink

SPARSE = 100  # characters
_LETTERHEAD = 0.13  # of the page's height, at the top and at the bottom
_SMALLEST_FIGURE, _SMALLEST_PICTURE = 0.05, 0.01  # of its area
_DETAILED = 400  # marks


class Grade(Enum):
    """The value is what the page's marker says."""

    TEXT = ""
    BLANK = "blank"
    ILLUSTRATED = "it also has a picture"
    FIGURE = "it has a figure that the text does not carry"
    JUNK = "its few characters may not be what it shows"
    OCR_LAYER = "this text is a hidden OCR layer, and may be wrong"
    OCR = "this text was read by OCR, and may be wrong"
    PICTURE = "its main content is a picture"
    GARBLED = "its fonts do not decode to the text that shows"
    BAD_OCR = "this text is poor or partial OCR"
    MISSING = "the page is damaged or missing"
    FAILED = "Leadline failed on this page"


UNREADABLE = frozenset({Grade.PICTURE, Grade.GARBLED, Grade.BAD_OCR, Grade.MISSING, Grade.FAILED})
DOUBTFUL = frozenset({Grade.FIGURE, Grade.JUNK, Grade.OCR_LAYER, Grade.OCR})
NOTES = {
    Grade.OCR_LAYER: "The text of {} is a hidden OCR layer, which may be wrong.",
    Grade.OCR: "The text of {} was read by OCR, and may be wrong.",
    Grade.BAD_OCR: "The text of {} is poor or partial OCR.",
    Grade.FAILED: "Leadline failed on {}. Please report that, with the output under LEADLINE_DEBUG=1.",
    Grade.GARBLED: "The fonts of {} do not decode to the text that shows.",
}


class PageAppearance(NamedTuple):
    """What a page shows beside its text."""

    image_share: float = 0.0  # of its area
    figure_share: float = 0.0  # the same, without backgrounds and letterheads
    ink: Ink = Ink()
    hidden_text: bool = False  # as an OCR layer is
    drawn_on: bool = False  # by an annotation: handwriting, a stamp, a shape
    only_rules: bool = False  # lines and boxes, whose crossings are marks too


def image_share(sheet: Sheet) -> float:
    area = sum(width(shape.box) * height(shape.box) for shape in sheet.shapes if shape.kind is Kind.IMAGE)
    return min(1.0, area / (width(sheet.frame.box) * height(sheet.frame.box)))


def figure_share(sheet: Sheet) -> float:
    page = sheet.frame.box
    body = page._replace(top=_LETTERHEAD * page.bottom, bottom=(1 - _LETTERHEAD) * page.bottom)
    most = body._replace(left=0.1 * page.right, right=0.9 * page.right)
    inner = [shape for shape in sheet.shapes if holds_middle(body, shape.box) and not contains(shape.box, most)]
    return image_share(sheet._replace(shapes=inner))


def curve_points(sheet: Sheet) -> int:
    return sum(shape.points for shape in sheet.shapes if shape.kind in (Kind.ROUNDED, Kind.ANGULAR))


def needs_rendering(letters: int, sheet: Sheet) -> bool:
    """Most pages are cleared by their shapes alone. A letter drawn as an outline has some twenty points."""
    if letters < SPARSE:
        return bool(sheet.shapes)
    images = sum(shape.kind is Kind.IMAGE for shape in sheet.shapes)
    return image_share(sheet) >= 0.04 or curve_points(sheet) > max(200, letters) or images > max(400, letters)


def grade(text: str, looks: PageAppearance, *, guessed: bool) -> Grade:
    letters, ink = characters.count(text), looks.ink
    if not letters:
        return Grade.PICTURE if ink.marks > FEW or ink.area > 0.02 or looks.drawn_on else Grade.BLANK
    is_scan = looks.image_share > 0.5
    if looks.hidden_text or (is_scan and ink.hides_text):  # OCR text is invisible, or lies under the scan
        is_poor = characters.malformed_share(text) > 0.2 or (is_scan and letters < SPARSE)
        return Grade.BAD_OCR if is_poor else Grade.OCR_LAYER
    # A letter leaves about eight marks, but none if its font is missing on this machine.
    residual = ink.marks / (ink.marks + max(ink.text_marks, 4 * letters))
    if not looks.only_rules and _is_mostly_picture(letters, residual, looks):
        return Grade.PICTURE
    if not looks.only_rules and _has_figure(letters, residual, looks):
        return Grade.FIGURE
    if letters < SPARSE and characters.is_junk(text, guessed=guessed):
        return Grade.JUNK
    is_illustrated = looks.figure_share >= _SMALLEST_PICTURE or (ink.marks >= _DETAILED and residual >= 0.15)
    return Grade.ILLUSTRATED if is_illustrated and not looks.only_rules else Grade.TEXT


def _is_mostly_picture(letters: int, residual: float, looks: PageAppearance) -> bool:
    if letters >= SPARSE:
        # The labels of a chart that is drawn in lines are text, so more of it is carried.
        return looks.ink.marks >= 1000 and residual >= (0.7 if looks.image_share >= 0.04 else 0.85)
    return (looks.ink.marks >= _DETAILED and residual >= 0.55) or (_has_large_image(looks) and residual >= 0.25)


def _has_figure(letters: int, residual: float, looks: PageAppearance) -> bool:
    if letters < SPARSE and _has_large_image(looks):
        return True
    return looks.ink.marks >= 6000 or (
        looks.ink.marks >= _DETAILED and (residual >= 0.33 or looks.figure_share >= _SMALLEST_FIGURE)
    )


def _has_large_image(looks: PageAppearance) -> bool:
    return looks.image_share >= 0.25 and looks.ink.area >= 0.1
