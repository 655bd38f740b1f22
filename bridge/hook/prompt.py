"""UserPromptSubmit: delivers what waited for this prompt, the documents that it names, and those that changed."""

from __future__ import annotations

from ..system import inbox
from ..system.errors import explain
from . import usage_limit
from .events import LONGEST_CONTEXT, Event, Output, Reply, output

_OUR_COMMANDS = ("/leadline:", "/to-codex", "/from-codex")


def handle(event: Event) -> Output:
    if event.get("prompt", "").lstrip().startswith(_OUR_COMMANDS):  # no model would see what we added to these
        return {}
    if "agent_id" in event:  # Codex also sends a subagent's prompts, and the letters are not for those
        return output(event, [_documents(event, LONGEST_CONTEXT)])
    session = event.get("session_id", "")
    waiting = inbox.waiting(session)
    letters = waiting.values()
    replies = [Reply(letter.get("to_model", ""), letter.get("to_user", "")) for letter in letters]
    room = LONGEST_CONTEXT - sum(len(reply.to_model) for reply in replies)
    replies.append(_documents(event, room))
    try:
        inbox.withdraw(session, *waiting)  # last, since the user may cancel a prompt that waits for a document
    except OSError as error:  # and they would come again with every prompt
        replies[:-1] = [Reply(to_user=f"Leadline could not deliver what waits for this prompt. {explain(error)}")]
    return output(event, [*replies, usage_limit.near(event)])


def _documents(event: Event, room: int) -> Reply:
    try:
        from . import documents

        return documents.for_prompt(event, room)
    except Exception as error:
        reason = f"Leadline could not convert the documents in this prompt. {explain(error)}"
        return Reply(f"{reason} They were not read: do not report them as empty.", reason)
