"""A tool call of Codex's, with its result, as steps."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...transcripts.agents import CODEX
from ...transcripts.conversation import Item
from ..snapshot import steps as forms
from ..snapshot.steps import Step

_PATCHES = CODEX.tools_that("patch")
_VERBS = {"add": "Write", "delete": "Delete"}
_BOOKKEEPING = (
    r"(?m)^(?:(?:Chunk ID: |Command: /|Wall time|Original token count: ).*"
    r"|Process exited with code 0|Script completed|Output:)\n+"
)
_BOOKKEEPING_LENGTH = 300
_STRING = r'"(?:[^"\\]|\\.)*"'


def changes(files: Mapping[str, Any]) -> Iterator[Step]:
    """From Codex's own account of a patch that it applied, which is the same however the patch was called."""
    for path, change in files.items():
        moved = f" (moved from {path})" if change.get("move_path") else ""
        body = "" if change.get("type") == "delete" else change.get("unified_diff") or change.get("content") or ""
        yield Step(
            "changed", f"{_VERBS.get(change.get('type'), 'Edit')}: {change.get('move_path') or path}{moved}", body
        )


def step(call: Item, output: str | None, *, patched: bool) -> Step | None:
    """`patched` says that the call's changes to files are told already."""
    arguments, code = call.arguments, str(call.arguments.get("input", ""))
    if call.tool == "update_plan" and isinstance(plan := arguments.get("plan"), list):
        return forms.todo_list((entry.get("status"), entry.get("step")) for entry in plan if isinstance(entry, dict))
    if call.tool in _PATCHES and not patched and "Success." in (output or ""):  # early versions give no account
        paths = re.findall(r"(?m)^\*\*\* (?:Add|Update|Delete) File: (.+)", code)
        return Step("changed", f"Edit: {', '.join(paths)}", code)
    if patched and (call.tool in _PATCHES or re.findall(r"tools\.(\w+)\(", code) == ["apply_patch"]):
        return None
    tool, subject = _subject(call, code)
    if output is None:
        return Step("ran", f"{tool} (no result yet): {subject}")
    return Step("noted" if "agent" in call.tool else "ran", f"{tool}: {subject}", _output(output))


def _subject(call: Item, code: str) -> tuple[str, str]:
    command = call.arguments.get("cmd") or call.arguments.get("command")
    if command:
        return forms.SHELL, " ".join(map(str, command)) if isinstance(command, list) else str(command)
    if re.findall(r"tools\.(\w+)\(", code) == ["exec_command"] and (
        literal := re.search(rf'exec_command\(\{{\s*"?cmd"?: ?({_STRING})\s*[,}}]', code)
    ):
        with suppress(ValueError):
            return forms.SHELL, json.loads(literal[1])
    return call.tool, code or json.dumps(dict(call.arguments), ensure_ascii=False)


def _output(text: str) -> str:
    text = re.sub(_BOOKKEEPING, "", text[:_BOOKKEEPING_LENGTH]) + text[_BOOKKEEPING_LENGTH:]
    text = re.sub(r"data:[\w/+-]{1,40};base64,[\w+/=]{100,}", "[An image, left out]", text)
    return "\n".join(_unwrapped(line) if line.startswith('{"') else line for line in text.split("\n")).strip()


def _unwrapped(line: str) -> str:
    """A command's result as JSON would hide its lines, and the credentials in them, behind escapes."""
    with suppress(ValueError, KeyError, AttributeError, RecursionError):
        result = json.loads(line)
        if "chunk_id" in result or "metadata" in result:
            status = result.get("metadata", result).get("exit_code")
            return (f"Exit code {status}\n" if status else "") + str(result["output"]).rstrip()
    return line
