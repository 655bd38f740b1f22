"""What a reader got out of a document, before it is graded.

A reader is a module with `read(source: Path) -> Reading`. It raises `LockedError` or `DamagedError` when it knows
the cause; after any other error markitdown gets a try.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import LeadlineError


class LockedError(LeadlineError):
    """The document needs a password."""


class DamagedError(LeadlineError):
    """The document cannot be read, or is past a limit. The message names the cause."""


@dataclass(frozen=True)
class Picture:
    page: int  # the page or slide that it shows, or its number where there are no pages
    save: Callable[[Path], Path | None]  # given a path with no ending, writes a PNG or JPEG and returns it


@dataclass(frozen=True)
class Member:
    """An attachment, or a file in an archive."""

    name: str
    size: int
    content: Callable[[], bytes]


@dataclass
class Reading:
    engine: str
    markdown: str = ""  # empty if nothing but our own markers would be in it
    pages: int | None = None
    unreadable_pages: list[int] = field(default_factory=list)
    doubtful_pages: list[int] = field(default_factory=list)
    incomplete: bool = False  # main content is missing that no page number can name
    pictures: list[Picture] = field(default_factory=list)  # of what the text does not carry
    members: Iterable[Member] = ()
    notes: list[str] = field(default_factory=list)
