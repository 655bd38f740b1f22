"""Creates a virtual environment and fills it from a hashed lock: with uv if present, else venv and pip."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..system import files, paths, processes, terminal
from ..system.errors import LeadlineError

OLDEST_PYTHON = (3, 10)
FETCHED_PYTHON = "3.13"
UV_LOCK = Path(__file__).with_name("uv.requirements.lock")
_OTHER_PYTHONS = (*(f"python3.{minor}" for minor in (13, 14, 12, 11, 15, 10)), "python3", "python")
_ADVICE = {
    "ensurepip": "This Python has no venv module. Install it (python3-venv on Debian and Ubuntu) or uv",
    "no space left": "The disk is full. Free 1 GB",
    "do not match the hashes|hash mismatch": "A download did not match the lock's hash. Check your package mirror",
    "connect|dns error|name resolution|failed to (fetch|download)|timed out|proxyerror|network|certificate": (
        "The download server could not be reached. Check the network and any proxy"
    ),
}
_NO_WHEEL = re.compile(r"no matching distribution found for ([\w.-]+)|([\w.-]+)(?:\{[^}]*\})?==\S+ has no \w* ?wheels")


class NoWheelError(LeadlineError):
    """A locked package is not made for this Python or platform."""

    def __init__(self, package: str) -> None:
        super().__init__(f"{package} has no wheel for this Python and platform, or your package mirror lacks it.")
        self.package = package


def diagnose(program: str, lines: Sequence[str]) -> LeadlineError:
    said = "\n".join(lines).lower()
    advice = next((advice for signs, advice in _ADVICE.items() if re.search(signs, said)), None)
    if not advice and (missing := _NO_WHEEL.search(said)):
        return NoWheelError(missing[1] or missing[2])
    quoted = "\n".join(f"  {terminal.shorten(line, 200)}" for line in lines[-4:] if line)
    return LeadlineError(f"{program} said:\n{quoted}\n{advice or 'Mend that'}, then run `leadline setup`.")


class Installer:
    def __init__(self, lock: int, *, quiet: bool) -> None:
        self._lock, self._quiet = lock, quiet
        self._uv = processes.find_program("uv")

    def create(self, folder: Path, lock: Path) -> Path:
        """Make a full environment on the first Python that every library has a wheel for, and return that."""
        obstacle = f"The libraries need Python 3.10 or later, and this is {sys.version.split()[0]}."
        for base in _installed_pythons():
            try:
                return self._create_on(base, folder, lock)
            except NoWheelError as error:
                obstacle = str(error)
        try:
            base = self._fetch_python()
        except LeadlineError as error:
            advice = f"install Python {FETCHED_PYTHON} from python.org or with your package manager"
            if isinstance(error, NoWheelError):  # uv is made for every platform
                cause = f"Your package index lacks uv too. Check the index that `pip config list` shows, or {advice}"
            else:
                cause = f"Fetching Python {FETCHED_PYTHON} failed. {error}\nOr {advice}"
            raise LeadlineError(f"{obstacle}\n{cause}, then run `leadline setup`.") from error
        return self._create_on(base, folder, lock)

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

    def _create_on(self, base: str, folder: Path, lock: Path) -> Path:
        self.step(f"Creating the private environment on {base}")
        files.remove(folder)
        if self._uv:
            self._run(self._uv, "venv", "--no-project", "--python", base, folder)
        else:
            self._run(base, "-I", "-m", "venv", folder)
        self.install(python_in(folder), lock)
        return python_in(folder)

    def _pip(self, python: Path, *arguments: str | Path) -> None:
        # Modules are compiled when first imported: compiling all of them would double the wait.
        quiet = ("--disable-pip-version-check", "--no-input", "--progress-bar", "off")
        # markitdown refuses Python 3.15 only for the sake of magika, which the lock leaves out.
        placing = ("--no-compile", "--no-user", "--ignore-requires-python")
        self._run(python, "-I", "-m", "pip", "install", *quiet, *placing, *arguments)

    def _fetch_python(self) -> str:
        self.step(f"Fetching Python {FETCHED_PYTHON} with uv")
        if not self._uv:
            folder, _ = fetched_folders()
            self._run(sys.executable, "-I", "-m", "venv", "--clear", folder)
            self._pip(python_in(folder), "--require-hashes", "-r", UV_LOCK)
            self._uv = str(python_in(folder).with_name("uv"))
        self._run(self._uv, "python", "install", "--no-bin", "--no-registry", FETCHED_PYTHON)
        return self._run(self._uv, "python", "find", "--no-project", "--managed-python", FETCHED_PYTHON)

    def _run(self, *command: str | Path) -> str:
        """Run a step away from the user's project and its settings, and return its last line."""
        tail: deque[str] = deque([""], maxlen=40)
        plain = {"NO_COLOR": "1", "UV_NO_WRAP": "1"}
        # A prompt may be waiting for a background build, and the next one tries again. Pip names the cause on a retry.
        impatient = {"PIP_RETRIES": "1", "UV_HTTP_RETRIES": "0"} if self._quiet else {}
        with subprocess.Popen(
            command,
            cwd=paths.runtime(),
            env=impatient | dict(os.environ) | plain | {"UV_PYTHON_INSTALL_DIR": str(fetched_folders()[1])},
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
            raise diagnose(Path(command[0]).name, list(tail))
        return tail[-1]


def fetched_folders() -> tuple[Path, Path]:
    """Where uv, and the Python that it fetches, go when the machine has no fitting Python."""
    return paths.runtime() / "fetched-uv", paths.runtime() / "fetched-python"


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _installed_pythons() -> Iterator[str]:
    """This Python and then the others on PATH, once for each version, leaving out those that are too old."""
    seen = set()
    for python in filter(None, [sys.executable, *map(processes.find_program, _OTHER_PYTHONS)]):
        probe = [python, "-I", "-S", "-c", "import sys; print(*sys.version_info[:2])"]
        done = subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, cwd=paths.runtime())
        version = tuple(int(part) for part in done.stdout.split() if part.isdigit())
        if done.returncode == 0 and version >= OLDEST_PYTHON and version not in seen:
            seen.add(version)
            yield python
