"""Times whole commands, taking turns so that a busy machine slows each of them alike."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tests.rig import ROOT, Home

# A child starts with its parent's peak memory, so a bare interpreter starts it and reports on it.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
figures = time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss
os.write(int(sys.argv[1]), b"%f %f %d" % figures)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of the largest process


@dataclass
class Command:
    argv: Sequence[object]
    stdin: str = ""
    expect: str = ""  # must be in the output, so that a quick failure is never timed as a success
    before: Callable[[], object] | None = None  # runs untimed before each run


class Row(NamedTuple):
    """One line of the report. `figure` is a ratio to a peer in the same run, or megabytes."""

    case: str
    figure: float
    unit: str  # such as "x faster than markitdown"
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None


def terminal(*arguments: object, **options) -> Command:
    return Command([ROOT / "scripts/leadline", *arguments], **options)


def hook(home: Home, event: str, fields: dict[str, object], **options) -> Command:
    line, stdin = home.hook_call(event, **fields)
    return Command(["sh", "-c", line], stdin, **options)


def slash(home: Home, verb: str, arguments: str, transcript: object, **options) -> Command:
    fields = {"command_name": f"leadline:{verb}", "command_args": arguments, "transcript_path": transcript}
    return hook(home, "UserPromptExpansion", fields, **options)


def bare_python() -> Command:
    return Command([sys.executable, "-I", "-S", "-c", "pass"])


def race(home: Home, *commands: Command, runs: int = 5, warm_up: bool = True) -> list[Timing]:
    """Each command's median over `runs` turns."""
    turns = [[_time(home, command) for command in commands] for _ in range(runs + warm_up)][warm_up:]
    return [Timing(*map(statistics.median, zip(*timings))) for timings in zip(*turns)]


def faster(case: str, ours: Timing, theirs: Timing, peer: str, at_least: float | None = None) -> Row:
    return Row(case, theirs.seconds / ours.seconds, f"x as fast as {peer}", _both(ours, theirs), at_least=at_least)


def costs(case: str, ours: Timing, theirs: Timing, peer: str, at_most: float | None = None) -> Row:
    return Row(case, ours.seconds / theirs.seconds, f"x the time of {peer}", _both(ours, theirs), at_most=at_most)


def memory(case: str, ours: Timing, at_most: float | None = None) -> Row:
    return Row(case, ours.megabytes, "MB", at_most=at_most)


def _both(ours: Timing, theirs: Timing) -> str:
    return f"{ours.seconds:.3f} s, peer {theirs.seconds:.3f} s"


def _time(home: Home, command: Command) -> Timing:
    if command.before:
        command.before()
    with tempfile.TemporaryFile() as report:
        done = subprocess.run(
            [sys.executable, "-I", "-S", "-c", _STOPWATCH, str(report.fileno()), *map(str, command.argv)],
            input=command.stdin,
            cwd=home.project,
            env=home.env | {"CLAUDE_PLUGIN_ROOT": str(ROOT)},
            pass_fds=[report.fileno()],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode or command.expect not in done.stdout:
            shown = json.dumps(list(map(str, command.argv)))
            raise SystemExit(f"{shown} did not give {command.expect!r}:\n{done.stdout[-800:]}{done.stderr[-800:]}")
        report.seek(0)
        seconds, cpu_seconds, peak = map(float, report.read().split())
    return Timing(seconds, cpu_seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))
