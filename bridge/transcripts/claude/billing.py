"""The requests in a Claude Code transcript."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from .. import times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript
from .replies import Replies, Reply

if TYPE_CHECKING:  # the status line cannot spare the time to build them
    from .records import BilledAttachment, Usage
    from .replies import Line

_SESSION = re.compile("[0-9a-f-]{36}")
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")  # Anthropic bills these even before any output


def requests_of(usage: Usage, whole: Request, refusals: Sequence[str] = ()) -> list[Request]:
    """A reply is one request, unless the server made several for it, as when it asks an advisor.

    `whole` is the reply as its totals describe it, and `refusals` the categories for which a model declined it.
    """
    iterations = usage.get("iterations") or []

    def part(step: Usage, suffix: str, model: str | None, aside: str, terms: Usage = usage) -> Request:
        name = model or UNKNOWN_MODEL
        return request_of(step, terms, whole.key + suffix, whole.time, name, whole.copy, aside, whole.branch)

    found = [whole]
    # The totals add up the answering model's own steps, each with the whole prompt, and leave the others out.
    steps = [step for step in iterations if step.get("type") == "message"]
    answers = [step for step in iterations if step.get("type") == "fallback_message"]
    if answers:  # a stream names its model before that one declines
        found = [whole._replace(model=answers[-1].get("model") or whole.model)]
    elif len(steps) > 1 and all(sum(step.get(n) or 0 for step in steps) == (usage.get(n) or 0) for n in _COUNTS):  # type: ignore[misc]
        found = [part(steps[0], "", whole.model, whole.aside)._replace(searches=whole.searches)]
        found += (part(step, f".{n}", whole.model, whole.aside or "other") for n, step in enumerate(steps[1:], 1))
    for number, step in enumerate(iterations):
        kind, model = step.get("type"), step.get("model")
        if kind == "advisor_message":
            found.append(part(step, f"+{number}", model, "advisor", {}))
        elif kind == "compaction":
            found.append(part(step, f"+{number}", whole.model, "compaction"))
        elif kind == "message" and answers and model != found[0].model:
            is_billed = step.get("output_tokens") or any(category in _BILLED_REFUSALS for category in refusals)
            found += [part(step, f"+{number}", model, "declined")] if is_billed else []
    return found


def request_of(
    counts: Usage, terms: Usage, key: str, time: int, model: str, copy: bool = False, aside: str = "", branch: str = ""
) -> Request:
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
        branch=branch,
    )


class Meter:
    """Takes each record in turn. A reply is several lines, so its request comes out when the next reply begins."""

    def __init__(self, transcript: Transcript, details: Details) -> None:
        self.details = details
        self.reply: str | None = None  # the key of the reply that is open
        self._replies = Replies(details.bookmark.get("reply"))
        self._branch: str = details.bookmark.get("branch", "")
        self._time = times.of_file(transcript)
        self._started: str = details.bookmark.get("started", "")
        path = PurePath(transcript.path)
        self._is_subagent = path.name.startswith("agent-") or path.suffix == ".record"
        details.thread = path.stem
        if self._is_subagent and "subagents" in path.parts[-4:]:
            details.parent = next(folder.parent.name for folder in path.parents if folder.name == "subagents")
            details.thread = f"{details.parent}/{path.stem}"
        self._session = path.stem if _SESSION.fullmatch(path.stem) else ""  # unless the file was renamed

    def add(self, record: Line) -> Sequence[Request]:
        if not self.details.project:
            self._note_beginning(record)
        message = record.get("message")
        if message and (usage := message.get("usage")):
            if record.get("type") != "assistant":
                self._note_unknown(usage)
            elif ended := self._replies.add(record, message.get("id") or "", usage):
                self.reply = self._replies.open.key
                return self._requests(ended)
        elif "attachment" in record:
            return self._call(record["attachment"], record)
        elif "usage" in record:
            self._note_unknown(record["usage"])
        elif "prNumber" in record:
            self._note_pull_request(record)
        return ()

    def close(self) -> Sequence[Request]:
        """The requests of the reply that is open. More of it may follow, so the bookmark describes it."""
        self.reply = None
        found = self._requests(self._replies.open)
        self.details.bookmark.update(reply=self._replies.open.summary(), branch=self._branch)
        return found

    def _requests(self, reply: Reply) -> Sequence[Request]:
        if not reply.lines:
            return ()
        record, usage = reply.lines[0], reply.usage
        model = record["message"].get("model") or UNKNOWN_MODEL
        if model == "<synthetic>":  # an error that the host words as a reply
            return ()
        stamp, owner = reply.stamp, self._session
        copy = (
            stamp < self._started or "forkedFrom" in record or bool(owner and record.get("sessionId", owner) != owner)
        )
        self._time = times.from_text(stamp, self._time)
        self._branch = _branch_of(record)
        whole = request_of(usage, usage, reply.key, self._time, model, copy, "", self._branch)
        if missing := reply.missing_output():
            whole = whole._replace(missing_output=missing)
        if not (steps := usage.get("iterations")) or (len(steps) == 1 and steps[0].get("type") == "message"):
            return (whole,) if self.details.accept(whole) else ()
        return list(filter(self.details.accept, requests_of(usage, whole, list(reply.refusals()))))

    def _call(self, attachment: BilledAttachment, record: Line) -> Sequence[Request]:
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
        whole = request_of(
            usage,
            usage,
            record.get("uuid", stamp),
            times.from_text(stamp, self._time),
            attachment["came"].get("model") or models.get(str(source), UNKNOWN_MODEL),
            aside="compaction" if source == "compact" else "other",
            branch=_branch_of(record),
        )
        return list(filter(self.details.accept, requests_of(usage, whole)))

    def _note_pull_request(self, link: Line) -> None:
        """The link is repeated whenever the conversation is resumed, and only its first time tells of the work."""
        name = f"{link.get('prRepository') or ''}#{link['prNumber']}"
        when = times.from_text(link.get("timestamp", ""), self._time)
        lines = self._replies.open.lines
        self.details.pull_requests.setdefault(name, (when, _branch_of(lines[-1]) if lines else self._branch))

    def _note_beginning(self, record: Line) -> None:
        # A fork queues its first prompt before it copies its history. Other early lines may be out of order.
        if record.get("type") == "queue-operation" and not self._started:
            self._started = self.details.bookmark["started"] = record.get("timestamp", "")
        self.details.project = record.get("cwd", "")
        if self._is_subagent:  # at first they lay beside their conversations
            self.details.parent = self.details.parent or record.get("sessionId", "")

    def _note_unknown(self, usage: Usage | None) -> None:
        self.details.unknown += bool(usage and any(map(usage.get, _COUNTS)))


def _branch_of(record: Line) -> str:
    branch = record.get("gitBranch") or ""
    return "" if branch == "HEAD" else branch  # which the host also writes outside git
