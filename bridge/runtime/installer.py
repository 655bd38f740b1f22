"""Creates a virtual environment and fills it from a hashed lock: with uv if present, else venv and pip."""

from __future__ import annotations

import os
import subprocess
import sys
from collections import deque
from pathlib import Path

from .. import locations, processes, terminal
from ..errors import LeadlineError

OLDEST_PYTHON = (3, 10)
FETCHED_PYTHON = "3.13"
UV_LOCK = Path(__file__).with_name("uv.requirements.lock")
_NEWER_NAMES = ("python3.13", "python3.12", "python3.11", "python3.14", "python3.10", "python3", "python")
_OFFLINE = ("connection", "dns error", "name resolution", "failed to fetch", "timed out", "proxyerror", "network")


class Installer:
    def __init__(self, lock: int, *, quiet: bool) -> None:
        self._lock, self._quiet = lock, quiet
        self._uv = processes.find_program("uv")

    def create(self, folder: Path) -> Path:
        """Make an empty environment, and return its interpreter."""
        base = self._base_python()
        self.step("Creating the private environment")
        if self._uv:
            self._run(self._uv, "venv", "--no-project", "--python", base, folder)
        else:
            self._run(base, "-I", "-m", "venv", folder)
        return python_in(folder)

    def install(self, python: Path, lock: Path) -> None:
        self.step(f"Installing the locked libraries with {'uv' if self._uv else 'pip'}")
        locked = ("--require-hashes", "--no-deps", "--only-binary", ":all:", "-r", lock)
        if self._uv:
            self._run(self._uv, "pip", "install", "--python", python, *locked)
        else:
            self._pip(python, *locked)

    def step(self, message: str) -> None:
        if not self._quiet:
            terminal.progress()
            print(f"{message}...", file=sys.stderr, flush=True)

    def _pip(self, python: Path, *arguments: str | Path) -> None:
        # Modules are compiled when first imported: compiling all of them would double the wait.
        quiet = ("--disable-pip-version-check", "--no-input", "--progress-bar", "off")
        self._run(python, "-I", "-m", "pip", "install", *quiet, "--no-compile", "--no-user", *arguments)

    def _base_python(self) -> str:
        if sys.version_info[:2] >= OLDEST_PYTHON:
            return sys.executable
        for python in filter(None, map(processes.find_program, _NEWER_NAMES)):
            probe = [python, "-I", "-S", "-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"]
            if subprocess.run(probe, capture_output=True, cwd=locations.runtime()).returncode == 0:
                return python
        return self._fetch_python()

    def _fetch_python(self) -> str:
        self.step(f"Fetching Python {FETCHED_PYTHON} with uv, since the libraries need 3.10 or later")
        try:
            if not self._uv:
                folder = locations.runtime() / "uv"
                self._run(sys.executable, "-I", "-m", "venv", "--clear", folder)
                self._pip(python_in(folder), "--require-hashes", "-r", UV_LOCK)
                self._uv = str(python_in(folder).with_name("uv"))
            self._run(self._uv, "python", "install", "--no-bin", "--no-registry", FETCHED_PYTHON)
            return self._run(self._uv, "python", "find", "--no-project", FETCHED_PYTHON)
        except LeadlineError as error:
            raise LeadlineError(
                f"The libraries need Python 3.10 or later, this is {sys.version.split()[0]}, and fetching a newer one "
                f"failed.\n{error}\nOr install Python {FETCHED_PYTHON} from python.org or with your package manager, "
                "then run `leadline setup`."
            ) from error

    def _run(self, *command: str | Path) -> str:
        """Run a step away from the user's project and its settings, and return its last line."""
        tail: deque[str] = deque([""], maxlen=40)
        with subprocess.Popen(
            command,
            cwd=locations.runtime(),
            env=os.environ | {"UV_PYTHON_INSTALL_DIR": str(locations.runtime() / "python"), "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # An installer that outlives a killed build keeps the lock, so the next build waits for it.
            pass_fds=() if sys.platform == "win32" else (self._lock,),
        ) as process:
            for line in filter(None, map(str.strip, process.stdout or ())):
                tail.append(line)
                if not self._quiet:
                    terminal.progress("  " + line)
        terminal.progress()
        if process.returncode:
            raise LeadlineError(_diagnosis(Path(command[0]).name, list(tail)))
        return tail[-1]


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _diagnosis(program: str, lines: list[str]) -> str:
    said = "\n".join(lines).lower()
    if "ensurepip" in said:
        advice = "This Python has no venv module. Install it (python3-venv on Debian and Ubuntu) or uv"
    elif "no space left" in said:
        advice = "The disk is full. Free 1 GB"
    elif "do not match the hashes" in said or "hash mismatch" in said:
        advice = "A download did not match the lock's hash, and was refused. Check your package mirror"
    elif any(sign in said for sign in _OFFLINE):
        advice = "The download server could not be reached. Check the network and any proxy"
    else:
        advice = "Mend that"
    quoted = "\n".join(f"  {terminal.shorten(line, 200)}" for line in lines[-4:] if line)
    return f"{program} said:\n{quoted}\n{advice}, then run `leadline setup`."
