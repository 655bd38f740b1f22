"""The command line's entry, and the one place where its errors become messages."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..runtime.environment import OtherPythonError
from ..system.errors import LeadlineError, explain
from . import parsing
from .answer import as_json


def main() -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except OtherPythonError as other:
        return _replace_process(other.environment.command("cli.main", *sys.argv[1:]))
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
    except OSError as error:  # from printing the answer
        if not isinstance(error, BrokenPipeError):
            print(f"leadline: The output could not be written. {explain(error)}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 1
    gc.freeze()  # or the exit looks through every object for garbage, which a quick command would feel
    return status


def run(argv: Sequence[str]) -> int:
    """Run one command line, print its answer and return its exit status."""
    if len(argv) > 1 and argv[0] == "--json":
        argv = [argv[1], "--json", *argv[2:]]
    if len(argv) == 2 and argv[0] == "help":
        argv = [argv[1], "--help"]
    if not argv or argv[0] in ("-h", "--help", "help"):
        print(parsing.overview())
        return 0
    if argv[0] == "--version":
        print(f"leadline {__version__}")
        return 0
    try:
        args = parsing.parse(argv)
        answer = args.run(args)
        output = as_json(answer.data) if args.json else answer.text
    except SystemExit:  # argparse, after printing --help
        return 0
    except OtherPythonError:
        raise
    except Exception as error:
        if os.environ.get("LEADLINE_DEBUG"):
            raise
        _report(explain(error), as_data="--json" in argv)
        return error.status if isinstance(error, LeadlineError) else 1
    if output:
        print(output)
    return int(answer.status)


def _report(reason: str, *, as_data: bool) -> None:
    from ..system import terminal

    terminal.progress()
    if as_data:
        print(as_json({"outcome": "failed", "reason": reason}))
    else:
        print("leadline: " + "\n".join(map(terminal.printable, reason.split("\n"))), file=sys.stderr)


def _replace_process(command: list[str]) -> int:
    if sys.platform != "win32":
        os.execv(command[0], command)
    import subprocess

    return subprocess.call(command)
