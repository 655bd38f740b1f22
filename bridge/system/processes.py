"""Starting other programs, and more of Leadline, without running anything in the user's project."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .paths import PACKAGE

if TYPE_CHECKING:
    from subprocess import Popen

# On Windows a virtual environment's python.exe only launches the real one. It hides an update, and a child's memory.
PYTHON: str = getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable


def own_command(module: str, *arguments: str, python: str = PYTHON, libraries: str = "") -> list[str]:
    """The command that runs `main()` of one of our modules, such as "cli.main", in a bare interpreter."""
    return [python, "-I", "-S", "-X", "utf8", str(PACKAGE / "__main__.py"), module, libraries, *arguments]


def start_detached(command: Sequence[str], *, with_input: bool = False) -> Popen[bytes]:
    """Start a command that outlives this process and holds none of its pipes."""
    import subprocess

    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    null = subprocess.DEVNULL
    stdin = subprocess.PIPE if with_input else null
    return subprocess.Popen(command, stdin=stdin, stdout=null, stderr=null, start_new_session=True, creationflags=flags)


def cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def find_program(name: str) -> str | None:
    """A program on PATH. Unlike `shutil.which`, never one that is merely in the current folder."""
    suffixes = (".exe", ".cmd", ".bat") if sys.platform == "win32" else ("",)
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for path in (os.path.join(folder, name + suffix) for suffix in suffixes):
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None
