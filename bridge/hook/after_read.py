"""PostToolUse and PostToolUseFailure: gives the pointer for a PDF that is long, or that Read could not take."""

from __future__ import annotations

import os
from pathlib import Path

from ..documents import page_lists
from ..documents.model import Document
from ..system import processes
from . import documents
from .events import Event, Output, output

_MOST_PAGES_IN_ONE_READ = 10


def handle(event: Event) -> Output:
    if not (path := pdf_of(event)):
        return {}
    if event["hook_event_name"] == "PostToolUse":
        return _after_success(event, path)
    try:
        pages = page_lists.parse(str(event["tool_input"].get("pages") or ""))
    except ValueError:
        pages = ()
    delivery = documents.delivery_for(event)
    return output(event, [documents.reply(event, delivery.give([delivery.request(path, pages=pages)]))])


def pdf_of(event: Event) -> Path | None:
    """The existing PDF that a Read is for. A host that ignores `if` in hooks.json sends every Read here."""
    given = str(event.get("tool_input", {}).get("file_path", ""))
    path = os.path.abspath(os.path.join(event.get("cwd", ""), os.path.expanduser(given)))
    return Path(path) if path.lower().endswith(".pdf") and os.path.isfile(path) else None


def _after_success(event: Event, path: Path) -> Output:
    """With poppler, Read sends a long PDF in parts. Without it, only a conversion shows the length."""
    response = event.get("tool_response")
    is_in_parts = isinstance(response, dict) and response.get("type") == "parts"
    if not is_in_parts and processes.find_program("pdfinfo"):
        return {}
    delivery = documents.delivery_for(event)
    asked = delivery.request(path)
    if asked.refusal or asked.is_current():
        return {}
    (outcome,) = delivery.convert([asked], patient=is_in_parts)
    is_long = (
        (outcome.conversion.pages or 0) > _MOST_PAGES_IN_ONE_READ if isinstance(outcome, Document) else is_in_parts
    )
    return output(event, [documents.reply(event, delivery.give([asked], patient=False))]) if is_long else {}
