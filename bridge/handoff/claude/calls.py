"""A tool call of Claude's, with its result, as a step."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ...transcripts.agents import CLAUDE
from ..snapshot import excerpts
from ..snapshot import steps as forms
from ..snapshot.steps import Step

Arguments = Mapping[str, Any]

_EDITS = CLAUDE.tools_that("write", "edit")
# The argument that says what a call was about. A tool that is not here is shown with all of its arguments.
_SUBJECTS = {**dict.fromkeys(CLAUDE.tools_that("shell"), "command"), "Read": "file_path"}
_CONTEXT_LINES = 2
# Of an output that Claude Code saved to a file, so many bytes are read at each end, and so many characters are kept.
_SAVED_END, _SAVED_KEPT = 1_000_000, 16_000


class Result(NamedTuple):
    text: str
    failed: bool = False
    images: str = ""  # their names


class Calls:
    """Takes a conversation's calls in order, since the to-do list is built up by them."""

    def __init__(self, transcript: Path) -> None:
        self._saved_outputs = transcript.with_suffix("") / "tool-results"
        self._tasks: dict[str, tuple[object, object]] = {}

    def step(self, tool: str, arguments: Arguments, result: Result | None) -> Step:
        if tool == "ExitPlanMode":
            return _plan(arguments, result)
        if tool in ("Agent", "Task"):
            return _subagent(arguments, result)
        if result is None:
            return Step("ran", f"{tool} (no result yet): {_subject(tool, arguments)}", _change(tool, arguments))
        if result.failed:
            # Refusing a call, the user may say what to do instead.
            kind: forms.Kind = "noted" if "the user said:" in result.text[:500] else "ran"
            body = f"{_change(tool, arguments)}\n\n{self._output(result.text)}".lstrip("\n")
            return Step(kind, f"{tool} (failed): {_subject(tool, arguments)}", body)
        if tool in _EDITS:
            return Step("changed", f"{tool}: {_subject(tool, arguments)}", _change(tool, arguments))
        if tool in ("TodoWrite", "TaskCreate", "TaskUpdate"):
            return self._todos(tool, arguments, result.text)
        if tool == "AskUserQuestion":
            return Step("noted", "The user's answers", f"Asked: {_subject(tool, arguments)}\n{result.text}")
        return Step("ran", f"{tool}: {_subject(tool, arguments)}{result.images}", self._output(result.text))

    def remind(self, todos: object) -> Step | None:
        """Claude Code repeats the list now and then, which is all that is left of it after a compaction."""
        before, listed = self._tasks, _entries(todos)
        if not listed:
            return None
        self._tasks = {
            str(todo.get("id", number)): (todo.get("status"), _task(todo)) for number, todo in enumerate(listed)
        }
        return None if self._tasks == before else forms.todo_list(self._tasks.values())

    def _todos(self, tool: str, arguments: Arguments, answer: str) -> Step:
        if tool == "TodoWrite":
            self._tasks = {}
            self.remind(arguments.get("todos"))
        elif tool == "TaskCreate":
            number = re.search(r"#(\w+)", answer)
            self._tasks[number[1] if number else answer] = "pending", _task(arguments)
        elif arguments.get("status") == "deleted":
            self._tasks.pop(str(arguments.get("taskId")), None)
        else:
            task = str(arguments.get("taskId"))
            status, subject = self._tasks.get(task, ("pending", f"Task #{task}, from before the summary"))
            self._tasks[task] = arguments.get("status") or status, _task({"subject": subject, **arguments})
        return forms.todo_list(self._tasks.values())

    def _output(self, text: str) -> str:
        """Claude sees only the start of a large output. Its errors and its end are in a file."""
        if not text.startswith("<persisted-output>"):
            return text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        name = re.search(r"saved to: .*[\\/](\w[\w.-]*)$", text[:2_000], re.MULTILINE)
        try:
            with open(path := self._saved_outputs / (name[1] if name else "-"), "rb") as file:
                head = file.read(_SAVED_END)
                if (size := os.fstat(file.fileno()).st_size) > 2 * _SAVED_END:
                    head += f"\n{forms.CUT}\n".encode()
                    file.seek(size - _SAVED_END)
                ends = (head + file.read(_SAVED_END)).decode("utf-8", "replace")
        except OSError:
            return text
        kept = excerpts.shorten(ends.rstrip(), _SAVED_KEPT, errors=True)
        return f"[From an output of {size:,} bytes. All of it, not masked, is in {path}]\n{kept}"


def _subject(tool: str, arguments: Arguments) -> str:
    if tool in _EDITS:
        return str(arguments.get("file_path") or arguments.get("notebook_path"))
    subject = arguments.get(_SUBJECTS.get(tool, ""))
    return subject if isinstance(subject, str) else json.dumps(arguments, ensure_ascii=False)


def _task(fields: Arguments) -> str:
    return ": ".join(str(fields[name]) for name in ("subject", "content", "description") if fields.get(name))


def _plan(arguments: Arguments, result: Result | None) -> Step:
    answer = result.text if result else "The user has not answered yet."
    plan = str(arguments.get("plan") or "")
    if result and not result.failed:  # the answer may hold the plan as the user edited it
        return Step("noted", forms.PLAN, answer if "## Approved Plan" in answer or not plan else f"{plan}\n\n{answer}")
    return Step("noted", forms.PLAN, f"{plan}\n\nThis plan is NOT approved. {answer}".strip())


def _subagent(arguments: Arguments, result: Result | None) -> Step:
    report = result.text if result else ""
    if not report or report.startswith(("Async agent launched", "Spawned successfully")):
        report = "(It had not reported yet.)"
    report = re.split(r"\n+(?:agentId: |<usage>)", report)[0]
    head = f"Subagent{' (failed)' if result and result.failed else ''}: {arguments.get('description', '')}"
    return Step("noted", head, f"Task:\n{arguments.get('prompt', '')}\n\nResult:\n{report}")


def _change(tool: str, arguments: Arguments) -> str:
    if tool not in _EDITS:
        return ""
    if "old_string" not in arguments and "edits" not in arguments:
        return str(arguments.get("content") or arguments.get("new_source") or "")
    return "\n@@\n".join(map(_difference, _entries(arguments.get("edits")) or [arguments]))


def _difference(edit: Arguments) -> str:
    old, new = (str(edit.get(side) or "").split("\n") for side in ("old_string", "new_string"))
    start = _alike(old, new)
    end = _alike(old[start:][::-1], new[start:][::-1])
    lines = [
        *(" " + line for line in old[:start][-_CONTEXT_LINES:]),
        *("-" + line for line in old[start : len(old) - end]),
        *("+" + line for line in new[start : len(new) - end]),
        *(" " + line for line in old[len(old) - end :][:_CONTEXT_LINES]),
    ]
    return "\n".join(lines) + ("\n(at every occurrence)" if edit.get("replace_all") else "")


def _alike(old: list[str], new: list[str]) -> int:
    """How many lines both begin with."""
    return next((n for n, (one, other) in enumerate(zip(old, new)) if one != other), min(len(old), len(new)))


def _entries(listed: object) -> list[Arguments]:
    return [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
