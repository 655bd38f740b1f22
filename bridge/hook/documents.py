"""Gives a conversation the documents that its events call for, and says what became of each."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..documents.conversations import watch
from ..hosts import conversation
from .events import LONGEST_CONTEXT, Event, Reply

if TYPE_CHECKING:
    from ..documents.conversations.delivery import Delivery
    from ..documents.mentions.prompt import Mention
    from ..documents.pointer import Notice


def for_prompt(event: Event, room: int) -> Reply:
    named = _named(event)
    if not (named or watch.has_changed(session_of(event))):
        return Reply()
    delivery = delivery_for(event)
    notices = delivery.for_prompt(named)
    return reply(event, notices, delivery.left_out, room)


def again(event: Event) -> Reply:
    """The pointers of the conversation's documents, for the model alone."""
    if not os.path.exists(watch.list_of(session_of(event))):
        return Reply()
    delivery = delivery_for(event)
    notices = delivery.again()
    return Reply(reply(event, notices, delivery.left_out).to_model)


def inherit(event: Event) -> None:
    """No event names a fork's parent, but after /branch the pointers in its transcript do."""
    from ..documents.cache import copies
    from ..documents.conversations import tracking

    with suppress(OSError), open(event.get("transcript_path") or "", encoding="utf-8", errors="replace") as records:
        found = (copy for record in records if copies.FOLDER in record for copy in copies.named_in(record))
        tracking.inherit(session_of(event), dict.fromkeys(owner for owner, _, _ in found))


def session_of(event: Event) -> str:
    return conversation.id_of(event.get("session_id", ""))


def delivery_for(event: Event) -> Delivery:
    from ..documents.conversations.delivery import Delivery

    return Delivery(conversation.of_hook(event), is_subagent="agent_id" in event)


def reply(event: Event, notices: list[Notice], left_out: int = 0, room: int = LONGEST_CONTEXT) -> Reply:
    from ..documents import pointer

    return Reply(*pointer.tell(notices, event.get("cwd") or os.getcwd(), left_out, room))


def _named(event: Event) -> list[Mention]:
    from ..documents.mentions import authorship, prompt

    text, cwd = event.get("prompt", ""), event.get("cwd") or os.getcwd()
    named = [] if authorship.is_task_notice(text) else prompt.find(text, cwd)
    # In the project an @ changes nothing, so the transcript need not be read.
    matters = any(attached and not Path(os.path.realpath(path)).is_relative_to(cwd) for path, attached in named)
    if matters and not authorship.user_wrote_the_at_signs(text, event.get("transcript_path") or ""):
        return [prompt.Mention(path, attached=False) for path, _ in named]
    return named
