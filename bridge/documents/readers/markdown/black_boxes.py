"""Black rectangles that were drawn over a text's paragraphs or a sheet's cells. Lengths are in points."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..collector import FIGURE_SHARE, Collector
from . import markup
from .markup import Run

LEAST_COVER = 6  # a box that is thinner, or that reaches less far into a line or a cell, hides no word
_LOWEST_LINE, _LONGEST_LINE = 12, 130  # in points and in characters, so that no paragraph is lower than we take it
_LOWEST_PANEL = 72
_PARAGRAPHS_COVERED = (
    "Where a black box is drawn over a paragraph or picture, all of it is left out, with perhaps the next paragraph, "
    "since the file does not say what is under the box. Export it as PDF to get the rest."
)


class BlackBox(NamedTuple):
    top: float | None  # below the top of the paragraph that it is tied to; None if it is measured from the page
    width: float
    height: float
    has_text: bool

    @property
    def hides_words(self) -> bool:
        """It is neither a rule nor a panel, such as the title on a cover."""
        return min(self.width, self.height) > LEAST_COVER and not (self.has_text and self.height > _LOWEST_PANEL)


class Flow:
    """Follows the paragraphs of one story, and tells which of them a box may reach."""

    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._pictures_met = collector.pictures_met
        self._reach = 0.0  # how far the boxes so far go below the top of the next paragraph

    def add(self, boxes: Iterable[BlackBox]) -> None:
        """Those that are tied to the next paragraph."""
        for box in boxes:
            if box.hides_words:
                self._reach = max(self._reach, (_LOWEST_LINE if box.top is None else box.top) + box.height)

    @property
    def is_covering(self) -> bool:
        return self._reach > LEAST_COVER

    def covered(self, runs: list[Run]) -> list[Run]:
        """That paragraph's runs, as the boxes leave them."""
        if self.is_covering:
            length = len("".join(text for text, _ in runs).strip())
            self._reach -= _LOWEST_LINE * (1 + length // _LONGEST_LINE)
            if any(each.share >= FIGURE_SHARE for each in self._collector.withdraw_pictures(self._pictures_met)):
                self._reach = 0  # the boxes lie on the picture
            if length:
                self._collector.lose(_PARAGRAPHS_COVERED)
            runs = [(text, look.plus(markup.COVERED)) for text, look in runs]
        self._pictures_met = self._collector.pictures_met
        return runs

    def turn_page(self) -> None:
        self._reach = 0
