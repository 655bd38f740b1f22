"""The places where Claude Code's permission settings are kept."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ....system import paths
from ..folders import claude_home
from .command_line import Flags, rules_in

Kind = Literal["managed", "flag", "user", "project", "local"]
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
MANAGED_FOLDER = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")


_TOKEN = r"""(?s)"((?:\\.|[^"\\\n])*)"(\s*:)?|//[^\n]*|/\*.*?\*/"""


class Scope(NamedTuple):
    kind: Kind
    origin: str  # its file, or its name in messages
    base: str  # where a rule's `/path` starts
    settings: dict[str, Any]
    is_unseen: bool = False  # the host has read it, and Leadline cannot

    def entries(self, name: str) -> list[object]:
        return as_list(self.permissions().get(name))

    def permissions(self) -> dict[str, Any]:
        permissions = self.settings.get("permissions")
        return permissions if isinstance(permissions, dict) else {}


def everywhere(project: str, flags: Flags) -> list[Scope]:
    """The scopes that are switched on, from the strongest down. One whose file does not exist is empty."""
    home = str(claude_home())
    local = dict.fromkeys(os.path.join(each, ".claude/settings.local.json") for each in (project, *_checkouts(project)))
    optional = [
        *_from_files("local", project, list(local)),
        *_from_files("project", project, [os.path.join(project, ".claude/settings.json")]),
        *_from_files("user", home, [os.path.join(home, "settings.json")]),
    ]
    sources = rules_in(flags.get("--setting-sources", [])[-1:] or ["user,project,local"])
    chosen = [] if "--restricted" in flags else [scope for scope in optional if scope.kind in sources]
    return [*_managed(project), *_from_flags(project, flags), *chosen]


def is_trusted(project: str) -> bool:
    """Until the user has accepted the trust dialog of a folder or its repository, its settings grant nothing."""
    state = (paths.from_variable("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    try:
        known = json.loads(state.read_bytes())["projects"]
        folders = (Path(folder).as_posix() for folder in (project, *_checkouts(project)))
        return any(known.get(folder, {}).get("hasTrustDialogAccepted") is True for folder in folders)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return False


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _managed(project: str) -> Iterator[Scope]:
    files = [os.path.join(MANAGED_FOLDER, "managed-settings.json")]
    if os.path.isdir(drop_ins := os.path.join(MANAGED_FOLDER, "managed-settings.d")):
        files += sorted(str(path) for path in Path(drop_ins).glob("[!.]*.json"))
    yield from _from_files("managed", project, [*files, str(claude_home() / "remote-settings.json")])
    if sys.platform == "darwin":
        for user in os.environ.get("USER", ""), "":
            profile = Path("/Library/Managed Preferences", user, "com.anthropic.claudecode.plist")
            if profile.exists():
                import plistlib

                yield _scope("managed", str(profile), project, profile.read_bytes(), plistlib.loads)
    elif sys.platform == "win32":
        import winreg

        policy = r"SOFTWARE\Policies\ClaudeCode"
        for name, hive in ("HKLM", winreg.HKEY_LOCAL_MACHINE), ("HKCU", winreg.HKEY_CURRENT_USER):
            with suppress(FileNotFoundError), winreg.OpenKey(hive, policy) as key:
                yield _scope("managed", f"{name}\\{policy}", project, winreg.QueryValueEx(key, "Settings")[0].encode())


def _from_flags(project: str, flags: Flags) -> Iterator[Scope]:
    permissions = {
        "deny": rules_in(flags.get("--disallowedTools", [])),
        "allow": rules_in(flags.get("--allowedTools", [])),
        "additionalDirectories": flags.get("--add-dir", []),
    }
    yield Scope("flag", "Claude Code's command line", project, {"permissions": permissions})
    for flag in "--settings", "--managed-settings":
        for given in flags.get(flag, [])[-1:]:
            if given.lstrip().startswith("{"):
                yield _scope("flag", flag, project, os.fsencode(given))
                continue
            # With --worktree the project is no longer the folder that the path was typed in.
            places = [os.path.normpath(os.path.join(folder, given)) for folder in (project, *_checkouts(project))]
            if path := next(filter(os.path.isfile, places), None):
                yield from _from_files("flag", os.path.dirname(path), [path])
            else:  # a pipe, or a file that has gone since
                yield Scope("flag", f"{flag} {given}", project, {}, is_unseen=True)


def _from_files(kind: Kind, base: str, files: list[str]) -> Iterator[Scope]:
    for path in map(os.path.normpath, files):
        try:
            yield _scope(kind, path, base, Path(path).read_bytes() if os.path.isfile(path) else b"{}")
        except OSError:
            yield Scope(kind, path, base, {}, is_unseen=True)


def _scope(kind: Kind, origin: str, base: str, content: bytes, decode: Callable[[bytes], Any] = json.loads) -> Scope:
    try:
        settings = decode(content)
    except (ValueError, RecursionError):
        settings = _restrictions_in(content.decode(json.detect_encoding(content), "replace"))
    return Scope(kind, origin, base, settings if isinstance(settings, dict) else {})


def _restrictions_in(text: str) -> dict[str, Any]:
    """What a file with a comment or a stray comma means to forbid. The host skips it, so it grants nothing here."""
    values: dict[str, list[str]] = {}
    key = ""
    for string, colon in re.findall(_TOKEN, text):
        with suppress(ValueError):
            string = json.loads(f'"{string}"')
        if colon:
            key = string
        elif string:
            values.setdefault(key, []).append(string)
    return {
        "permissions": {kind: values.get(kind) for kind in ("deny", "ask")},
        "claudeMdExcludes": values.get("claudeMdExcludes"),
    }


def _checkouts(folder: str) -> list[str]:
    """The root of the folder's git repository and, for a worktree, of its main checkout. Local settings live there."""
    if not (root := paths.repository_root(Path(folder))):
        return []
    if (marker := root / ".git").is_file():
        store = root / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
        if store.parent.name == "worktrees":
            return [str(root), os.path.normpath(store.parent.parent.parent)]
    return [str(root)]
