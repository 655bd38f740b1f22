"""Where Claude Code's transcripts are: its own folder, and those of the apps that run it."""

from __future__ import annotations

import os
from pathlib import Path

from ...hosts.claude.folders import claude_home
from ...system.paths import from_variable
from ..finding import XCODE, Source, listed_folders

_APPS = ("Claude", "Claude-3p")  # the desktop app, and its edition for other providers
# Under an account and an organisation, each of the app's sessions has a home of its own.
_APP_SESSIONS = (
    "local-agent-mode-sessions/*/*/*/.claude/projects",
    "local-agent-mode-sessions/*/*/agent/*/.claude/projects",
)


def sources() -> list[Source]:
    homes = [Path(os.path.abspath(home)) for home in listed_folders(os.environ.get("CLAUDE_CONFIG_DIR", ""))]
    homes = homes or [claude_home(), (from_variable("XDG_CONFIG_HOME") or Path.home() / ".config") / "claude"]
    found = [Source(home, [home / "projects"]) for home in (*homes, Path.home() / XCODE / "ClaudeAgentConfig")]
    return found + [Source(app, [it for each in _APP_SESSIONS for it in app.glob(each)]) for app in _app_folders()]


def _app_folders() -> list[Path]:
    import platformdirs

    # On macOS the app ignores XDG_CONFIG_HOME, which platformdirs follows. On Windows the Store redirects its files.
    bases = [platformdirs.user_config_path(roaming=True), Path.home() / "Library/Application Support"]
    bases += platformdirs.user_data_path().glob("Packages/Claude_*/LocalCache/Roaming")
    return [base / app for base in dict.fromkeys(bases) for app in _APPS if os.path.isdir(base / app)]
