"""Where the private environment is, and the record that says it is ready."""

from __future__ import annotations

import os
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

from ..system import files, paths, processes
from ..system.errors import LeadlineError

FORMAT = 1
LOCK = Path(__file__).with_name("requirements.lock")
_MARK = "leadline_environment"


class Environment(NamedTuple):
    python: str
    libraries: str  # folders to import from, one a line
    build: str  # of the interpreter that the libraries were installed for

    def command(self, module: str, *arguments: str) -> list[str]:
        """The command that runs `main()` of one of our modules with the libraries at hand."""
        python, *rest = processes.own_command(module, *arguments, python=self.python, libraries=self.libraries)
        return [python, "-X", _MARK, *rest]

    def activate(self) -> bool:
        """Make the libraries importable in this process, if they were installed for its interpreter."""
        if self.build != this_build():
            return False
        sys.path += [folder for folder in self.libraries.splitlines() if folder not in sys.path]
        return True


def was_started_for_libraries() -> bool:
    """Whether `Environment.command` started this process."""
    return _MARK in sys._xoptions


def this_build() -> str:
    return sys.version


def came_with_libraries() -> bool:
    """Whether this is a wheel whose installer brought them. From Python 3.15 it cannot: see pyproject.toml."""
    return paths.IS_WHEEL and sys.version_info < (3, 15)


def folder() -> Path:
    """One folder for each lock, so that every copy of the code with that lock shares it."""
    # The Microsoft Store's Python moves the folders that it makes, and other programs see only their real place.
    runtime = paths.runtime().resolve() if sys.platform == "win32" else paths.runtime()
    return runtime / f"env-{zlib.crc32(b''.join(LOCK.read_bytes().splitlines())):08x}"


def ready_file() -> Path:
    return folder() / "ready.json"


def current() -> Environment | None:
    """The environment, if it was built to the end and its Python is still there."""
    if came_with_libraries():
        return Environment(processes.PYTHON, "\n".join(filter(os.path.isabs, sys.path)), this_build())
    try:
        record = files.read_record(ready_file(), FORMAT) or {}
        found = Environment(record["python"], str(folder() / record["libraries"]), record["build"])
        stamp = os.stat(found.python).st_mtime_ns
    except (LeadlineError, KeyError, TypeError, OSError):
        return None
    return found if stamp == record.get("python_mtime") and os.path.isdir(found.libraries) else None
