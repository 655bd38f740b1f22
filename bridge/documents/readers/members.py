"""Attachments and archive members: each document among them is converted and graded, and the rest are listed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..conversion import Verdict
from ..suffixes import AUDIO, SUFFIXES
from .reading import Reading

MAX_DEPTH = 3
MAX_DOCUMENTS = 200
MAX_LISTED = 1000
MAX_MEMBER_BYTES = 200_000_000
MAX_TOTAL_BYTES = 500_000_000

# Prose and tables. Code and configuration are left out, since that is where secrets are kept.
_TEXTS = (".txt", ".text", ".md", ".markdown", ".rst", ".csv", ".tsv", ".ics", ".vcf")
_OFFICE_KIN = (".docm", ".dotx", ".pptm", ".ppsx", ".pps", ".xlsb", ".xltx", ".odg", ".html", ".htm", ".mht")
_DOCUMENTS = frozenset((*SUFFIXES, *_TEXTS, *_OFFICE_KIN)) - frozenset(AUDIO)
_SECRET_WORDS = ("password", "passwd", "secret", "credential", "token", "apikey", "api_key", "api-key", "recovery")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_WHOLE = (Verdict.TEXT, Verdict.BLANK)


def with_members(
    reading: Reading, scratch: Path, read: Callable[[Path], Reading], grade: Callable[[Reading], Verdict]
) -> Reading:
    """The reading with its members' Markdown, pictures and losses folded in, at any depth.

    `read` gives one file's reading, fallback included, and leaves its members alone. Members are written into
    `scratch` under names of ours; it must last until the pictures are saved.
    """
    unpacking = _Unpacking(scratch, read, grade)
    whole = unpacking.fold(reading, "", 0)
    return replace(whole, notes=[*whole.notes, *unpacking.notes()])


@dataclass
class _Unpacking:
    scratch: Path
    read: Callable[[Path], Reading]
    grade: Callable[[Reading], Verdict]
    documents: int = 0
    unpacked: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)

    def fold(self, reading: Reading, inside: str, depth: int) -> Reading:
        return replace(reading, incomplete=reading.incomplete or any(True for _ in reading.members))

    def notes(self) -> list[str]:
        return []
