"""The three ways into a thread, and asking the system to take one of them."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...hosts.codex.models import Choice
from ...hosts.codex.program import Codex, last_words
from ...system import files, paths, processes, shell
from ...system.errors import LeadlineError

_VARIABLES = ("CODEX_HOME", "CODEX_SQLITE_HOME")
_ON_EVERY_PATH = ("/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/", "/home/linuxbrew/", "/snap/bin/")
_EMULATORS = {"x-terminal-emulator": "-e", "gnome-terminal": "--", "konsole": "-e", "alacritty": "-e", "xterm": "-e"}
_FAILS_WITHIN = 0.5  # seconds: a launcher that still runs by then has become the window


class Ways(NamedTuple):
    app: str
    vscode: str
    resume_command: str
    argv: list[str]
    folder: Path


def ways(codex: Codex, thread_id: str, folder: Path, choice: Choice) -> Ways:
    arguments = ["resume", thread_id]
    arguments += ["-m", choice.model] if choice.named else []
    arguments += ["-c", f"model_reasoning_effort={choice.effort}"] if choice.effort else []
    return Ways(
        f"codex://threads/{thread_id}",
        f"vscode://openai.chatgpt/local/{thread_id}",
        shell.command([_name_elsewhere(codex), *arguments], _VARIABLES),
        [codex.native, *arguments],
        folder,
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
    return "terminal" if can_take_over or _has_windows() else "none"


def run_here(ways: Ways) -> int:
    return subprocess.call(ways.argv, cwd=ways.folder)


def open_in(place: str, ways: Ways) -> str:
    """Says what was done. Whether a window then showed the thread cannot be seen, so that is not claimed."""
    if place == "terminal":
        return f"Started Codex in {_open_terminal(ways)}."
    link, name = (ways.app, "the Codex app") if place == "app" else (ways.vscode, "VS Code")
    if sys.platform == "win32":
        os.startfile(link)
    else:
        _launch(["open" if sys.platform == "darwin" else "xdg-open", link])
    return f"Asked {name} to open it."


def _open_terminal(ways: Ways) -> str:
    if sys.platform == "win32":
        subprocess.Popen(ways.argv, cwd=ways.folder, creationflags=subprocess.CREATE_NEW_CONSOLE)
        return "a new console"
    line = shell.command(ways.argv, _VARIABLES, ways.folder)
    if os.getenv("TMUX"):
        _launch(["tmux", "new-window", "-n", "codex", "sh", "-c", line])
        return "a new tmux window"
    if sys.platform == "darwin":
        script = paths.cache() / "open-codex.command"
        files.write(script, f"#!/bin/sh\nrm -f {shlex.quote(str(script))}\n{line}\n", mode=0o700)
        _launch(["open", str(script)])
    elif emulator := _emulator():
        _launch([emulator, _EMULATORS[emulator], "sh", "-c", line])
    else:
        raise LeadlineError("there is no tmux or terminal window to start")
    return "a new terminal window"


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
        return any((folder / "Applications/Codex.app").exists() for folder in (Path("/"), Path.home()))
    if not (_has_display() and (query := processes.find_program("xdg-mime"))):
        return False
    asked = [query, "query", "default", "x-scheme-handler/codex"]
    return bool(subprocess.run(asked, stdin=subprocess.DEVNULL, capture_output=True).stdout.strip())


def _has_windows() -> bool:
    local = sys.platform in ("win32", "darwin") and not os.getenv("SSH_CONNECTION")
    return bool(local or os.getenv("TMUX") or _emulator())


def _has_display() -> bool:
    return bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def _emulator() -> str | None:
    return next(filter(processes.find_program, _EMULATORS), None) if _has_display() else None


def _launch(command: Sequence[str]) -> None:
    import tempfile

    name, *arguments = command
    if not (program := processes.find_program(name)):
        raise LeadlineError(f"{name} is not installed")
    null = subprocess.DEVNULL
    with tempfile.TemporaryFile() as said:  # a pipe would break under a window that outlives us
        launcher = subprocess.Popen([program, *arguments], stdin=null, stdout=null, stderr=said, start_new_session=True)
        try:
            status = launcher.wait(_FAILS_WITHIN)
        except subprocess.TimeoutExpired:
            return
        if status:
            said.seek(0)
            raise LeadlineError(f"{name} failed: {last_words(said.read()).rstrip('.')}")
