"""The requests in a Pi session."""

from __future__ import annotations

import os

from .. import times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript, new_request
from .records import Billed, BilledEntry, Entry

# Where usage is recorded, by a message's role or an entry's type, and why that request is no step of the context.
_ASIDES = {
    "assistant": "",
    "compaction": "compaction",
    "branch_summary": "other",
    "usage": "other",
    "toolResult": "other",
}


class Meter:
    """Takes each entry in turn. What it must remember is in the bookmark."""

    def __init__(self, transcript: Transcript, details: Details) -> None:
        self.details = details
        self.state = details.bookmark
        for name, value in {"model": UNKNOWN_MODEL, "provider": "", "started": ""}.items():
            self.state.setdefault(name, value)
        self._time = transcript.modified // 10**9
        details.thread = details.thread or os.path.basename(transcript.path).removesuffix(".jsonl")

    def add(self, entry: BilledEntry | Entry) -> Request | None:
        if message := entry.get("message"):
            return self._request(message, message.get("role"), entry) if "usage" in message else None
        kind = entry.get("type")
        if kind == "session":
            self.details.thread, self.details.project = entry.get("id", self.details.thread), entry.get("cwd", "")
            self.state["started"] = entry.get("timestamp", "")
        if "modelId" in entry:
            self.state.update(model=entry["modelId"], provider=entry.get("provider") or "")
        return self._request(entry, kind, entry)

    def _request(self, billed: Billed, kind: str | None, entry: BilledEntry | Entry) -> Request | None:
        usage, state = billed.get("usage"), self.state
        if not usage:
            return None
        if kind not in _ASIDES:
            self.details.unknown += any(usage.values())
            return None
        model, provider = billed.get("model") or state["model"], billed.get("provider") or state["provider"]
        if kind == "assistant":  # a compaction names no model
            state["model"], state["provider"] = model, provider
        stamp, written = entry.get("timestamp", ""), usage.get("cacheWrite") or 0
        self._time = times.from_text(stamp, self._time)
        request = new_request(
            (
                f"{stamp}:{entry.get('id') or (usage.get('output'), usage.get('cacheRead'))}",  # format 1 has no ids
                self._time,
                model,
                provider,
                "",
                "",
                usage.get("input") or 0,
                usage.get("output") or 0,
                usage.get("cacheRead") or 0,
                written,
                min(written, usage.get("cacheWrite1h") or 0),
                0,
                usage.get("reasoning") or 0,
                stamp < state["started"],
                _ASIDES[kind],
            )
        )
        return request if self.details.accept(request) else None
