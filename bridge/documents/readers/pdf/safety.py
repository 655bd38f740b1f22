"""Whether a PDF may go to the API as it is. One that the API refuses stays in the conversation and breaks it."""

from __future__ import annotations

import re
from pathlib import Path

from ....system.errors import LeadlineError

_EDGE = 65536  # bytes at each end, where the trailers are


def looks_sound(source: Path) -> bool:
    """A quick look, with the standard library alone. False means only that `objection` must decide."""
    with source.open("rb") as file:
        start = file.read(_EDGE)
        file.seek(max(0, source.stat().st_size - _EDGE))
        end = file.read()
        table = re.search(rb"startxref\s+(\d{1,12})\s+%%EOF\s*$", end[-1024:])
        if not table or not start.startswith(b"%PDF-"):
            return False
        file.seek(int(table[1]))
        index = file.read(_EDGE)
    is_indexed = re.match(rb"\s*(xref|\d+\s+\d+\s+obj)", index) is not None
    return is_indexed and all(b"/Encrypt" not in part for part in (start, index, end))


def objection(source: Path) -> str | None:
    """Why the file must not be sent, or None. This needs the private environment."""
    from .content.pages import TRUNCATED, open_pdf

    if not source.stat().st_size:
        return "The file is empty (0 bytes). Download or save it again."
    try:
        with open_pdf(source) as pdf:
            return TRUNCATED if pdf.is_truncated() else None
    except LeadlineError as error:
        return str(error)
