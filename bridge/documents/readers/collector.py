"""What a reader meets beside the text (pictures, embedded files, losses), and what that means for the reading."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...system import wording
from .markdown.markup import notes_on, one_line, paragraph
from .reading import Member, Picture, Reading

ENGINE = "leadline"
PAGE_AREA = 8.5 * 11 * 72 * 72  # square points; A4 is within 4% of it
FIGURE_SHARE = 0.03  # of a page: anything smaller is an icon or a logo
SCAN_SHARE = 0.33  # a page pasted between the margins covers about 0.6
LITTLE_TEXT = 100  # characters

_MARKER = re.compile(r"\[Picture(?: \d+)?(?:: ([^\]]*))?\]")
_FILE_NAME = re.compile(r"(?i).*\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)|(picture|image|graphics?) ?\d*")


class Figure(NamedTuple):
    key: Hashable  # the same for each use of one picture
    content: Callable[[], bytes]
    share: float  # of the page or slide that it covers
    metafile: bool = False


def is_metafile(name: str) -> bool:
    return name.lower().endswith((".emf", ".wmf"))


def share_by_bytes(size: int) -> float:
    """A stand-in where the format does not say how large a picture is shown: a figure or an icon, never a scan."""
    return FIGURE_SHARE if size >= 8000 else 0.0


def has_text(markdown: str, at_least: int = 1) -> bool:
    """Whether that many characters are left without our own picture markers and table rules."""
    start = _MARKER.sub("", markdown[: 10_000 + 200 * at_least])
    return len(re.sub(r"[\s|*>#-]+|<br>", "", start)) >= at_least or len(markdown) > 100_000 + 200 * at_least


def picture_of(page: int, figures: list[Figure]) -> Picture:
    return Picture(page, partial(_save, figures))


def _save(figures: list[Figure], stem: Path) -> Path | None:
    from .pictures import save

    return save([figure.content for figure in figures], stem)


class Collector:
    def __init__(self, numbered: bool = True) -> None:
        """Pictures are numbered, except on slides, where the slide's number names them."""
        self.members: list[Member] = []
        self.incomplete = self.has_shapes = False
        self._numbered = numbered
        self._notes: dict[str, None] = {}
        self._transcribed: set[Hashable] = set()
        self._recent: list[Figure] = []
        self._kept: dict[Hashable, tuple[int, Figure]] = {}

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def lose(self, sentence: str) -> None:
        self.incomplete = True
        self.note(sentence)

    def picture(self, figure: Figure, description: str = "") -> str:
        """Records a picture, and gives the marker that stands for it in the text."""
        self._recent.append(figure)
        description = one_line(description).replace("]", ")").replace("[", "(")
        described = "" if not description or _FILE_NAME.fullmatch(description) else f": {description}"
        if figure.share < FIGURE_SHARE:
            return f"[Picture{described}]" if described else ""
        marker = f"[Picture {self._keep(figure)}{described}]" if self._numbered else f"[Picture{described}]"
        return marker + self._metafile_text(figure) if figure.metafile else marker

    def missing_picture(self, share: float = 0, description: str = "") -> str:
        self.note("Some pictures are only linked to, or are missing: the file does not hold them.")
        return self.picture(Figure("missing", bytes, share), description)

    @property
    def pictures_met(self) -> int:
        return len(self._recent)

    def withdraw_pictures(self, since: int) -> list[Figure]:
        """Those met after `pictures_met` had that value. Extracted, they would show what a black box hides."""
        withdrawn, self._recent = self._recent[since:], self._recent[:since]
        for key in {each.key for each in withdrawn} - {each.key for each in self._recent}:
            self._kept.pop(key, None)
        return withdrawn

    def take_figures(self) -> list[Figure]:
        """The pictures met since the last call, each once."""
        figures, self._recent = self._recent, []
        return list({figure.key: figure for figure in sorted(figures, key=lambda each: each.share)}.values())

    def weigh(self, text: str) -> bool:
        """Sets a section's pictures against its text. True if they are its main content."""
        figures = self.take_figures()
        large = [figure for figure in figures if figure.share >= FIGURE_SHARE]
        if not has_text(text):
            large = large or figures
            if self.has_shapes and not figures:
                self.lose("It holds drawn shapes and no text. Export it as PDF to have them shown as a picture.")
        scanned = any(figure.share >= SCAN_SHARE for figure in large)
        if not scanned and has_text(text, LITTLE_TEXT * len(large)):
            return False
        for figure in large:
            self._keep(figure)
        self.lose("Some of the main content is in pictures, and any text in them is not in the Markdown.")
        return True

    def reading(self, markdown: str) -> Reading:
        if not has_text(markdown) and not any(marker[1] for marker in _MARKER.finditer(markdown)):
            markdown = ""
        notes = list(self._notes)
        if self._kept and markdown:
            notes.append(
                f"It has {wording.count(len(self._kept), 'picture')}, marked [Picture N] and not read as text."
            )
        notes += notes_on(markdown)
        if not markdown.isascii() and re.search("[\uf020-\uf0ff]", markdown):
            notes.append("Some signs are in a symbol font that is not known, and show as codes for private use.")
        return Reading(
            ENGINE,
            markdown.replace("\N{SOFT HYPHEN}", ""),
            incomplete=self.incomplete,
            pictures=[picture_of(number, [figure]) for number, figure in self._kept.values()],
            members=self.members,
            notes=notes,
        )

    def _metafile_text(self, figure: Figure) -> str:
        from .metafiles import bitmap_in, text_in

        if figure.key in self._transcribed:
            return ""
        self._transcribed.add(figure.key)
        content = figure.content()
        if not bitmap_in(content):
            self.note("Some pictures are Windows drawings (EMF, WMF): their labels are kept, but they cannot be shown.")
        text = text_in(content)
        return f" Text in it:\n{paragraph(text)}" if text else ""

    def _keep(self, figure: Figure) -> int:
        last, _ = next(reversed(self._kept.values()), (0, figure))
        return self._kept.setdefault(figure.key, (last + 1, figure))[0]
