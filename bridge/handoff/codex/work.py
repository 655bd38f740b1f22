"""A Codex thread as steps: what a hand-off gave it, and what was done in it."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, cast

from ...system import wording
from ...transcripts import times
from ...transcripts.codex.history import History
from ...transcripts.codex.records import Record
from ...transcripts.conversation import Cut, Details, Item
from ..snapshot import notes
from ..snapshot import steps as forms
from ..snapshot.steps import BEYOND, HORIZON, Step
from . import calls, rollout

_NOTICES = {"subagent_notification": "Subagent's report", "user_shell_command": forms.USER_RAN}
_HOSTS_OWN = ("environment_context", "AGENTS.md", "user_instructions", "recommended_plugins")


class Work(NamedTuple):
    given: list[Step]  # by hand-offs
    done: list[Step]  # in Codex, after the position that was asked for
    position: int  # how far the thread has been read
    left_out: list[str]
    began: int | None  # when the first of what was done was done, in seconds


def read(path: Path, after: int = 0) -> Work:
    details, reader = Details(), _Reader()
    for record in rollout.records(path, details):
        reader.add(record)
    reader.finish()
    given = [step for number, step in reader.steps if number < reader.handed]
    done = [step for number, step in reader.steps if number >= max(after, reader.handed)]
    counts = {"unreadable line": details.damaged, **Counter(noun for number, noun in reader.unsent if number >= after)}
    left_out = [wording.count(number, noun) for noun, number in counts.items() if number]
    if reader.forgotten > after:
        left_out.append(BEYOND)
    if done:
        left_out.append("Codex's own instructions, AGENTS.md and reminders")
    began = next((time for number, time in reader.prompted if number >= after), "")
    return Work(given, done, reader.position, left_out, times.from_text(began, 0) or None)


class _Reader:
    """Codex's summaries are encrypted, so a compaction is passed over and what it replaced is kept."""

    def __init__(self) -> None:
        self.steps: deque[tuple[int, Step]] = deque()  # each with the number of the item that completed it
        self.position = 0
        self.handed = 0  # the position after the last take-over note
        self.forgotten = 0
        self.unsent: list[tuple[int, str]] = []  # what cannot be carried, as a noun
        self.prompted: list[tuple[int, str]] = []  # when each turn began
        self._in_turn = False
        self._history = History()
        self._count = 0
        self._characters = 0
        self._importing = False
        self._waiting: list[Item] = []
        self._patched = False

    def add(self, record: Record) -> None:
        events = self._history.read(record)
        if record.get("type") == "compacted":
            self._count += sum(isinstance(event, Item) for event in events)
            return
        payload = cast("dict[str, Any]", record.get("payload", {}))
        if payload.get("type") == "task_started":
            self._importing = str(payload.get("turn_id")).startswith("external-import")
            self._in_turn = False
            self.prompted += [] if self._importing else [(self._count, str(record.get("timestamp")))]
        if payload.get("type") == "task_complete" and isinstance(error := payload.get("error"), dict) and self._in_turn:
            is_limit = re.search("usage_?limit|rate_?limit|429", str(error.get("codex_error_info")), re.IGNORECASE)
            self.steps.append((self.position - 1, Step("noted", forms.LIMIT if is_limit else forms.FAILED)))
        account = payload.get("item") or payload
        applied = account.get("success", True) and account.get("status", "completed") == "completed"
        if account.get("type") in ("FileChange", "patch_apply_end") and applied:
            self._patched = True
            self._keep(calls.changes(account.get("changes") or {}))
        for event in events:
            if isinstance(event, Cut):
                while self.steps and self.steps[-1][0] > max(event.kept, default=-1):
                    self.steps.pop()
            elif isinstance(event, Item):
                self._keep(self._steps_of(event))
                self._count += 1

    def finish(self) -> None:
        self._keep(self._unanswered())

    def _steps_of(self, item: Item) -> Iterator[Step]:
        self.unsent += [
            (self._count, noun) for noun in ["image"] * item.images + ["thinking block"] * (item.kind == "thinking")
        ]
        if self._importing:
            if notes.is_take_over(item.text):
                self.handed = self._count + 1
            yield from notes.read_back("assistant" if item.kind == "reply" else "user", item.text)
        elif item.kind == "prompt" or (item.kind == "notice" and _is_users(item)):
            yield from self._unanswered()
            self._in_turn = True
            yield Step("user", "", item.text.rpartition("## My request for Codex:\n")[2].strip() or "[An image]")
        elif item.kind == "reply" and item.text.strip():
            yield Step("said", "", item.text.strip())
        elif item.kind == "call":
            self._waiting.append(item)
        elif item.kind == "result":
            self._waiting = [call for call in self._waiting if not _answers(item, call)]
            yield from filter(None, [calls.step(item, item.text, patched=self._patched)])
            self._patched = False
        elif item.kind == "system" and self._in_turn and not item.text.startswith("<"):
            yield Step("noted", forms.HOOK, item.text)
        elif item.kind == "notice" and item.tool == "turn_aborted":
            yield Step("noted", forms.STOPPED)
        elif item.kind == "notice" and item.tool not in _HOSTS_OWN:
            yield Step("noted", _NOTICES.get(item.tool, "Added by Codex"), item.text)

    def _unanswered(self) -> Iterator[Step]:
        waiting, self._waiting = self._waiting, []
        # The provider answers a search itself, and records no result.
        yield from filter(None, (calls.step(c, "" if "search" in c.tool else None, patched=False) for c in waiting))

    def _keep(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.steps.append((self._count, step))
            self.position = self._count + 1
            self._characters += len(step.head) + len(step.body) + 50
        while self._characters > HORIZON and len(self.steps) > 1:
            number, oldest = self.steps.popleft()
            self._characters -= len(oldest.head) + len(oldest.body) + 50
            self.forgotten = number + 1


def _is_users(notice: Item) -> bool:
    """A prompt may begin with a tag too, such as <task> or <div>. Codex's own, but for one, are of several words."""
    return notice.tool.isalpha() and notice.tool != "skill"


def _answers(result: Item, call: Item) -> bool:
    return result.tool == call.tool and all(result.arguments.get(name) == v for name, v in call.arguments.items())
