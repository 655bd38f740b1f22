"""Saves conversions in a folder of the user's, for `leadline convert -o`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..system import files
from ..system.errors import LeadlineError
from .model import Document


class ExistsError(LeadlineError):
    """Saving would replace a file, which may be the user's own work."""


def names(relative: Sequence[Path]) -> list[Path]:
    """A different name for each document: `a.pdf` is `a`, or `a.pdf` beside an `a.docx`, and then `a.pdf-2`."""
    stems = Counter(str(path.with_suffix("")).lower() for path in relative)
    taken: set[str] = set()
    chosen = []
    for path in relative:
        first = name = path.with_suffix("") if stems[str(path.with_suffix("")).lower()] == 1 else path
        number = 1
        while str(name).lower() in taken:
            name = first.with_name(f"{first.name}-{(number := number + 1)}")
        taken.add(str(name).lower())
        chosen.append(name)
    return chosen


def save(document: Document, name: Path, *, overwrite: bool) -> Document:
    """Write NAME.md, NAME.page-1.png and so on. They are no more widely readable than the document is."""
    conversion = document.conversion
    markdown = f"{name.name}.md" if conversion.markdown else None
    pictures = {page: f"{name.name}.{picture}" for page, picture in conversion.page_images.items()}
    cells = f"{name.name}.{conversion.cells}" if conversion.cells else None
    sheets = tuple(sheet._replace(file=f"{name.name}.{sheet.file}") for sheet in conversion.large_sheets)
    renamed = conversion._replace(markdown=markdown, page_images=pictures, cells=cells, large_sheets=sheets)
    saved = document._replace(conversion=renamed, folder=name.parent)
    copies = list(zip(document.paths, saved.paths))
    for source, target in () if overwrite else copies:
        if target.exists() and target.read_bytes() != source.read_bytes():
            raise ExistsError(f"{target} exists, with other content. Add --overwrite, or give -o another folder.")
    for source, target in copies:
        target.parent.mkdir(parents=True, exist_ok=True)
        files.write(target, source.read_bytes(), mode=0o666 & (document.source.stat().st_mode | 0o600))
    return saved
