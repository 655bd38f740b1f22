"""The requests in an OpenCode session."""

from __future__ import annotations

from .. import times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript
from .records import BilledMessage, Tokens
from .stores import EARLIER_STEP, Session

_ASIDES = {"compaction": "compaction", EARLIER_STEP: "other"}  # by a message's role or mode
_REASONING_APART_SINCE = (1, 4)
_REASONING_APART = ("gemini", "grok")  # whose providers have always left it out of the output


class Meter:
    def __init__(self, transcript: Transcript, details: Details, session: Session) -> None:
        self.details, self.session = details, session
        self._time = times.from_milliseconds(session.created, times.of_file(transcript))
        # Undoing a step deletes its message but leaves it in the totals, so the bookmark remembers what was counted.
        self._counted: dict[str, list[int]] = details.bookmark.setdefault("counted", {})

    def add(self, message: BilledMessage) -> Request | None:
        tokens, role = message.get("tokens"), message.get("role")
        if not tokens:
            return None
        counts = _counts(tokens, self._output_holds_reasoning(message, tokens))
        if role not in ("assistant", "compaction"):
            self.details.unknown += any(counts)
            return None
        created, model = message.get("time", {}).get("created", 0), message.get("model") or {}
        request = Request(
            f"{created:.0f}:{counts[0]}:{tokens.get('output')}:{counts[2]}",  # a fork gives its copies new ids
            times.from_milliseconds(created, self._time),
            message.get("modelID") or model.get("id") or UNKNOWN_MODEL,
            message.get("providerID") or model.get("providerID", ""),
            "",
            "",
            *counts,
            reasoning=tokens.get("reasoning") or 0,
            copy=created < self.session.created,
            aside=_ASIDES.get(role) or _ASIDES.get(message.get("mode", ""), ""),
        )
        if not self.details.accept(request):
            return None
        if self.session.totals and (self.session.totals_hold_copies or not request.copy):
            self._counted[request.key] = list(_counts(tokens))
        return request

    def _output_holds_reasoning(self, message: BilledMessage, tokens: Tokens) -> bool:
        """The total shows it. The earliest versions have none, and pass on the provider's own counts."""
        if total := tokens.get("total"):
            return total == sum(_counts(tokens, True))
        if not () < self.session.version < _REASONING_APART_SINCE or not (model := message.get("modelID")):
            return False
        could_hold_it = (tokens.get("output") or 0) >= (tokens.get("reasoning") or 0)
        return could_hold_it and not any(name in model for name in _REASONING_APART)

    def close(self) -> Request | None:
        """What version 2 counts in the session's totals alone: naming it, with a model that it does not record."""
        if not self.session.totals:
            return None
        columns = zip(_counts(self.session.totals), *self._counted.values())
        fresh, output, read, written = (total - sum(parts) for total, *parts in columns)
        if min(fresh, output, read, written) < 0:
            return None
        key = f"{self.details.thread}:title"
        request = Request(key, self._time, UNKNOWN_MODEL, "", "", "", fresh, output, read, written, aside="title")
        return request if self.details.accept(request) else None


def _counts(tokens: Tokens, output_holds_reasoning: bool = False) -> tuple[int, int, int, int]:
    cache = tokens.get("cache") or {}
    fresh, output = tokens.get("input") or 0, tokens.get("output") or 0
    read, written = cache.get("read") or 0, cache.get("write") or 0
    if not output_holds_reasoning:
        output += tokens.get("reasoning") or 0
    return fresh, output, read, written
