"""PreToolUse: stops Read from sending a PDF that the API would reject. It never allows or redirects a Read."""

from __future__ import annotations

from ..documents.mentions.prompt import Mention
from ..system.errors import explain
from . import documents
from .events import Event, Output
from .failed_read import pdf_of


def handle(event: Event) -> Output:
    # With `pages`, Read sends pictures and never the file.
    if not (path := pdf_of(event)) or event["tool_input"].get("pages"):
        return {}
    from ..documents import api_check, pointer

    window = event.get("context_window", {}).get("context_window_size", 0)
    if not (objection := api_check.objection(path, window)):
        return {}
    reason = pointer.about(
        path.name, f"was not sent, since a PDF that the API rejects breaks the conversation. {objection}"
    )
    try:
        instead = documents.deliver(event, [Mention(path, attached=False)]).to_model
    except Exception as error:  # the Read must be stopped all the same
        instead = f"Converting it failed, so {pointer.NOT_EMPTY}. {explain(error)}"
    decision = {"permissionDecision": "deny", "permissionDecisionReason": f"{reason}\n\n{instead}"}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
