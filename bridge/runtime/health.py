"""Asks an environment's own interpreter what it is, and whether its libraries load."""

from __future__ import annotations

import importlib
import json
import sys
from pathlib import Path
from types import ModuleType

from ..system.errors import LeadlineError
from .installed import Environment

REQUIRED = ("markitdown", "pdfminer.high_level", "pypdfium2", "olefile", "xlrd", "tiktoken", "tree_sitter", "msgspec")
_DESCRIBE = (
    "import json, os, sys, sysconfig;"
    "python = sys._base_executable if os.name == 'nt' else sys.executable;"  # as in processes.PYTHON
    "print(json.dumps([os.path.realpath(python), sysconfig.get_path('platlib'), sys.version]))"
)


def skip_magika() -> None:
    """Call before importing markitdown. The lock leaves out its type guesser, which we never ask.

    That needs onnxruntime, which has no wheels for the newest Python, Intel Macs or macOS 13.
    """
    sys.modules.setdefault("magika", ModuleType("magika"))


def main() -> int:
    skip_magika()
    failures = {}
    for name in sys.argv[1:]:
        try:
            importlib.import_module(name)
        except Exception as error:
            failures[name] = f"{type(error).__name__}: {error}"
    print(json.dumps(failures))
    return 0


def describe(python: Path) -> Environment:
    return Environment(*json.loads(_ask([str(python), "-I", "-c", _DESCRIBE])))


def check(environment: Environment, *extra_modules: str) -> None:
    """Raise unless every required library loads."""
    required = (*REQUIRED, *extra_modules)
    failures: dict[str, str] = json.loads(_ask(environment.command("runtime.health", *required)))
    for name in required:
        if name in failures:
            raise LeadlineError(f"{name} does not load ({failures[name]}). Run `leadline setup --rebuild`.")


def _ask(command: list[str]) -> str:
    import subprocess

    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode or not done.stdout:
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        raise LeadlineError(f"{command[0]} failed to load the libraries ({cause}). Run `leadline setup --rebuild`.")
    return done.stdout.splitlines()[-1]
