"""The three ways into a thread, and asking the system to take one of them."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ...hosts.codex.models import Choice
from ...hosts.codex.program import Codex, in_desktop_app
from ...system import processes, shell
from .. import launching

_VARIABLES = ("CODEX_HOME", "CODEX_SQLITE_HOME")
_ON_EVERY_PATH = ("/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/", "/home/linuxbrew/", "/snap/bin/")


class Ways(NamedTuple):
    app: str
    vscode: str
    resume_command: str
    command: launching.Command


def ways(codex: Codex, thread_id: str, folder: Path, choice: Choice) -> Ways:
    arguments = ["resume", thread_id]
    arguments += ["-m", choice.model] if choice.named else []
    arguments += ["-c", f"model_reasoning_effort={choice.effort}"] if choice.effort else []
    return Ways(
        f"codex://threads/{thread_id}",
        f"vscode://openai.chatgpt/local/{thread_id}",
        shell.command([_name_elsewhere(codex), *arguments], _VARIABLES),
        launching.Command("codex", [codex.native, *arguments], folder, _VARIABLES),
    )


def best_place(*, needs_terminal: bool, can_take_over: bool) -> str:
    """Where the user is already working, else the desktop app, else a terminal."""
    # Neither kind of link can carry a model, or tell the app of another Codex home.
    if not needs_terminal and not any(map(os.getenv, _VARIABLES)):
        in_vscode = "vscode" in os.getenv("TERM_PROGRAM", "") + os.getenv("CLAUDE_CODE_ENTRYPOINT", "")
        if in_vscode and any(Path.home().glob(".vscode*/extensions/openai.chatgpt-*")):
            return "vscode"
        if not os.getenv("SSH_CONNECTION") and _has_app():
            return "app"
    return "terminal" if can_take_over or launching.can_open_terminal() else "none"


def name_of(place: str) -> str:
    return {"app": "the Codex app", "vscode": "VS Code", "terminal": "a terminal"}[place]


def open_in(place: str, ways: Ways) -> str:
    """Says what was done. Whether a window then showed the thread cannot be seen, so that is not claimed."""
    if place == "terminal":
        return f"Started Codex in {launching.open_terminal(ways.command)}."
    launching.open_link(ways.app if place == "app" else ways.vscode)
    return f"Asked {name_of(place)} to open it."


def _name_elsewhere(codex: Codex) -> str:
    """How another terminal finds this Codex. The short name is worth having: a wrapped line is hard to paste."""
    if sys.platform == "win32":
        return codex.native
    from_profile = codex.path.startswith((*_ON_EVERY_PATH, os.path.join(Path.home(), ".")))
    on_path = codex.path == processes.find_program("codex")
    return "codex" if from_profile and on_path and "node_modules" not in codex.path else codex.path


def _has_app() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            winreg.OpenKey(winreg.HKEY_CLASSES_ROOT, "codex").Close()
        except OSError:
            return False
        return True
    if sys.platform == "darwin":
        return bool(in_desktop_app())
    if not (launching.has_display() and (query := processes.find_program("xdg-mime"))):
        return False
    asked = [query, "query", "default", "x-scheme-handler/codex"]
    return bool(subprocess.run(asked, stdin=subprocess.DEVNULL, capture_output=True).stdout.strip())
