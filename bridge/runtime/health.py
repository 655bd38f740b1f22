"""Asks an environment's own interpreter what it is, and whether its libraries load."""

from __future__ import annotations

import importlib
import json
import subprocess
from pathlib import Path

from ..errors import LeadlineError
from .environment import Environment

REQUIRED = ("markitdown", "pdfminer.high_level", "platformdirs", "genai_prices", "tiktoken", "tree_sitter", "msgspec")
# Without one of these, markitdown takes its formats.
FAST_ENGINES = ("pypdfium2", "liteparse")
_DESCRIBE = (
    "import json, os, sys, sysconfig;"
    "print(json.dumps([os.path.realpath(sys.executable), sysconfig.get_path('platlib'), sys.version]))"
)


def main() -> int:
    failures = {}
    for name in (*REQUIRED, *FAST_ENGINES):
        try:
            importlib.import_module(name)
        except Exception as error:
            failures[name] = f"{type(error).__name__}: {error}"
    print(json.dumps(failures))
    return 0


def describe(python: Path) -> Environment:
    return Environment(*json.loads(_ask([str(python), "-I", "-c", _DESCRIBE])))


def check(environment: Environment) -> dict[str, str]:
    """Raise unless every required library loads. Return why each fast engine that does not load failed."""
    failures: dict[str, str] = json.loads(_ask(environment.command("runtime.health")))
    for name in REQUIRED:
        if name in failures:
            raise LeadlineError(f"{name} does not load ({failures[name]}). Run `leadline setup --rebuild`.")
    return failures


def _ask(command: list[str]) -> str:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode or not done.stdout:
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        raise LeadlineError(f"{command[0]} failed to load the libraries ({cause}). Run `leadline setup --rebuild`.")
    return done.stdout.splitlines()[-1]
