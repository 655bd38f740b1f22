"""Conversions as a table for a terminal, as JSON and as rows."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence

from .. import terminal, wording
from . import pointer
from .conversion import Verdict
from .document import Document

COLUMNS = ("source", "verdict", "markdown", "pages", "unreadable_pages", "doubtful_pages", "estimated_tokens", "notes")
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


def text(documents: Sequence[Document], *, has_ocr: bool) -> str:
    names = [str(document.source).removeprefix(os.path.join(os.getcwd(), "")) for document in documents]
    rows = [
        (
            name,
            terminal.paint(conversion.verdict.value, _COLOURS.get(conversion.verdict, "yellow")),
            f"{conversion.pages:,}" if conversion.pages else "",
            f"~{conversion.tokens:,}" if conversion.markdown else "",
            conversion.engine + " (cached)" * cached,
        )
        for name, (_, conversion, _, cached) in zip(names, documents)
    ]
    blocks = [terminal.table(("Document", "Verdict", "Pages", "Tokens", "Engine"), rows, right=(2, 3), shrink=0)]
    for name, document in zip(names, documents):
        lines = [terminal.wrap(line, "  ") for line in (*pointer.gaps(document), *document.conversion.notes)]
        lines += [f"  {terminal.printable(path)}" for path in document.paths]
        if rest := pointer.next_pictures(document):
            lines.append(terminal.wrap(f"For {'more ' * bool(document.page_images)}pictures, add --pages {rest}", "  "))
        if lines:
            blocks.append("\n".join([terminal.paint(name, "bold"), *lines]))
    if len(documents) > 1:
        verdicts = Counter(document.conversion.verdict for document in documents)
        tally = ", ".join(f"{verdicts[verdict]:,} {verdict.value}" for verdict in Verdict if verdicts[verdict])
        blocks.append(terminal.wrap(f"{wording.count(len(documents), 'document')}: {tally}."))
    if not has_ocr and any(document.conversion.verdict is Verdict.UNREADABLE for document in documents):
        blocks.append(terminal.wrap("Local OCR can read scans as text: see `leadline setup --help`."))
    return "\n\n".join(blocks)
