"""Asking the system to open a link, or to run an agent in a terminal."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex.program import last_words
from ..system import files, paths, processes, shell
from ..system.errors import LeadlineError

_EMULATORS = {"x-terminal-emulator": "-e", "gnome-terminal": "--", "konsole": "-e", "alacritty": "-e", "xterm": "-e"}
_FAILS_WITHIN = 0.5  # seconds: a launcher that still runs by then has become the window


class Command(NamedTuple):
    agent: str  # which names the window
    argv: list[str]
    folder: Path
    variables: Sequence[str]  # which another terminal needs too, if they are set here


def run_here(command: Command) -> int:
    return subprocess.call(command.argv, cwd=command.folder)


def open_link(link: str) -> None:
    if sys.platform == "win32":
        os.startfile(link)
    else:
        _launch(["open" if sys.platform == "darwin" else "xdg-open", link])


def open_terminal(command: Command) -> str:
    """Says where the command was started."""
    if sys.platform == "win32":
        subprocess.Popen(command.argv, cwd=command.folder, creationflags=subprocess.CREATE_NEW_CONSOLE)
        return "a new console"
    line = shell.command(command.argv, command.variables, command.folder)
    if os.getenv("TMUX"):
        _launch(["tmux", "new-window", "-n", command.agent, "sh", "-c", line])
        return "a new tmux window"
    if sys.platform == "darwin":
        script = paths.cache() / f"open-{command.agent}.command"
        files.write(script, f"#!/bin/sh\nrm -f {shlex.quote(str(script))}\n{line}\n", mode=0o700)
        _launch(["open", str(script)])
    elif emulator := _emulator():
        _launch([emulator, _EMULATORS[emulator], "sh", "-c", line])
    else:
        raise LeadlineError("there is no tmux or terminal window to start")
    return "a new terminal window"


def can_open_terminal() -> bool:
    local = sys.platform in ("win32", "darwin") and not os.getenv("SSH_CONNECTION")
    return bool(local or os.getenv("TMUX") or _emulator())


def has_display() -> bool:
    return bool(os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY"))


def _emulator() -> str | None:
    return next(filter(processes.find_program, _EMULATORS), None) if has_display() else None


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
