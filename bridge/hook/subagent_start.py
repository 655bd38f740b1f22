"""SubagentStart: a subagent does not see the conversation, so it is given the pointers to its documents."""

from __future__ import annotations

from . import documents
from .events import Event, Output, output


def handle(event: Event) -> Output:
    return output(event, [documents.again(event)])
