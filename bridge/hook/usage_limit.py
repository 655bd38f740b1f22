"""Near a usage limit, and at one, tells the user that the work can go on in the other agent. No model sees this."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from itertools import islice

from ..hosts import identity
from ..hosts.identity import Host
from ..limits import glance
from ..system import lines
from ..system.errors import LeadlineError, explain
from .events import Event, Output, Reply

_WRITE_DELAY = 1.5  # seconds: Claude Code records a refusal just after it starts this hook
_LAST_LINES = 30


def near(event: Event) -> Reply:
    """The warning that goes with a prompt, if one is due. The user would not see a subagent's."""
    if "agent_id" in event or not glance.may_be_near_in(event.get("transcript_path") or ""):
        return Reply()
    from ..limits import warning

    try:
        return Reply(to_user=warning.due(identity.of_event(event), time.time()))
    except (LeadlineError, OSError) as error:
        return Reply(to_user=f"Leadline could not read the usage limits. {explain(error)}")


def handle(event: Event) -> Output:
    return _in_codex(event) if event["hook_event_name"] == "PostModelRequest" else _in_claude(event)


def _in_codex(event: Event) -> Output:
    """Only the error's words tell a usage limit from other failures, and Codex shows only this hook's stderr."""
    if "usage limit" in (event.get("error") or "").lower():
        from ..limits import warning

        print(f"Leadline: {warning.way_out(Host.CODEX, time.time())}", file=sys.stderr)
    return {}


def _in_claude(event: Event) -> Output:
    if event.get("error") != "rate_limit":
        return {}
    from ..limits import warning

    cause = "stopped at a usage limit" if _was_usage_limit(event) else "was rate-limited"
    advice = f"Claude Code {cause}. {warning.way_out(Host.CLAUDE, time.time())}"
    # Of this event's reply the host passes on only a terminal notification. Not every terminal shows one,
    # so the advice also waits for the next prompt, which is most often a second try.
    warning.leave_tip(event.get("session_id", ""), advice)
    return {"terminalSequence": f"\x1b]9;{advice}\x07"}


def _was_usage_limit(event: Event) -> bool:
    """The event is the same for a busy server's 429. Only the transcript's record of the refusal differs."""
    if not (message := event.get("last_assistant_message")):
        return False
    deadline = time.monotonic() + _WRITE_DELAY
    while time.monotonic() < deadline:
        with suppress(OSError), open(event.get("transcript_path") or "", "rb") as file:
            for _, line in islice(lines.backwards(file, file.seek(0, os.SEEK_END)), _LAST_LINES):
                record = (lines.decode(line) or {}) if b'"isApiErrorMessage"' in line else {}
                if {"type": "text", "text": message} in record.get("message", {}).get("content", ()):
                    return record.get("apiError") == "usage_limit_reached" or "quotaLimits" in record
        time.sleep(0.05)
    return False
