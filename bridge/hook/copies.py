"""Before a tool reads a conversion: checks that it is still right and allowed, and makes a picture that it lacks."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Literal

from ..documents import pointer
from ..documents.cache import copies
from ..documents.conversations import tracking
from ..documents.conversations.delivery import Delivery
from ..documents.model import Document
from . import documents
from .events import Event

Decision = tuple[Literal["deny", "ask"], str]


def check(event: Event, text: str) -> Decision | None:
    """`text` is a path or a shell command. After a fork, the copy belongs to another conversation."""
    for owner, folder, name in dict.fromkeys(copies.named_in(text)):
        for source in tracking.load(owner):
            if folder.startswith(copies.tag(source)) and (decision := _check_one(event, text, source, folder, name)):
                return decision
    return None


def _check_one(event: Event, text: str, source: Path, folder: str, name: str) -> Decision | None:
    delivery = documents.delivery_for(event)
    asked = delivery.request(source)
    copy = Path(asked.earlier.folder if asked.earlier else "").parent / folder
    if not (asked.is_current() and _is_named(copy, text) and copy.is_dir()):
        (notice,) = delivery.give([asked])
        if not (isinstance(notice.outcome, Document) and _is_named(copy := notice.outcome.folder, text)):
            return "deny", f"That copy is out of date.\n\n{documents.reply(event, [notice]).to_model}"
    page = re.fullmatch(r"page-([1-9][0-9]{0,6})[.](?:png|jpg)", name)
    if page and not (copy / name).exists() and (problem := _add_picture(delivery, source, int(page[1]), copy / name)):
        return "deny", problem
    if delivery.doubt and not asked.attached:
        return "ask", f"This is the content of {pointer.label(source.name)}. {delivery.doubt} Do your rules allow it?"
    return None


def _is_named(copy: Path, text: str) -> bool:
    """Whether a text names this folder, and not the one that it was before /cd or a fork."""
    return copy.is_absolute() and "/".join(copy.parts[-4:]) in re.sub(r"[/\\]+", "/", text)


def _add_picture(delivery: Delivery, source: Path, page: int, target: Path) -> str:
    """Returns what went wrong, if anything did."""
    outcome = delivery.add_picture(source, page, target)
    if target.exists():
        return ""
    if isinstance(outcome, Document) and outcome.paths:
        return pointer.about(source.name, f"has no picture of page {page}. {pointer.extent(outcome)}")
    cause = " ".join(outcome.conversion.notes) if isinstance(outcome, Document) else "Open it again in a moment."
    return pointer.about(source.name, f"has no picture of page {page} yet. {cause}")
