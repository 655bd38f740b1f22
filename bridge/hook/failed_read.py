"""PostToolUseFailure: when Read cannot take a PDF, because it is long or poppler is missing, gives its conversion."""

from __future__ import annotations

import os
from pathlib import Path

from ..documents import page_lists
from ..documents.mentions.prompt import Mention
from . import documents
from .events import Event, Output, output


def handle(event: Event) -> Output:
    if not (path := pdf_of(event)):
        return {}
    try:
        pages = page_lists.parse(str(event["tool_input"].get("pages") or ""))
    except ValueError:
        pages = ()
    return output(event, [documents.deliver(event, [Mention(path, attached=False)], pages=pages)])


def pdf_of(event: Event) -> Path | None:
    """The existing PDF that a Read is for. A host that ignores `if` in hooks.json sends every Read here."""
    given = str(event.get("tool_input", {}).get("file_path", ""))
    path = os.path.abspath(os.path.join(event.get("cwd", ""), os.path.expanduser(given)))
    return Path(path) if path.lower().endswith(".pdf") and os.path.isfile(path) else None
