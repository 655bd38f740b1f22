"""Whether a page's text carries what the page shows. docs/grading.md explains the rules and their thresholds.

In doubt a page goes to its picture: that costs tokens, while the other mistake costs the truth.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from . import characters
from .ink import FEW, Ink
from .pages import Drawing

SPARSE = 100  # characters


class Grade(Enum):
    """The value is what the page's marker says."""

    TEXT = ""
    BLANK = "blank"
    ILLUSTRATED = "it also has a picture"
    FIGURE = "it has a large figure that the text does not carry"
    SYMBOLS = "some of its characters could not be decoded"
    DISORDERED = "words are missing, glued or out of order"
    OCR_LAYER = "this text is a hidden OCR layer, and may be wrong"
    OCR = "this text was read by OCR, and may be wrong"
    PICTURE = "UNREADABLE: its main content is a picture"
    GARBLED = "UNREADABLE: its fonts do not decode to the text that shows"
    BAD_OCR = "UNREADABLE: this text is poor or partial OCR"
    MISSING = "UNREADABLE: the page is damaged or missing"

    @property
    def is_unreadable(self) -> bool:
        return self.value.startswith("UNREADABLE")

    @property
    def is_doubtful(self) -> bool:
        return not self.is_unreadable and self not in (Grade.TEXT, Grade.BLANK, Grade.ILLUSTRATED)


NOTES = {
    Grade.OCR_LAYER: "The text of {} is a hidden OCR layer, which may be wrong.",
    Grade.OCR: "The text of {} was read by OCR, and may be wrong.",
    Grade.BAD_OCR: "The text of {} is poor or partial OCR.",
    Grade.GARBLED: "The fonts of {} do not decode to the text that shows.",
    Grade.DISORDERED: "On {}, words are missing, glued or out of order.",
}


class PageAppearance(NamedTuple):
    """What a page shows beside its text."""

    image_share: float = 0.0
    ink: Ink = Ink()
    hidden_text: bool = False
    drawn_on: bool = False  # by an annotation: handwriting, a stamp, a shape
    only_rules: bool = False  # lines and boxes, whose crossings are marks too


def needs_rendering(letters: int, drawing: Drawing) -> bool:
    """Most pages are cleared by their objects alone. A letter drawn as an outline has some twenty segments."""
    if letters < SPARSE:
        return drawing.shapes > 0
    return drawing.image_share >= 0.04 or drawing.segments > max(200, letters) or drawing.shapes > max(400, letters)


def grade(text: str, looks: PageAppearance) -> Grade:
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
    if _has_figure(letters, residual, looks):
        return Grade.FIGURE
    if characters.noise_share(text) * letters >= max(20, 0.03 * letters):
        return Grade.SYMBOLS
    return Grade.ILLUSTRATED if ink.marks >= 400 and (looks.image_share >= 0.04 or residual >= 0.15) else Grade.TEXT


def _is_mostly_picture(letters: int, residual: float, looks: PageAppearance) -> bool:
    if letters >= SPARSE:
        # The labels of a chart that is drawn in lines are text, so more of it is carried.
        return looks.ink.marks >= 1000 and residual >= (0.7 if looks.image_share >= 0.04 else 0.85)
    return (looks.ink.marks >= 400 and residual >= 0.55) or (_has_large_image(looks) and residual >= 0.25)


def _has_figure(letters: int, residual: float, looks: PageAppearance) -> bool:
    if looks.drawn_on or (letters < SPARSE and _has_large_image(looks)):
        return True
    return looks.ink.marks >= 6000 or (looks.ink.marks >= 400 and residual >= 0.33)


def _has_large_image(looks: PageAppearance) -> bool:
    return looks.image_share >= 0.25 and looks.ink.area >= 0.1
