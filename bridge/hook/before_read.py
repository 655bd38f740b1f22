"""PreToolUse: looks at what a tool is about to read. It can stop a call or ask about it, and never allows one."""

from __future__ import annotations

from pathlib import Path

from ..documents import pointer
from ..system.errors import explain
from . import copies, documents
from .after_read import pdf_of
from .events import Event, Output


def handle(event: Event) -> Output:
    given = event.get("tool_input", {})
    if path := pdf_of(event):
        # With `pages`, Read sends pictures and never the file.
        return {} if given.get("pages") else _before_pdf(event, path)
    if "command" in given:
        from . import sandbox

        sandbox.convert_ahead(event, str(given["command"]))
    decision = copies.check(event, str(given.get("file_path") or given.get("path") or given.get("command")))
    return _decided(*decision) if decision else {}


def _before_pdf(event: Event, path: Path) -> Output:
    from ..documents import api_check

    window = event.get("context_window", {}).get("context_window_size", 0)
    if not (objection := api_check.objection(path, window)):
        return {}
    reason = pointer.about(
        path.name, f"was not sent, since a PDF that the API rejects breaks the conversation. {objection}"
    )
    try:
        delivery = documents.delivery_for(event)
        instead = documents.reply(event, delivery.give([delivery.request(path)])).to_model
    except Exception as error:  # the Read must be stopped all the same
        instead = f"Converting it failed, so {pointer.NOT_EMPTY}. {explain(error)}"
    return _decided("deny", f"{reason}\n\n{instead}")


def _decided(decision: str, reason: str) -> Output:
    fields = {"permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}
