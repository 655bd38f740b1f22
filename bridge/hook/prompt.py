"""UserPromptSubmit: delivers what waited for this prompt, and the documents that it mentions."""

from __future__ import annotations

from ..system import inbox
from ..system.errors import explain
from .events import Event, Output, Reply, output

_OUR_COMMANDS = ("/leadline:", "/to-codex", "/from-codex")


def handle(event: Event) -> Output:
    if event.get("prompt", "").lstrip().startswith(_OUR_COMMANDS):  # no model would see what we added to these
        return {}
    session = event.get("session_id", "")
    waiting = inbox.waiting(session)
    letters = waiting.values()
    replies = [Reply(letter.get("to_model", ""), letter.get("to_user", "")) for letter in letters]
    pending = [path for letter in letters for path in letter.get("documents", ())]
    try:
        from . import documents

        replies.append(documents.reply(event, pending))
    except Exception as error:
        reason = f"Leadline could not convert the documents in this prompt. {explain(error)}"
        replies.append(Reply(f"{reason} They were not read: do not report them as empty.", reason))
    try:
        inbox.withdraw(session, *waiting)  # last, since the user may cancel a prompt that waits for a document
    except OSError as error:  # and they would come again with every prompt
        replies[:-1] = [Reply(to_user=f"Leadline could not deliver what waits for this prompt. {explain(error)}")]
    return output(event, replies)
