"""Conversions as a table for a terminal, as JSON and as rows."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..system import terminal, wording
from . import pointer
from .model import Document, Verdict

COLUMNS = ("source", "verdict", "markdown", "pages", "unreadable_pages", "doubtful_pages", "estimated_tokens", "notes")
_MOST_WITH_FILES = 3
_ROOM_FOR_ENGINE = 70
_COLOURS = {Verdict.TEXT: "green", Verdict.BLANK: "dim", Verdict.LOCKED: "red", Verdict.FAILED: "red"}


def record(document: Document) -> dict[str, object]:
    conversion = document.conversion
    return {
        "source": document.source,
        "verdict": conversion.verdict.value,
        "markdown": document.markdown,
        "pages": conversion.pages,
        "unreadable_pages": conversion.unreadable_pages,
        "doubtful_pages": conversion.doubtful_pages,
        "page_images": document.page_images,
        "notes": conversion.notes,
        "engine": conversion.engine or None,
        "cached": document.cached,
        "estimated_tokens": conversion.tokens,
        "cells": document.folder / conversion.cells if conversion.cells else None,
        "large_sheets": [each._asdict() | {"file": document.folder / each.file} for each in conversion.large_sheets],
    }


def row(document: Document) -> list[object]:
    conversion = document.conversion
    listed = {
        "source": str(document.source),
        "unreadable_pages": " ".join(map(str, conversion.unreadable_pages)),
        "doubtful_pages": " ".join(map(str, conversion.doubtful_pages)),
        "notes": " ".join(conversion.notes),
    }
    return [(record(document) | listed)[column] for column in COLUMNS]


def text(documents: Sequence[Document], *, has_ocr: bool, saved_in: Path | None = None) -> str:
    """Many documents that were saved in one folder are not followed by each of their files."""
    summarised = saved_in is not None and len(documents) > _MOST_WITH_FILES
    blocks = [_table(documents), *(_details(document, with_files=not summarised) for document in documents)]
    verdicts = Counter(document.conversion.verdict for document in documents)
    closing = []
    if len(documents) > 1:
        tally = ", ".join(f"{verdicts[verdict]:,} {verdict.value}" for verdict in Verdict if verdicts[verdict])
        closing.append(f"{wording.count(len(documents), 'document')}: {tally}.")
    if saved_in:
        texts = wording.count(sum(bool(document.markdown) for document in documents), "Markdown file")
        pictures = wording.count(sum(len(document.page_images) for document in documents), "picture")
        closing.append(f"Saved {texts} and {pictures} in {saved_in}")
    if verdicts[Verdict.UNREADABLE] and not has_ocr:
        closing.append("Local OCR can read scans as text: `leadline setup --ocr` installs it.")
    return "\n\n".join(filter(None, [*blocks, "\n".join(map(terminal.wrap, closing))]))


def _table(documents: Sequence[Document]) -> str:
    shown = 5 if terminal.columns() >= _ROOM_FOR_ENGINE else 4
    rows = [
        (
            _short(source),
            terminal.paint(conversion.verdict.value, _COLOURS.get(conversion.verdict, "yellow")),
            f"{conversion.pages:,}" if conversion.pages else "",
            f"~{conversion.tokens:,}" if conversion.markdown else "",
            conversion.engine + " (cached)" * cached,
        )[:shown]
        for source, conversion, _, cached in documents
    ]
    return terminal.table(("Document", "Verdict", "Pages", "Tokens", "Engine")[:shown], rows, right=(2, 3), shrink=0)


def _details(document: Document, *, with_files: bool) -> str:
    lines = [terminal.wrap(line, "  ") for line in (*pointer.gaps(document), *document.conversion.notes)]
    if large := len(document.conversion.large_sheets):
        lines.append(
            terminal.wrap(
                f"The Markdown has only the ends of {wording.count(large, 'large sheet')}. All rows are in CSV.", "  "
            )
        )
    if with_files:
        lines += [f"  {terminal.printable(_short(path))}" for path in document.paths]
    if rest := pointer.next_pictures(document):
        lines.append(terminal.wrap(f"For {'more ' * bool(document.page_images)}pictures, add --pages {rest}", "  "))
    return "\n".join([terminal.paint(_short(document.source), "bold"), *lines]) if lines else ""


def _short(path: Path) -> str:
    return str(path).removeprefix(os.path.join(os.getcwd(), ""))
