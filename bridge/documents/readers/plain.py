"""Plain text: an attachment, an archive's member, or a file with a document's ending that is only text."""

from __future__ import annotations

import re
from pathlib import Path

from .collector import ENGINE
from .markdown import markup
from .reading import Reading


def read(source: Path) -> Reading:
    text = decode(source.read_bytes()).strip()
    return Reading(ENGINE, text if source.suffix in (".md", ".markdown") else markup.paragraph(text))


def decode(content: bytes, declared: str | None = None) -> str:
    try:
        text = content.decode(declared or "utf-8")
    except (ValueError, LookupError):
        from charset_normalizer import from_bytes

        text = str(from_bytes(content).best() or content.decode("latin-1"))
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff"))
