"""What was asked of a conversion, and what came of it. Both layers share these."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple


class Verdict(str, Enum):
    TEXT = "text"
    PARTIAL = "partial"
    UNREADABLE = "unreadable"
    LOCKED = "locked"
    BLANK = "blank"
    FAILED = "failed"


class Wishes(NamedTuple):
    engine: str = "auto"  # or "markitdown"
    audio: bool = False  # may be uploaded for transcription
    ocr: bool = False  # local OCR is installed and wanted
    pages: tuple[int, ...] = ()  # render these, in place of the first that need a picture


class Conversion(NamedTuple):
    """A graded result. Its files are named relative to the folder that the converter was given."""

    verdict: Verdict
    engine: str = ""
    markdown: str | None = None
    pages: int | None = None
    unreadable_pages: tuple[int, ...] = ()
    doubtful_pages: tuple[int, ...] = ()
    page_images: Mapping[int, str] = {}
    notes: tuple[str, ...] = ()  # our own sentences, never the document's text or a member's name
    tokens: int = 0  # of the Markdown, estimated
