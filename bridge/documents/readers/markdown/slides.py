"""Slides of any format as Markdown, and which of them the text does not carry."""

from __future__ import annotations

from collections import Counter

from ..collector import FIGURE_SHARE, LITTLE_TEXT, Collector, Figure, has_text, picture_of
from ..reading import Reading
from . import markup

LARGE_SHARE = 0.4  # of the slide, however much text it has
NOTABLE_SHARE = 0.1  # of a slide with little text
DECORATION_USES = 3  # a picture on this many slides is a logo or a background


class Slide:
    def __init__(self, hidden: bool = False, lost: bool = False) -> None:
        self.hidden = hidden
        self.lost = lost  # it shows something that is neither text nor a picture that can be extracted
        self.title = self.notes = ""
        self.body: list[str] = []
        self.footers: list[str] = []
        self.comments: list[str] = []
        self.figures: list[Figure] = []


def reading_of(slides: list[Slide], collector: Collector, template: list[str]) -> Reading:
    """`template` is the text that the masters put on every slide."""
    uses = Counter(figure.key for slide in slides for figure in slide.figures)
    blocks = markup.margins("On the slide master", template)
    said: set[str] = set()
    for number, slide in enumerate(slides, 1):
        blocks += _blocks(number, slide, said)
    if any(slide.hidden for slide in slides):
        collector.note("Hidden slides are included, and marked (hidden).")
    worded = said or any(s.title or s.notes or s.comments or has_text(markup.join(s.body)) for s in slides)
    reading = collector.reading(markup.join(blocks) if worded or any(map(has_text, template)) else "")
    reading.pages = len(slides)
    for number, slide in enumerate(slides, 1):
        _judge(number, slide, uses, reading)
    if reading.pictures and reading.markdown:
        reading.notes.append("Pictures on the slides are marked [Picture], and are not read as text.")
    return reading


def _blocks(number: int, slide: Slide, said: set[str]) -> list[str]:
    name = f"Slide {number}{' (hidden)' if slide.hidden else ''}{': ' if slide.title else ''}{slide.title}"
    footers = [text for text in slide.footers if text and text not in said]
    said.update(footers)
    return [
        f"<!-- slide {number} -->\n{markup.heading(2, name)}",
        *slide.body,
        *markup.margins("Footer", footers),
        markup.aside("Speaker notes", slide.notes),
        *slide.comments,
    ]


def _judge(number: int, slide: Slide, uses: Counter[object], reading: Reading) -> None:
    text = markup.join([slide.title, *slide.body])
    own = [figure for figure in slide.figures if uses[figure.key] < DECORATION_USES]
    covered = sum(figure.share for figure in own)
    if not has_text(text) and (slide.lost or own or any(each.share >= LARGE_SHARE for each in slide.figures)):
        reading.unreadable_pages.append(number)
    elif slide.lost or covered >= (LARGE_SHARE if has_text(text, LITTLE_TEXT) else NOTABLE_SHARE):
        reading.doubtful_pages.append(number)
    elif not any(figure.share >= FIGURE_SHARE for figure in own):
        return
    if shown := own or slide.figures:
        reading.pictures.append(picture_of(number, sorted(shown, key=lambda figure: -figure.share)))
