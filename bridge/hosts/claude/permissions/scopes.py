"""The places where Claude Code's permission settings are kept."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ....system import paths
from ....system.errors import LeadlineError
from ..folders import claude_home
from .command_line import Flags, rules_in

Kind = Literal["managed", "flag", "user", "project"]
_MANAGED_FOLDERS = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
MANAGED_FOLDER = _MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")


class Scope(NamedTuple):
    kind: Kind
    origin: str  # for messages
    base: str  # where a rule's `/path` starts
    settings: dict[str, Any]

    def entries(self, name: str) -> list[object]:
        entries = self.permissions().get(name) or []
        if not isinstance(entries, list):
            raise UnreadableSettingsError(self.origin, f"permissions.{name} is not a list")
        return entries

    def permissions(self) -> dict[str, Any]:
        permissions = self.settings.get("permissions") or {}
        if not isinstance(permissions, dict):
            raise UnreadableSettingsError(self.origin, "permissions is not an object")
        return permissions


class UnreadableSettingsError(LeadlineError):
    def __init__(self, origin: str, cause: str) -> None:
        super().__init__(f"The permission rules in {origin} cannot be read ({cause}). Correct them, then ask again.")


def everywhere(project: str, flags: Flags) -> list[Scope]:
    home = str(claude_home())
    local = [os.path.join(folder, ".claude", "settings.local.json") for folder in (project, *_checkouts(project))]
    return [
        *_managed(project),
        *_from_flags(project, flags),
        *_from_files("user", home, [os.path.join(home, "settings.json")]),
        *_from_files("project", project, [os.path.join(project, ".claude", "settings.json"), *dict.fromkeys(local)]),
    ]


def is_trusted(project: str) -> bool:
    """Until the user has accepted a folder's trust dialog, its settings grant nothing."""
    state = (paths.from_variable("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    try:
        return json.loads(state.read_bytes())["projects"][Path(project).as_posix()]["hasTrustDialogAccepted"] is True
    except (OSError, ValueError, LookupError, TypeError):
        return False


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
            if not (path := next(filter(os.path.isfile, places), None)):
                raise UnreadableSettingsError(f"{flag} {given}", "it is not a file")
            yield from _from_files("flag", os.path.dirname(path), [path])


def _from_files(kind: Kind, base: str, files: list[str]) -> Iterator[Scope]:
    for path in filter(os.path.isfile, files):
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise UnreadableSettingsError(path, str(error.strerror)) from None
        if content.removeprefix(b"\xef\xbb\xbf").strip():
            yield _scope(kind, path, base, content)


def _scope(kind: Kind, origin: str, base: str, content: bytes, decode: Callable[[bytes], Any] = json.loads) -> Scope:
    try:
        settings = decode(content)
    except (ValueError, RecursionError) as error:
        raise UnreadableSettingsError(origin, str(error)) from None
    if not isinstance(settings, dict):
        raise UnreadableSettingsError(origin, "it does not hold an object")
    return Scope(kind, origin, base, settings)


def _checkouts(folder: str) -> list[str]:
    """The root of the folder's git repository and, for a worktree, of its main checkout. Local settings live there."""
    if not (root := paths.repository_root(Path(folder))):
        return []
    if (marker := root / ".git").is_file():
        store = root / os.fsdecode(marker.read_bytes()).removeprefix("gitdir:").strip()
        if store.parent.name == "worktrees":
            return [str(root), os.path.normpath(store.parent.parent.parent)]
    return [str(root)]
