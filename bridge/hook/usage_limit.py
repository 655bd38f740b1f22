"""StopFailure: at a usage limit, tells the user that the work can go on in Codex."""

from __future__ import annotations

from ..handoff.claude import returned_work
from .events import Event, Output

_ADVICE = "/to-codex hands this conversation to Codex, and needs no model request."


def handle(event: Event) -> Output:
    if event.get("error") != "rate_limit":
        return {}
    # Of this event's reply the host passes on only a terminal notification. Not every terminal shows one,
    # so the advice also waits for the next prompt, which is most often a second try.
    returned_work.post_tip(event.get("session_id", ""), _ADVICE)
    return {"terminalSequence": f"\x1b]9;Claude Code is at a usage limit. {_ADVICE}\x07"}
