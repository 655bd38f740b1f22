"""Converts the documents that a prompt or a Read names, and says what became of each."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ..documents.mentions import authorship
from ..documents.mentions import prompt as mentions
from ..documents.mentions.prompt import Mention
from ..system import inbox
from .events import LONGEST_CONTEXT, Event, Reply

_ATTACHED = "@"  # before a pending path that was named with it


def reply(event: Event, pending: Sequence[str]) -> Reply:
    """`pending` are the documents that were still converting at the last prompt."""
    named = _named(event)
    earlier = [Mention(Path(path.removeprefix(_ATTACHED)), path.startswith(_ATTACHED)) for path in pending]
    return deliver(event, named, earlier) if named or earlier else Reply()


def _named(event: Event) -> list[Mention]:
    prompt, cwd = event.get("prompt", ""), event.get("cwd") or os.getcwd()
    named = [] if authorship.is_task_notice(prompt) else mentions.find(prompt, cwd)
    # In the project an @ changes nothing, so the transcript need not be read.
    matters = any(attached and not Path(os.path.realpath(path)).is_relative_to(cwd) for path, attached in named)
    if matters and not authorship.user_wrote_the_at_signs(prompt, event.get("transcript_path", "")):
        return [Mention(path, attached=False) for path, _ in named]
    return named


def deliver(
    event: Event, named: Sequence[Mention], earlier: Sequence[Mention] = (), pages: tuple[int, ...] = ()
) -> Reply:
    from ..documents import delivery, pointer
    from ..documents.model import Pending
    from ..hosts import conversation

    cwd, session = event.get("cwd") or os.getcwd(), event.get("session_id", "")
    outcomes = delivery.deliver(conversation.of_hook(event), named, earlier, pages)
    if waiting := [mention for mention, outcome in outcomes.items() if isinstance(outcome, Pending)]:
        inbox.leave(session, {"documents": [_ATTACHED * attached + str(path) for path, attached in waiting]})
    to_model: list[str] = []
    to_user: list[str] = []
    for mention, outcome in outcomes.items():
        name = str(mention.path).removeprefix(os.path.join(cwd, ""))
        text = pointer.for_model(outcome, name)
        if sum(map(len, to_model)) + len(text) > LONGEST_CONTEXT:
            break
        to_model.append(text)
        to_user.append(pointer.for_user(outcome, name))
    if left := len({mention.path for mention in (*named, *earlier)}) - len(to_model):
        to_model.append(pointer.too_many(left))
        to_user.append(f"Leadline: too many documents for one prompt, so {left:,} were left out. Name them again.")
    return Reply("\n\n".join(to_model), "\n".join(to_user))
