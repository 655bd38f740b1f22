"""What Codex's sandbox lets its model read. Hooks run outside the sandbox, so its profile is applied here.

Before each turn Codex writes the profile in force, with flags and requirements merged in, to the thread's rollout.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...system import lines
from ...system.errors import LeadlineError
from .. import patterns
from ..patterns import Steps
from .folders import codex_home

_UNSAVED = (
    "Codex has saved no permission profile for this conversation, as with --ephemeral, so its rules are unknown. "
    "Run `leadline convert` in a terminal, and name the Markdown."
)
_UNKNOWN = "Codex's permission profile has a rule that this Leadline does not know. Upgrade Leadline."


def rollout_of(thread: str) -> str | None:
    return next(map(str, codex_home().glob(f"sessions/*/*/*/rollout-*{thread}.jsonl")), None)


class Profile:
    """In the model's shell the sandbox `is_enforced`, so a profile that cannot be read there refuses nothing."""

    doubt = ""

    def __init__(self, rollout: str | None, *, is_enforced: bool = False) -> None:
        self.sources = [str(codex_home() / "config.toml")]
        self._readable: list[str] = []
        self._writable: list[str] = []
        self._denied: list[str] = []
        self._denied_patterns: list[str] = []
        try:
            self._take(_last_turn(rollout))
            self._unread = ""
        except LeadlineError as error:
            self._unread = str(error)
        except (LookupError, TypeError, AttributeError):
            self._unread = _UNKNOWN
        if self._unread and is_enforced:
            self._unread, self._readable = "", [""]

    def refusal(self, path: Path) -> str | None:
        return self._unread or self.rule_against(path)

    def rule_against(self, path: Path) -> str | None:
        if self._unread:
            return None
        for name in patterns.spellings(path):
            for written, pattern in self._patterns():
                if patterns.depths(pattern, _folded(name), widely=True):
                    return f"Codex's permission profile denies {written}."
        for name in patterns.spellings(path):
            for folder in self._denied:
                if patterns.below(_folded(folder), _folded(name)) is not None and not self._is_reopened(folder, name):
                    return f"Codex's permission profile denies {folder or os.sep}."
        if not any(patterns.is_inside(folder, os.path.realpath(path)) for folder in self._readable):
            return "It is outside the folders that Codex's permission profile lets the model read."
        return None

    def needs_no_prompt(self, path: Path) -> bool:
        return True

    def refused_inside(self, archive: Path) -> tuple[str, ...]:
        folders = {_folded(os.path.dirname(name)) for name in patterns.spellings(archive)}
        found = {rest for _, each in self._patterns() for folder in folders for rest in patterns.rests(each, folder)}
        return tuple(sorted(found))

    def _is_reopened(self, denied: str, name: str) -> bool:
        """In a denied folder, Codex's Linux sandbox heeds only a grant to write. Any grant counts on a denied disk."""
        grants = self._writable if denied.strip(os.sep) else self._readable
        return any(len(_folded(each)) > len(_folded(denied)) and patterns.is_inside(each, name) for each in grants)

    def _take(self, turn: dict[str, Any]) -> None:
        profile = turn["permission_profile"]
        if profile["type"] in ("disabled", "external") or profile["file_system"]["type"] == "unrestricted":
            self._readable.append("")
            return
        for entry in profile["file_system"]["entries"]:
            place, is_granted = entry["path"], entry["access"] in ("read", "write")
            if place["type"] == "glob_pattern":
                self._denied_patterns += [] if is_granted else [os.path.join(turn["cwd"], place["pattern"])]
            elif (folder := _folder_of(place, turn["cwd"])) is not None:
                spellings = {folder, folder and os.path.realpath(folder)}
                (self._readable if is_granted else self._denied).extend(spellings)
                self._writable.extend(spellings if entry["access"] == "write" else ())
            elif not is_granted:
                raise LeadlineError(_UNKNOWN)

    def _patterns(self) -> list[tuple[str, Steps]]:
        """Each denied pattern as it was written, with each reading of it."""
        return [
            (written, patterns.folded(patterns.steps(reading)))
            for written in self._denied_patterns
            for choice in patterns.without_braces(written)
            for reading in (choice, os.path.realpath(choice))
        ]


def _last_turn(rollout: str | None) -> dict[str, Any]:
    with suppress(OSError), open(rollout or "", "rb") as file:
        for _, line in lines.backwards(file, file.seek(0, os.SEEK_END)):
            record = lines.decode(line) if b'"turn_context"' in line else None
            if record and record.get("type") == "turn_context" and "permission_profile" in record["payload"]:
                return dict(record["payload"])
    raise LeadlineError(_UNSAVED)


def _folder_of(place: dict[str, Any], cwd: str) -> str | None:
    """The path that an entry names, which is empty for the whole disk, or None for a kind that is not known."""
    if place["type"] == "path":
        return str(place["path"])
    special = place.get("value", {})
    project = os.path.normpath(os.path.join(cwd, special.get("subpath") or ""))
    folders = {"root": "", "project_roots": project, "slash_tmp": "/tmp", "tmpdir": os.environ.get("TMPDIR") or "/tmp"}
    return folders.get(special.get("kind"))


def _folded(path: str) -> Steps:
    return patterns.folded(patterns.steps(path))
