"""PreToolUse: stops Read from sending a locked or broken PDF. It never allows or redirects, so the rules hold."""

from __future__ import annotations

from ..documents.mentions import Mention
from ..errors import explain
from . import documents
from .events import Event, Output
from .failed_read import pdf_of


def handle(event: Event) -> Output:
    # With `pages`, Read sends pictures and never the file.
    if not (path := pdf_of(event)) or event["tool_input"].get("pages"):
        return {}
    from ..documents import inspection, pointer

    if not (objection := inspection.objection(path)):
        return {}
    reason = pointer.about(path.name, f"was not sent, since the API would reject the whole conversation. {objection}")
    try:
        instead = documents.deliver(event, [Mention(path, attached=False)]).to_model
    except Exception as error:  # the Read must be stopped all the same
        instead = f"Converting it failed, so {pointer.NOT_EMPTY}. {explain(error)}"
    decision = {"permissionDecision": "deny", "permissionDecisionReason": f"{reason}\n\n{instead}"}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
