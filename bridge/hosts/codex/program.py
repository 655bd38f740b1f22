"""Finding the Codex program, and running it without Node where npm installed it."""

from __future__ import annotations

import glob
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from ...system import processes
from ...system.errors import LeadlineError
from ...system.settings import Setting

CODEX = Setting("codex", "", str, "The path of the Codex program. By default, the one on PATH, or the desktop app's.")
OLDEST = (0, 145, 0)
INSTALL = "npm install -g @openai/codex@latest"
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_APPLICATIONS = "/Applications"


class Codex(NamedTuple):
    path: str  # as the user would start it
    native: str  # the binary behind npm's launcher, which starts sooner, needs no Node and is no batch file

    def output(self, *arguments: str, cwd: Path | None = None, timeout: float = 30) -> str:
        """What one of Codex's commands prints."""
        command = " ".join(["codex", *arguments])
        try:
            done = subprocess.run(
                [self.native, *arguments],
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=timeout,
                creationflags=NO_WINDOW,
            )
        except subprocess.TimeoutExpired:
            raise LeadlineError(f"`{command}` did not finish in {timeout:g} seconds. Run it to see why.") from None
        if done.returncode:
            raise LeadlineError(f"`{command}` failed: {last_words(done.stderr)} Run it to see why.")
        return done.stdout.decode("utf-8", "replace")

    def version(self) -> str:
        return version_in(self.output("--version"))


def find() -> Codex | None:
    if chosen := CODEX.value():
        path = os.path.abspath(os.path.expanduser(chosen))
        if not os.path.isfile(path):
            raise LeadlineError(f"There is no Codex at {path} (from {CODEX.resolve()[1]}). Correct that path.")
    elif not (path := processes.find_program("codex") or _from_npm_on_windows() or in_desktop_app()):
        return None
    return Codex(path, _native(path))


def require() -> Codex:
    if codex := find():
        return codex
    raise LeadlineError(f"Codex was not found on PATH. Install it with `{INSTALL}`, or set LEADLINE_CODEX to its path.")


def version_in(text: str) -> str:
    found = re.search(r"\d+\.\d+\.\d+[\w.-]*", text)
    return found[0] if found else "unknown"


def is_new_enough(version: str) -> bool:
    """A build from source calls itself 0.0.0. It, and one with no version, gets the benefit of the doubt."""
    numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
    return not any(numbers) or numbers >= OLDEST


def too_old(version: str) -> LeadlineError:
    needed = "{}.{}".format(*OLDEST)
    return LeadlineError(f"Codex {version} is too old: a hand-off needs {needed} or later. Update it: `{INSTALL}`.")


def last_words(stderr: bytes) -> str:
    """The end of what a failed program printed, as a sentence."""
    lines = re.sub(r"\x1b\[[\d;]*m", "", stderr.decode("utf-8", "replace")).splitlines()
    told = [line.strip() for line in lines if line.strip() and not line.startswith("WARNING")]
    return " ".join(told[-4:])[-500:].rstrip(".") + "." if told else "it gave no reason."


def in_desktop_app() -> str:
    """The copy of Codex that comes with the desktop app, which is on no PATH."""
    if sys.platform == "darwin":  # the app was renamed, and its program moved
        inside = "Contents/Resources/codex-cli/bin/codex", "Contents/Resources/codex"
        patterns = [f"{app}/{path}" for app in ("ChatGPT.app", "Codex.app") for path in inside]
        return _newest(_APPLICATIONS, patterns) or _newest(Path.home() / "Applications", patterns)
    if sys.platform == "win32":  # each update is unpacked into a new folder, and an unfinished one starts with a dot
        return _newest(os.getenv("LOCALAPPDATA"), ["OpenAI/Codex/bin/[!.]*/codex.exe", "OpenAI/Codex/bin/codex.exe"])
    return ""


def _from_npm_on_windows() -> str:
    """An install from inside an MSIX app lands in that app's own folder."""
    if sys.platform != "win32":
        return ""
    redirected = "Packages/*/LocalCache/Roaming/npm/codex.cmd"
    return _newest(os.getenv("APPDATA"), ["npm/codex.cmd"]) or _newest(os.getenv("LOCALAPPDATA"), [redirected])


def _newest(folder: Path | str | None, patterns: list[str]) -> str:
    found = [path for pattern in patterns for path in Path(folder).glob(pattern) if path.is_file()] if folder else []
    return str(max(found, key=os.path.getmtime, default=""))


def _native(path: str) -> str:
    real, folder = os.path.realpath(path), os.path.dirname(path)
    if os.path.basename(real) == "codex.js":
        package = os.path.dirname(os.path.dirname(real))
    elif path.lower().endswith((".cmd", ".bat")):
        package = os.path.join(folder, "node_modules", "@openai", "codex")
    else:
        return path
    name = "codex.exe" if sys.platform == "win32" else "codex"
    for place in f"node_modules/@openai/codex-{sys.platform}-*", f"../codex-{sys.platform}-*", ".":
        found = glob.glob(os.path.join(glob.escape(package), place, "vendor", "*", "bin", name))
        if len(found) == 1:  # with builds for several processors, the launcher must choose
            return os.path.realpath(found[0])  # inside an MSIX app, this is the path that is valid outside it
    return path
