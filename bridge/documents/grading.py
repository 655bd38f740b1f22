"""One verdict for a reading, whichever engine made it."""

from __future__ import annotations

from .model import Verdict
from .readers.reading import Reading


def verdict_of(reading: Reading) -> Verdict:
    """A little text is no fault in itself: a one-line e-mail is a good conversion."""
    lost = bool(reading.unreadable_pages) or reading.incomplete
    if not reading.markdown.strip():
        return Verdict.UNREADABLE if lost or reading.pictures else Verdict.BLANK
    if reading.pages and len(set(reading.unreadable_pages)) >= reading.pages:
        return Verdict.UNREADABLE
    return Verdict.PARTIAL if lost else Verdict.TEXT
