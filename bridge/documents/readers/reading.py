"""What a reader got out of a document, before it is graded.

A reader is a module with `read(source: Path) -> Reading`. It raises `LockedError` or `DamagedError` when it knows
the cause; after any other error markitdown gets a try.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ...system.errors import LeadlineError
from ..formats import FORMATS
from ..model import LargeSheet

CUT_SHORT = "The file is cut short or damaged. Download or save it again."
BROKEN_PART = "A part of the file is missing or damaged. Download or save it again."
PASSWORD = "The file is protected by a password. Save a copy without one, and convert that."
RIGHTS = "The file is encrypted for certain readers only. Save an unprotected copy, and convert that."


class LockedError(LeadlineError):
    """The document needs a password."""


class DamagedError(LeadlineError):
    """The document cannot be read, or is past a limit. The message names the cause."""


def too_old(program: str) -> DamagedError:
    return DamagedError(f"It is a file of {program}, which Leadline does not read. Save it in a newer format.")


class Picture(NamedTuple):
    page: int  # the page or slide that it shows, or its number where there are no pages
    save: Callable[[Path], Path | None]  # given a path with no ending, writes a PNG or JPEG and returns it


class SheetFile(NamedTuple):
    sheet: LargeSheet
    save: Callable[[Path], None]  # writes its CSV file


class Member(NamedTuple):
    """An attachment, or a file in an archive."""

    name: str
    size: int
    content: Callable[[], bytes]
    unfiled: Unfiled | None = None


class Unfiled(NamedTuple):
    """A document that is stored as streams of another, so that there is no file to hand to a reader."""

    kind: str
    read: Callable[[], Reading]


class Reading:
    """Not a dataclass, since importing that module takes as long as converting a short document."""

    def __init__(
        self,
        engine: str,
        markdown: str = "",  # empty if nothing but our own markers would be in it
        pages: int | None = None,
        unreadable_pages: Iterable[int] = (),
        doubtful_pages: Iterable[int] = (),
        incomplete: bool = False,  # main content is missing that no page number can name
        pictures: Iterable[Picture] = (),  # of what the text does not carry
        members: Iterable[Member] = (),
        notes: Iterable[str] = (),
        cells: str = "",  # a workbook's addresses and formulas
        sheet_files: Iterable[SheetFile] = (),
        inner_pages: int = 0,  # this and the next are as in `Conversion`
        inner_gaps: Iterable[int] = (),
    ) -> None:
        self.engine, self.markdown, self.pages = engine, markdown, pages
        self.unreadable_pages, self.doubtful_pages = list(unreadable_pages), list(doubtful_pages)
        self.incomplete, self.pictures, self.members, self.notes = incomplete, list(pictures), members, list(notes)
        self.cells, self.sheet_files = cells, list(sheet_files)
        self.inner_pages, self.inner_gaps = inner_pages, list(inner_gaps)

    def replace(self, **changes: Any) -> Reading:
        return Reading(**(vars(self) | changes))


def reader_for(kind: str) -> Callable[[Path], Reading] | None:
    """None if its library is not installed. Only this reader is imported: imports are most of a small file's time."""
    try:
        read: Callable[[Path], Reading] = import_module(f".{FORMATS[kind].reader}", __package__).read
    except ImportError:
        return None
    return read
