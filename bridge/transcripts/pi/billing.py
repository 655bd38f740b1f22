"""The requests in a Pi session."""

from __future__ import annotations

import os

from .. import times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript
from .records import Billed, BilledEntry, Usage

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
        self._time = times.of_file(transcript)
        details.thread = details.thread or os.path.basename(transcript.path).removesuffix(".jsonl")

    def add(self, entry: BilledEntry) -> Request | None:
        if message := entry.message:
            return self._request(message.usage, message, message.role, entry) if message.usage else None
        if entry.type == "session":
            self.details.thread, self.details.project = entry.id or self.details.thread, entry.cwd
            self.state["started"] = entry.timestamp
        if entry.model_id:
            self.state.update(model=entry.model_id, provider=entry.provider or "")
        return self._request(entry.usage, entry, entry.type, entry) if entry.usage else None

    def _request(self, usage: Usage, billed: Billed, kind: str, entry: BilledEntry) -> Request | None:
        if kind not in _ASIDES:
            self.details.unknown += usage != Usage()
            return None
        state, stamp, written = self.state, entry.timestamp, usage.cache_write or 0
        model, provider = billed.model or state["model"], billed.provider or state["provider"]
        if billed.response_model and model.rpartition("/")[2] == "auto":  # a router chose it
            model = billed.response_model
        if kind == "assistant":  # a compaction names no model
            state["model"], state["provider"] = model, provider
        self._time = times.from_text(stamp, self._time)
        name = entry.id or f"{usage.output}:{usage.cache_read}"  # format 1 has no ids
        request = Request(
            f"{stamp}:{name}",
            self._time,
            model,
            provider,
            input=usage.input or 0,
            output=usage.output or 0,
            cache_read=usage.cache_read or 0,
            cache_write=written,
            cache_write_1h=min(written, usage.cache_write_1h or 0),
            reasoning=usage.reasoning or 0,
            copy=stamp < state["started"],
            aside=_ASIDES[kind],
        )
        return request if self.details.accept(request) else None
