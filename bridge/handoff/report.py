"""What the user is told of a hand-off, in either direction."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ..hosts.codex.state import Thread
from ..system import terminal, wording
from .draft import Draft
from .snapshot import steps
from .to_codex import Delivery

if TYPE_CHECKING:
    from .from_codex import Return

_HEADLINES = {
    "created": "Handed to Codex as a new thread",
    "updated": "Added the new work to its thread in Codex",
    "unchanged": "Nothing is new. Codex already has this thread",
}


def handed_off(delivery: Delivery, remarks: Sequence[str]) -> str:
    sent, ways = delivery.sent, delivery.ways
    size = f"About {sent.tokens:,} tokens in {sent.messages.length:,} messages, all read back from Codex and matching."
    images = f" {wording.count(delivery.images, 'image')} saved for it to open." if delivery.images else ""
    last = f"Last request: {delivery.last_request}" if delivery.last_request not in ("", delivery.title) else ""
    return _paragraphs(
        _wrapped(
            [f"{_HEADLINES[delivery.outcome]}: {delivery.title}", last, size + images, _left_out(delivery.left_out)]
        ),
        _entrances(("Terminal", ways.resume_command), ("App", ways.app), ("VS Code", ways.vscode)),
        _wrapped(remarks),
    )


def preview(draft: Draft) -> str:
    snapshot = draft.snapshot
    size = f"About {snapshot.tokens:,} tokens, of a budget of {draft.limit:,}. Nothing was sent."
    return _paragraphs(
        [terminal.printable(line.expandtabs(4)) for line in steps.as_text(snapshot.messages).split("\n")],
        _wrapped([size, _left_out(draft.left_out(snapshot.losses, snapshot.masked)), *draft.remarks]),
    )


def brought_back(back: Return, remarks: Sequence[str]) -> str:
    thread = f'the Codex thread "{back.title}"'
    headline = {
        "created": f"Wrote a Claude Code conversation from {thread}, and read it back.",
        "queued": f"The work in {thread} joins this conversation with your next prompt.",
        "printed": f"The work in {thread} is above.",
        "unchanged": f"Nothing is new in {thread}: the conversation already has all of it. --pick lists others.",
    }[back.outcome]
    size = f"About {back.tokens:,} tokens, with {wording.count(back.prompts, 'prompt')} given in Codex."
    return _paragraphs(
        [back.printed] if back.printed else [],
        _wrapped([headline, size if back.tokens else "", _left_out(back.left_out)]),
        _entrances(("Terminal", back.resume_command)) if not back.in_place else [],
        _wrapped(remarks),
    )


def threads(offered: Sequence[Thread]) -> str:
    """The ids begin with a time, so it is their ends that differ."""
    rows = [
        (number, thread.title, wording.duration(time.time() - thread.updated), thread.id[-12:])
        for number, thread in enumerate(offered, 1)
    ]
    return terminal.table(("#", "Thread", "Age", "Id"), rows, right=(0,), shrink=1)


def _left_out(phrases: Sequence[str]) -> str:
    return f"Left out: {'; '.join(phrases)}." if phrases else ""


def _entrances(*ways: tuple[str, str]) -> list[str]:
    return [f"  {name:<9} {terminal.printable(way)}" for name, way in ways]


def _wrapped(sentences: Iterable[str]) -> list[str]:
    return [terminal.wrap(sentence) for sentence in sentences if sentence]


def _paragraphs(*paragraphs: Sequence[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
