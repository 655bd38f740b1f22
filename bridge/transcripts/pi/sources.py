"""Where Pi's sessions are: in its own folder, and wherever a variable or its `sessionDir` setting has sent them."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from ...system import paths
from ..finding import Source


def sources() -> list[Source]:
    home = paths.from_variable("PI_CODING_AGENT_DIR") or Path.home() / ".pi/agent"
    everywhere = _session_folder(home / "settings.json")
    chosen = [paths.from_variable("PI_CODING_AGENT_SESSION_DIR")]
    note = ""
    if everywhere and everywhere.is_absolute():
        chosen.append(everywhere)
    elif everywhere:
        note = (
            f"Pi keeps its sessions in each project's own {everywhere}, and only this project's were looked for. "
            "The total is short unless the `sources` setting names the others."
        )
    with suppress(FileNotFoundError):  # the current folder has been deleted
        for project in paths.nearby_folders():
            chosen += (project / it for it in (everywhere, _session_folder(project / ".pi/settings.json")) if it)
    others = [Source(folder, [folder]) for folder in dict.fromkeys(chosen) if folder]
    return [Source(home, [home / "sessions"], note), *others]


def _session_folder(settings: Path) -> Path | None:
    with suppress(OSError, ValueError, AttributeError, TypeError):  # Pi too goes on without such settings
        if folder := json.loads(settings.read_bytes()).get("sessionDir"):
            return Path(os.path.expanduser(folder))
    return None
