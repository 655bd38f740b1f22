"""Names the source of a tool's result, for the tools of all four agents."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ...system import file_names
from ...transcripts.agents import ACTIONS, CODEX, Action
from ...transcripts.conversation import Item
from . import commands
from .kinds import FILE, MCP, NOTICE, TOOL, Excerpt, Origin

Arguments = Mapping[str, Any]

CODEX_SHELLS = CODEX.tools_that("shell", "script", "poll")  # their results begin with a header
HEADER = 400  # Codex says within this many characters that a process or script is still running
_RUNNING = re.compile(r'(?:session ID |cell ID |"session_id":)(\d+)')
_PATCHED = re.compile(r"^\*\*\* (Add|Update) File: (.+)$", re.MULTILINE)
_JS_STRING = r"""("[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\.[^`\\]*)*`)"""
_JS_FIELD = re.compile(rf"""(cmd|command|workdir)["']?\s*:\s*{_JS_STRING}""")
_JS_SESSION = re.compile(r"""session_id["']?\s*:\s*(\d+)""")
_JS_TOOL = re.compile(r"\btools\.(\w+)\(")


class Origins:
    """One for each context, since a later call can collect the output of a command that an earlier one started."""

    def __init__(self) -> None:
        self._running: dict[str, Origin] = {}

    def of(self, result: Item, folder: str) -> Origin:
        """`folder` is the working folder of the result's call."""
        tool, arguments = result.tool, result.arguments
        trace = _BY_ACTION.get(ACTIONS.get(tool))
        found = trace(arguments, folder) if trace else None
        if tool in CODEX_SHELLS:
            found = found or self._continued(arguments)
            header = result.text[:HEADER]
            if found and (" ID " in header or "session_id" in header) and (running := _RUNNING.search(header)):
                self._running[running[1]] = Origin(tuple(Excerpt(part.source) for part in found.parts))
        if found is None:
            return Origin((_tool(tool),))
        return found if found.parts else Origin((_tool(tool),), found.written, found.edited)

    def _continued(self, arguments: Arguments) -> Origin | None:
        script = _text(arguments, "input")
        polled = _JS_SESSION.search(script)
        session = polled[1] if polled else str(arguments.get("session_id") or arguments.get("cell_id"))
        called = tuple(map(_tool, dict.fromkeys(_JS_TOOL.findall(script))))
        return self._running.get(session) or (Origin(called) if called else None)


def of_notice(notice: Item, folder: str) -> Origin:
    named = notice.arguments.get("paths") or [notice.arguments.get("path")]
    files = tuple(Excerpt((FILE, file_names.resolve(path, folder))) for path in named if path and isinstance(path, str))
    return Origin(files or (Excerpt((NOTICE, notice.tool or "other notices")),))


def call_of(result: Item) -> str:
    """What a call asked for, where its source's name does not tell. It may hold a credential."""
    if ACTIONS.get(result.tool) == "script":
        return "; ".join(line for line, _ in _scripted_commands(result.arguments))
    asked = _text(result.arguments, "url", "pattern", "query")
    return _command_line(result.arguments) or (asked and f"{result.tool.rpartition('__')[2]} {asked}")


@lru_cache(maxsize=1024)
def _tool(name: str) -> Excerpt:
    if name.startswith("mcp__"):
        return Excerpt((MCP, name[5:].partition("__")[0]))
    return Excerpt((TOOL, name or "unknown tool"))


def _text(arguments: Arguments, *names: str) -> str:
    for name in names:
        if isinstance(value := arguments.get(name), str):
            return value
    return ""


def _path(arguments: Arguments, folder: str) -> str:
    path = _text(arguments, "file_path", "path", "filePath", "notebook_path")
    return path and file_names.resolve(path, folder)


def _read(arguments: Arguments, folder: str) -> Origin | None:
    if not (path := _path(arguments, folder)):
        return None
    limit = arguments.get("limit")
    from_top = arguments.get("offset") in (None, 0, 1) and "pages" not in arguments
    return Origin((Excerpt((FILE, path), from_top, limit if isinstance(limit, int) and limit > 0 else 0),))


def _search(arguments: Arguments, folder: str) -> Origin | None:
    path = _path(arguments, folder)
    return Origin((Excerpt((FILE, path)),)) if file_names.looks_like_file(path) else None


def _write(arguments: Arguments, folder: str) -> Origin:
    return Origin((), (_path(arguments, folder),))


def _edit(arguments: Arguments, folder: str) -> Origin:
    return Origin((), (), (_path(arguments, folder),))


def _patch(arguments: Arguments, folder: str) -> Origin:
    changes: dict[str, list[str]] = {"Add": [], "Update": []}
    for verb, path in _PATCHED.findall(_text(arguments, "input", "patchText")):
        changes[verb].append(file_names.resolve(path.strip(), folder))
    return Origin((), tuple(changes["Add"]), tuple(changes["Update"]))


def _command_line(arguments: Arguments) -> str:
    line = arguments.get("command") or arguments.get("cmd")
    if isinstance(line, list):
        return shlex.join(map(str, line))
    return line if isinstance(line, str) else ""


def _shell(arguments: Arguments, folder: str) -> Origin:
    start = _text(arguments, "workdir")
    return commands.origin(_command_line(arguments), file_names.resolve(start, folder) if start else folder)


def _script(arguments: Arguments, folder: str) -> Origin | None:
    """Codex's code mode: one JavaScript program, which may run several commands."""
    ran = [commands.origin(line, file_names.resolve(start, folder)) for line, start in _scripted_commands(arguments)]
    if len(ran) < 2:
        return ran[0] if ran else None
    return Origin(tuple(part for each in ran for part in each.parts), tuple(f for each in ran for f in each.written))


def _scripted_commands(arguments: Arguments) -> Iterable[tuple[str, str]]:
    """Each command line and its folder: as Codex recorded them, or else as the program spells them out."""
    recorded = arguments.get("commands")
    if recorded and isinstance(recorded, list):  # another agent's tool of this name may hold anything here
        return [(_command_line(each), _text(each, "workdir")) for each in recorded if isinstance(each, dict)]
    lines: list[str] = []
    folders: list[str] = []
    for field, literal in _JS_FIELD.findall(_text(arguments, "input")):
        (folders if field == "workdir" else lines).append(_js_string(literal))
    return zip(lines, folders if len(folders) == len(lines) else (folders[:1] or [""]) * len(lines))


def _js_string(literal: str) -> str:
    if literal[0] == '"' and "\\" in literal:
        with suppress(ValueError):
            return str(json.loads(literal))
    return literal[1:-1].replace("\\" + literal[0], literal[0])


_BY_ACTION: dict[Action | None, Callable[[Arguments, str], Origin | None]] = {
    "read": _read,
    "search": _search,
    "write": _write,
    "edit": _edit,
    "patch": _patch,
    "shell": _shell,
    "script": _script,
}
