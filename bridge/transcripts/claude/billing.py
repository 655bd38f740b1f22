"""The requests in a Claude Code transcript."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from .. import times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript

if TYPE_CHECKING:  # the status line cannot spare the time to build them
    from .records import BilledAttachment, BilledRecord, Record, Usage

_SESSION = re.compile("[0-9a-f-]{36}")
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def requests_of(usage: Usage, key: str, time: int, model: str, copy: bool = False, aside: str = "") -> list[Request]:
    """A reply is one request, unless the server made several for it, as when it asks an advisor."""
    whole = _request(usage, usage, key, time, model, copy, aside)
    iterations = usage.get("iterations")
    if not iterations:
        return [whole]
    # The totals add up the main model's own steps, each with the whole prompt, and leave the others out.
    steps = [step for step in iterations if step.get("type") == "message"]
    found = [whole]
    if len(steps) > 1 and all(sum(step.get(n) or 0 for step in steps) == (usage.get(n) or 0) for n in _COUNTS):  # type: ignore[misc]
        first = _request(steps[0], usage, key, time, model, copy, aside)
        found = [first._replace(searches=whole.searches)]
        for number, step in enumerate(steps[1:], 1):
            found.append(_request(step, usage, f"{key}.{number}", time, model, copy, aside or "other"))
    for number, step in enumerate(iterations):
        if step.get("type") == "advisor_message":
            found.append(
                _request(step, {}, f"{key}+{number}", time, step.get("model") or UNKNOWN_MODEL, copy, "advisor")
            )
        elif step.get("type") == "compaction":
            found.append(_request(step, usage, f"{key}+{number}", time, model, copy, "compaction"))
    return found


def _request(counts: Usage, terms: Usage, key: str, time: int, model: str, copy: bool, aside: str) -> Request:
    written = counts.get("cache_creation_input_tokens") or 0
    lifetimes, tools = counts.get("cache_creation") or {}, counts.get("server_tool_use") or {}
    return Request(
        key,
        time,
        model,
        mode="fast" if terms.get("speed") == "fast" else "batch" if terms.get("service_tier") == "batch" else "",
        region="us" if terms.get("inference_geo") == "us" else "",
        input=counts.get("input_tokens") or 0,
        output=counts.get("output_tokens") or 0,
        cache_read=counts.get("cache_read_input_tokens") or 0,
        cache_write=written,
        cache_write_1h=min(written, lifetimes.get("ephemeral_1h_input_tokens") or 0),
        searches=tools.get("web_search_requests") or 0,
        reasoning=(counts.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
        copy=copy,
        aside=aside,
    )


class Meter:
    """Takes each record in turn. A reply is several lines, so its request comes out when the next reply begins."""

    def __init__(self, transcript: Transcript, details: Details) -> None:
        self.details = details
        self.reply: str | None = None  # the id of the reply that is open
        self._first: BilledRecord | Record = {}
        self._usage: Usage = {}
        self._time = times.of_file(transcript)
        self._started: str = details.bookmark.get("started", "")
        path = PurePath(transcript.path)
        self._is_subagent = path.name.startswith("agent-") or path.suffix == ".record"
        details.thread = path.stem
        if self._is_subagent and "subagents" in path.parts[-4:]:
            details.parent = next(folder.parent.name for folder in path.parents if folder.name == "subagents")
            details.thread = f"{details.parent}/{path.stem}"
        self._session = path.stem if _SESSION.fullmatch(path.stem) else ""  # unless the file was renamed

    def add(self, record: BilledRecord | Record) -> Sequence[Request]:
        if not self.details.project:
            self._note_beginning(record)
        message = record.get("message")
        if message and (usage := message.get("usage")):
            if record.get("type") != "assistant":
                self._note_unknown(usage)
            elif (reply := message.get("id") or record.get("timestamp", "")) != self.reply:
                finished = self.close()
                self.reply, self._first, self._usage = reply, record, usage
                return finished
            elif (usage.get("output_tokens") or 0) >= (self._usage.get("output_tokens") or 0):
                self._usage = usage
        elif "attachment" in record:
            return self._call(record["attachment"], record)
        elif "usage" in record:
            self._note_unknown(record["usage"])
        return ()

    def close(self) -> list[Request]:
        """The requests of the reply that is open."""
        if self.reply is None:
            return []
        record, reply, self.reply = self._first, self.reply, None
        model = record["message"].get("model") or UNKNOWN_MODEL
        if model == "<synthetic>":  # an error that the host words as a reply
            return []
        stamp, owner = record.get("timestamp", ""), self._session
        copy = (
            stamp < self._started or "forkedFrom" in record or bool(owner and record.get("sessionId", owner) != owner)
        )
        self._time = times.from_text(stamp, self._time)
        return list(filter(self.details.accept, requests_of(self._usage, reply, self._time, model, copy)))

    def _call(self, attachment: BilledAttachment, record: BilledRecord | Record) -> Sequence[Request]:
        """The host's own calls name their model when they are sent, and their usage when the answer comes."""
        if attachment.get("type") != "model_call":
            self._note_unknown(attachment.get("usage"))
            return ()
        source, models = attachment.get("source", ""), self.details.bookmark.setdefault("models", {})
        if model := attachment.get("sent", {}).get("model"):
            models[str(source)] = model
        if not (usage := attachment.get("came", {}).get("usage")):
            return ()
        stamp = record.get("timestamp", "")
        found = requests_of(
            usage,
            record.get("uuid", stamp),
            times.from_text(stamp, self._time),
            attachment["came"].get("model") or models.get(str(source), UNKNOWN_MODEL),
            aside="compaction" if source == "compact" else "other",
        )
        return list(filter(self.details.accept, found))

    def _note_beginning(self, record: BilledRecord | Record) -> None:
        # A fork queues its first prompt before it copies its history. Other early lines may be out of order.
        if record.get("type") == "queue-operation" and not self._started:
            self._started = self.details.bookmark["started"] = record.get("timestamp", "")
        self.details.project = record.get("cwd", "")
        if self._is_subagent:  # at first they lay beside their conversations
            self.details.parent = self.details.parent or record.get("sessionId", "")

    def _note_unknown(self, usage: Usage | None) -> None:
        self.details.unknown += bool(usage and any(map(usage.get, _COUNTS)))
