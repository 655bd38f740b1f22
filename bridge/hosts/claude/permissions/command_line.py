"""The flags that Claude Code was started with. They hold rules, and a hook's input does not show them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from ....system import process_table

Flags = dict[str, list[str]]
# Each flag that bears on Read, and whether it takes every word up to the next flag.
_TAKES_MANY = {
    "--add-dir": True,
    "--allowedTools": True,
    "--disallowedTools": True,
    "--tools": True,
    "--managed-settings": False,
    "--restricted": False,
    "--setting-sources": False,
    "--settings": False,
}
_ALIASES = {"--allowed-tools": "--allowedTools", "--disallowed-tools": "--disallowedTools"}
_MOST_WRAPPERS = 5


def of_host() -> Flags:
    """Empty outside Claude Code. Raises OSError if they cannot be seen."""
    flags = _of_process()
    for name, values in _of_background_job().items():
        flags.setdefault(name, []).extend(values)
    return flags


def _of_background_job() -> Flags:
    """After --bg the conversation runs in a worker that is not given the flags. They are in the job's folder."""
    if not (folder := os.environ.get("CLAUDE_JOB_DIR")):
        return {}
    try:
        return parse(list(map(str, json.loads(Path(folder, "state.json").read_bytes())["respawnFlags"])))
    except (ValueError, LookupError, TypeError):
        raise OSError("its background job lists no flags") from None


def _of_process() -> Flags:
    if os.environ.get("CLAUDE_PID", "").isdecimal():
        return parse(process_table.arguments(int(os.environ["CLAUDE_PID"]))[1:])
    pid = os.getppid()
    for _ in range(_MOST_WRAPPERS if os.environ.get("CLAUDECODE") else 0):  # a host that does not give its id
        words = process_table.arguments(pid)
        if any(re.search(r"(^|[/\\])claude(-code|\.exe)?($|[/\\])", word) for word in words[:2]):
            return parse(words[1:])
        if (pid := process_table.parent(pid)) <= 1:
            break
    return {}


def parse(words: Sequence[str]) -> Flags:
    flags: Flags = {}
    taking = None
    for word in words:
        if word == "--":
            break
        if word.startswith("-"):
            name, equals, value = word.partition("=")
            name = _ALIASES.get(name, name)
            taking = name if name in _TAKES_MANY and not equals else None
            if name in _TAKES_MANY:
                flags.setdefault(name, []).extend([value] if equals else [])
        elif taking:
            flags[taking].append(word)
            taking = taking if _TAKES_MANY[taking] else None
    return flags


def rules_in(values: Sequence[str]) -> list[str]:
    """Commas and spaces separate rules, except between brackets."""
    return [rule for value in values for rule in re.findall(r"(?:\([^)]*\)?|[^\s,(])+", value)]
