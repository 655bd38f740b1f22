"""The user's own settings of each host, read so that no advice repeats what is set already. Nothing is written."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...hosts.claude.folders import claude_home
from ...hosts.codex.folders import codex_home
from ...transcripts.agents import CLAUDE, CODEX

_TOML_TABLE = re.compile(r"^\s*\[", re.MULTILINE)
_TOML_NUMBER = re.compile(r"^\s*(\w+)\s*=\s*(\d[\d_]*)", re.MULTILINE)
# A plugin with any of these does its work without being called, so a transcript cannot show that it is unused.
_ACTIVE_FILES = ("hooks", "bin", "monitors", "output-styles", ".lsp.json", "settings.json")
_ACTIVE_KEYS = frozenset({"hooks", "lspServers", "monitors", "outputStyles", "channels", "settings"})


def file_of(agent: str) -> Path | None:
    return {CLAUDE.name: claude_home() / "settings.json", CODEX.name: codex_home() / "config.toml"}.get(agent)


def current(agent: str) -> dict[str, Any]:
    """Of Codex's, only the numbers above its first table, which is all that advice sets there."""
    path = file_of(agent)
    if path and agent == CODEX.name:
        with suppress(OSError, ValueError):
            top = _TOML_TABLE.split(path.read_text(encoding="utf-8-sig"), maxsplit=1)[0]
            return {key: int(number) for key, number in _TOML_NUMBER.findall(top)}
        return {}
    return _object(path) if path else {}


def holds(present: object, wanted: object) -> bool:
    """Whether merging `wanted` into `present` would change nothing."""
    if isinstance(wanted, Mapping):
        return isinstance(present, dict) and all(holds(present.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(present, list) and all(each in present for each in wanted)
    if type(wanted) is int:  # every number that is advised is a limit, and a lower one of the user's own does as much
        return type(present) is int and present <= wanted
    return present == wanted


def to_paste(agent: str, settings: Mapping[str, object]) -> str:
    if agent == CODEX.name:
        return "\n".join(f"{key} = {value}" for key, value in settings.items())
    return json.dumps(settings, ensure_ascii=False) if settings else ""


def passive_plugins() -> dict[str, str]:
    """The plugins that the user has enabled in Claude Code and that act only when called: each one's id, by name."""
    enabled = current(CLAUDE.name).get("enabledPlugins")
    installed = _object(claude_home() / "plugins/installed_plugins.json").get("plugins")
    if not (isinstance(enabled, dict) and isinstance(installed, dict)):
        return {}
    return {key.partition("@")[0]: key for key, is_on in enabled.items() if is_on and _is_passive(installed.get(key))}


def _is_passive(installations: Any) -> bool:
    try:
        folder, declared = Path(installations[0]["installPath"]), set(installations[0].get("entryDeclarations") or ())
    except (LookupError, TypeError):
        return False
    declared |= _object(folder / ".claude-plugin/plugin.json").keys()
    has_active_files = any((folder / name).exists() for name in _ACTIVE_FILES)
    return folder.is_dir() and not has_active_files and declared.isdisjoint(_ACTIVE_KEYS)


def _object(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(found := json.loads(path.read_bytes()), dict):
            return found
    return {}
