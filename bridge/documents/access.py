"""Gives documents to a conversation's model, with no more access than its host gives it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..hosts.conversation import Conversation
from .cache import copies, entries
from .model import Document, Withheld, file_names

_USUAL_FILES = ("document.md", "page-1.png", "page-1.jpg")
_WOULD_SKIP_THE_PROMPT = (
    "Reading it needs permission, but reading its Markdown in Leadline's cache would not. Name it with @ to allow that."
)


def check(conversation: Conversation, source: Path, *, attached: bool = False) -> Withheld | None:
    """Why a document must not be converted, if it must not."""
    permissions = conversation.permissions
    if reason := permissions.refusal(source):
        if conversation.folder:
            copies.withdraw(source, conversation.folder)
        return Withheld(reason)
    if attached or permissions.needs_no_prompt(source):
        return None
    results = (entries.root() / ("0" * entries.KEY_LENGTH) / name for name in _USUAL_FILES)
    return Withheld(_WOULD_SKIP_THE_PROMPT) if any(map(permissions.needs_no_prompt, results)) else None


def place(conversation: Conversation, document: Document, *, attached: bool = False) -> Document:
    """The document, with its files where reading them asks for permission only if reading the original would."""
    folder, permissions, names = conversation.folder, conversation.permissions, file_names(document.conversion)
    if names and folder and (attached or permissions.needs_no_prompt(document.source)):
        with suppress(OSError):  # the cache still serves, with a prompt
            if not permissions.rule_against(copies.destination(document, folder) / names[0]):
                return copies.make(document, folder)
    return document
