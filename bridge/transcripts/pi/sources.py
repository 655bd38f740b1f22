"""Where Pi's sessions are: in its own folder, and wherever a variable or its `sessionDir` setting has sent them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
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
            f"Pi keeps its sessions in each project's own {everywhere}, and it lists only some projects. "
            "The total is short unless the `sources` setting names the others."
        )
    for project in _projects(home):
        chosen += (project / it for it in (everywhere, _session_folder(project / ".pi/settings.json")) if it)
    others = [Source(folder, [folder]) for folder in dict.fromkeys(chosen) if folder]
    return [Source(home, [home / "sessions"], note), *others]


def _projects(home: Path) -> Iterator[Path]:
    """Pi asks whether to trust a project that has settings, and saves the answer for it or for the folder above it."""
    with suppress(FileNotFoundError):  # the current folder has been deleted
        yield from paths.nearby_folders()
    for folder in _saved(home / "trust.json"):
        with suppress(OSError, ValueError):
            yield Path(folder)
            yield from (found.parent for found in Path(folder).glob("*/.pi"))


def _session_folder(settings: Path) -> Path | None:
    folder = _saved(settings).get("sessionDir")
    return Path(os.path.expanduser(folder)) if folder and isinstance(folder, str) else None


def _saved(file: Path) -> dict[str, object]:
    with suppress(OSError, ValueError, TypeError):  # Pi too goes on without such settings
        return {**json.loads(file.read_bytes())}
    return {}
