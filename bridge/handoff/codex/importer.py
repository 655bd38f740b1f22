"""Gives messages to Codex's own importer, and believes only what Codex then shows of the thread."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...hosts.codex import state
from ...hosts.codex.server import Json, RefusedError, Server
from ...system.errors import LeadlineError
from ..snapshot.steps import Message
from . import staging

_IMPORT = "externalAgentConfig/import"
_MARKER = "<EXTERNAL SESSION IMPORTED>"  # which the user sees in the thread, and the model does not


class NotArrivedError(LeadlineError):
    """The importer ran, and no thread holds the messages."""


class Arrival(NamedTuple):
    thread_id: str
    in_ledger: bool  # without an entry, Codex cannot add to the thread later


class Importer:
    def __init__(self, server: Server, index: state.Index) -> None:
        self._server, self.index = server, index

    def held(self, thread_id: str) -> list[Message] | None:
        """What a thread holds, or None if it is archived, deleted or cannot be opened."""
        thread = self.index.thread(thread_id)
        if not thread or thread.archived:
            return None
        try:
            turns = self._server.call("thread/read", threadId=thread_id, includeTurns=True)["thread"]["turns"]
        except RefusedError:
            return None
        messages = []
        for item in (item for turn in turns for item in turn["items"]):
            if item["type"] == "userMessage":
                messages.append(Message("user", "".join(part.get("text", "") for part in item["content"])))
            elif item["type"] == "agentMessage" and item["text"] != _MARKER:
                messages.append(Message("assistant", item["text"]))
        return messages

    def earlier(self, source: str) -> str | None:
        """The thread that was made from a source of this name, if the ledger knows of one."""
        entry = state.ledger_entry(_path(source))
        return entry.thread_id if entry else None

    def send(self, source: str, messages: Sequence[Message], folder: Path, title: str) -> Arrival:
        """Under a name that it knows, Codex adds to that thread, or does nothing. Under a new name it makes one."""
        path, content = _path(source), _transcript(messages, folder, title)
        session = {"path": str(path), "cwd": str(folder), "title": title}
        item = {"itemType": "SESSIONS", "description": title, "details": {"sessions": [session]}}
        with staging.staged(path, content):
            self._server.call(_IMPORT, migrationItems=[item])
            results: list[Json] = self._server.notice(f"{_IMPORT}/completed").get("itemTypeResults", [])
        named = [success.get("target") for result in results for success in result.get("successes", ())]
        entry = state.ledger_entry(path)
        recorded = entry.thread_id if entry and entry.sha256 == hashlib.sha256(content).hexdigest() else None
        thread_id = next(filter(None, [*named, recorded]), None)
        if not thread_id:
            failures = [failure.get("message", "") for result in results for failure in result.get("failures", ())]
            raise _not_arrived("; ".join(failures)[:500] or "its importer did nothing and gave no reason")
        if recorded not in (thread_id, None):
            raise _not_arrived(f"its importer names thread {thread_id}, but {state.ledger()} names {recorded}")
        if (held := self.held(thread_id)) is None:
            raise _not_arrived(f"thread {thread_id} is not in {self.index.path}, or Codex cannot open it")
        if held != list(messages):
            raise _not_arrived(f"thread {thread_id} holds something other than what was sent")
        return Arrival(thread_id, bool(recorded))


def _path(source: str) -> Path:
    return staging.folder() / f"{source}.jsonl"


def _transcript(messages: Sequence[Message], folder: Path, title: str) -> bytes:
    # The time is now, so that the thread stands first in Codex's list.
    place = {"cwd": str(folder), "timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    records = [{"type": role, **place, "message": {"content": text}} for role, text in messages]
    return "\n".join(map(json.dumps, [*records, {"type": "custom-title", "customTitle": title}])).encode() + b"\n"


def _not_arrived(reason: str) -> NotArrivedError:
    return NotArrivedError(
        f"The conversation did not arrive in Codex: {reason}. It is unchanged in Claude Code. "
        "Run `leadline doctor`, or use --dry-run to get the text and paste it into Codex."
    )
