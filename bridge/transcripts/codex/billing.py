"""The requests in a Codex rollout.

Usage is recorded twice, repeated, and replayed into forks under new times. What stays the same is the turn and the
thread's running total, so those two name a request.
"""

from __future__ import annotations

from .. import decoding, times
from ..conversation import UNKNOWN_MODEL, Details, Request, Transcript, thread_in_name
from .records import BilledPayload, BilledRecord, Record, Settings, Usage

_MODES = {"priority": "priority", "fast": "priority", "flex": "flex"}
_RECENT = 8  # totals that may be repeated, as when two programs have one thread open
_ORDERED = 13  # the leading characters of a UUIDv7, which are its time


class Meter:
    """Takes each record in turn. What it must remember is in the bookmark."""

    def __init__(self, transcript: Transcript, details: Details) -> None:
        self.details = details
        self.state = details.bookmark
        fresh = {"model": UNKNOWN_MODEL, "provider": "", "mode": "", "turn": "", "totals": [], "counted": ""}
        for name, value in fresh.items():
            self.state.setdefault(name, value)
        self._time = times.of_file(transcript)
        self._path, self._first_model = transcript.path, ""
        details.thread = details.thread or thread_in_name(transcript.path)

    @property
    def is_under_way(self) -> bool:
        """Whether every new running total from here on stands for a request in this rollout."""
        return bool(self.state["totals"] or self.state.get("answered") or not self.state.get("forked", True))

    def add(self, record: BilledRecord | Record) -> Request | None:
        kind, payload = record.get("type"), record.get("payload")
        if not payload:
            return None
        if kind == "response_item":
            if payload.get("role") == "assistant" or payload.get("type", "").endswith(("reasoning", "_call")):
                self.state["answered"] = True
        elif kind == "event_msg":
            return self._event(payload, record)
        elif kind == "token_usage_record":
            self.state["recorded"] = True
            return self._request(payload.get("usage"), _name(payload.get("thread_token_usage")), record)
        elif kind == "turn_context":
            self._begin_turn(payload)
            self._apply(payload)
        elif kind == "session_meta":
            self._begin_thread(payload)
        else:
            self._note_unknown(payload)
        return None

    def _event(self, payload: BilledPayload, record: BilledRecord | Record) -> Request | None:
        kind, state = payload.get("type"), self.state
        if kind == "token_count":
            info = payload.get("info")
            if not info or (total := _name(info.get("total_token_usage"))) in state["totals"]:
                return None
            # A fork that does not replay its parent still repeats the parent's last count.
            inherited = not self.is_under_way and total != _name(info.get("last_token_usage"))
            state["totals"] = [total, *state["totals"][:_RECENT]] if total else []
            if state.pop("recorded", False) or inherited:
                return None
            return self._request(info.get("last_token_usage"), total, record)
        if kind == "task_started":
            self._begin_turn(payload)
        elif kind == "thread_settings_applied":
            settings = payload.get("thread_settings", {})
            self._apply({"service_tier": settings.get("service_tier")})
            if state["model"] == UNKNOWN_MODEL:  # otherwise a new model begins with the next turn
                self._apply(settings)
        elif "usage" in payload or "info" in payload:
            self._note_unknown(payload)
        return None

    def _request(self, usage: Usage | None, total: str, record: BilledRecord | Record) -> Request | None:
        state = self.state
        if not usage or total == state["counted"] != "":
            return None
        state["counted"] = total
        stamp = record.get("timestamp", "")
        self._time = times.from_text(stamp, self._time)
        prompt = usage.get("input_tokens") or 0
        read = min(prompt, usage.get("cached_input_tokens") or 0)
        written = min(prompt - read, usage.get("cache_write_input_tokens") or 0)
        request = Request(
            f"{state['turn'] or self.details.thread}:{total or stamp}",
            self._time,
            record["payload"].get("model") or self._model(),
            state["provider"],
            state["mode"],
            input=prompt - read - written,
            output=usage.get("output_tokens") or 0,
            cache_read=read,
            cache_write=written,
            reasoning=usage.get("reasoning_output_tokens") or 0,
            copy=state.get("replaying", False),
            branch=state.get("branch", ""),
        )
        return request if self.details.accept(request) else None

    def _model(self) -> str:
        """Usage may be recorded before any model is named. It is then that of the first model to be named."""
        if self.state["model"] != UNKNOWN_MODEL:
            return str(self.state["model"])
        self._first_model = self._first_model or _first_model(self._path)
        if self._first_model == UNKNOWN_MODEL:
            self.state["read again"] = True  # from its start, once it has grown
        return self._first_model

    def _begin_thread(self, meta: BilledPayload) -> None:
        details, state = self.details, self.state
        if "forked" not in state:  # any later one is an ancestor's, replayed
            details.thread, details.project = meta.get("id") or details.thread, meta.get("cwd") or ""
            details.parent = _spawner(meta.get("source"))
            state["provider"] = meta.get("model_provider") or ""
            state["forked"] = state["replaying"] = bool(meta.get("forked_from_id") or details.parent)
        if meta.get("id", details.thread) == details.thread:
            state["branch"] = (meta.get("git") or {}).get("branch") or ""
        if not state.get("has_turns"):  # early versions do not name their turns
            state["turn"] = meta.get("id") or ""

    def _begin_turn(self, payload: BilledPayload) -> None:
        turn = payload.get("turn_id") or ""
        if len(turn) > _ORDERED:  # a mere number would be the same in every thread
            replaying = self.state.get("replaying", False) and turn[:_ORDERED] < self.details.thread[:_ORDERED]
            self.state.update(turn=turn, has_turns=True, replaying=replaying)

    def _apply(self, settings: Settings) -> None:
        self.state["model"] = settings.get("model") or self.state["model"]
        if "service_tier" in settings:
            self.state["mode"] = _MODES.get(settings["service_tier"] or "", "")

    def _note_unknown(self, payload: BilledPayload) -> None:
        usage = payload.get("usage") or (payload.get("info") or {}).get("last_token_usage")
        self.details.unknown += bool(usage and any(usage.values()))


def _first_model(path: str) -> str:
    for record in decoding.lines(path, BilledRecord, Details()):
        payload = record.get("payload", {})
        settings = payload if record.get("type") == "turn_context" else payload.get("thread_settings", {})
        if model := settings.get("model"):
            return model
    return UNKNOWN_MODEL


def _name(total: Usage | None) -> str:
    return f"{total.get('input_tokens')}:{total.get('output_tokens')}" if total else ""


def _spawner(source: object) -> str:
    for name in "subagent", "thread_spawn", "parent_thread_id":
        source = source.get(name) if isinstance(source, dict) else None
    return source if isinstance(source, str) else ""
