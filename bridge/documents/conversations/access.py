"""Gives documents to a conversation's model, with no more access than its host gives it, and takes them back."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...hosts.conversation import Conversation
from ..cache import copies, entries, snapshots
from ..model import Document, Options, Outcome, Pending, Withheld, file_names
from . import tracking, watch
from .tracking import Tracked

_USUAL_FILES = ("document.md", "page-1.png", "page-1.jpg")
_WOULD_SKIP_THE_PROMPT = (
    "Reading it needs permission, but reading its Markdown in Leadline's cache would not. Name it with @ to allow that."
)


class Request(NamedTuple):
    """A document that was asked for, and what the rules made of it before it was converted."""

    source: Path
    attached: bool  # the user handed it over with @
    earlier: Tracked | None
    options: Options
    stamp: str
    refusal: Withheld | None

    def is_current(self) -> bool:
        """Whether what the model was given is still there, still right and still allowed."""
        if self.refusal or not self.earlier:
            return False
        is_there = not self.earlier.folder or os.path.isdir(self.earlier.folder)
        return self.stamp == self.earlier.stamp and is_there and not self.has_new_rules_inside()

    def has_new_rules_inside(self) -> bool:
        return self.earlier is not None and self.earlier.withheld not in (None, list(self.options.withheld))


def request(
    conversation: Conversation, source: Path, options: Options, earlier: Tracked | None, *, attached: bool = False
) -> Request:
    permissions = conversation.permissions
    attached = attached or (earlier is not None and earlier.attached == os.path.realpath(source))
    reason = permissions.refusal(source)
    if not (reason or attached or permissions.needs_no_prompt(source)):
        results = (_own_folder(conversation) / copies.FOLDER / "0-0" / name for name in _USUAL_FILES)
        reason = _WOULD_SKIP_THE_PROMPT if any(map(permissions.needs_no_prompt, results)) else None
    options = options._replace(withheld=permissions.refused_inside(source))
    return Request(source, attached, earlier, options, watch.stamp(source), Withheld(reason) if reason else None)


def hand_over(conversation: Conversation, asked: Request, outcome: Outcome) -> tuple[Outcome, Tracked | None]:
    """The outcome with its files where the model can read them, and what to remember. Older copies are removed."""
    earlier = asked.earlier
    keys, folder = earlier.keys if earlier else [], None
    if isinstance(outcome, Withheld) or asked.has_new_rules_inside():
        for key in keys:  # Codex's model can read the cache too
            if not (isinstance(outcome, Document) and key == outcome.folder.name):
                entries.remove(entries.root() / key)
        keys = []
    if isinstance(outcome, Document) and file_names(outcome.conversion):
        keys = [*(key for key in keys if key != outcome.folder.name), outcome.folder.name]
        outcome = _placed(conversation, asked, outcome._replace(source=asked.source))
        folder = outcome.folder if isinstance(outcome, Document) else None
    if not asked.is_current():
        for place in filter(None, (conversation.folder, _own_folder(conversation))):
            copies.withdraw(asked.source, place, keep=folder)
    if isinstance(outcome, Withheld) or (asked.stamp == watch.ABSENT and not earlier):
        return outcome, None
    is_unsettled = isinstance(outcome, Pending) or (not folder and snapshots.is_in_use(asked.source))
    stamp = tracking.UNSETTLED if is_unsettled else asked.stamp
    attached = os.path.realpath(asked.source) if asked.attached else ""
    is_plain = isinstance(outcome, Document) and folder and not outcome.conversion.holds_files
    return outcome, Tracked(
        stamp, attached, None if is_plain else list(asked.options.withheld), str(folder or ""), keys
    )


def _placed(conversation: Conversation, asked: Request, document: Document) -> Document | Withheld:
    """A copy that the model reads without a prompt only if it could read the original so."""
    permissions, name = conversation.permissions, file_names(document.conversion)[0]
    is_free = asked.attached or (permissions.needs_no_prompt(asked.source) and not permissions.doubt)
    places = [*filter(None, [conversation.folder] * is_free), _own_folder(conversation)]
    for place in places:
        if not (rule := permissions.rule_against(copies.destination(document, place) / name)):
            with suppress(OSError):
                return copies.make(document, place)
    if rule:
        return Withheld(f"The model could not read the result. {rule} Allow it to read {entries.root()}.")
    return document


def _own_folder(conversation: Conversation) -> Path:
    """In Leadline's cache, where Claude Code's Read asks for permission."""
    return Path(watch.conversation_folder(conversation.id))
