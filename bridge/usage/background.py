"""Keeping history without being asked, since Claude Code deletes transcripts after 30 days."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..runtime import environment
from ..system import files, paths, processes
from ..system.errors import LeadlineError
from . import options

_DAY = 86_400
_LONGEST_INSTALL = 600  # seconds
_STARTED_AGAIN = "again"  # in the interpreter that the libraries were installed for
_WINDOWS_IDLE_PRIORITY = 0x40


def start() -> None:
    """For the start of either host. It returns at once, and leaves any fault for `leadline usage` to report."""
    with suppress(LeadlineError, OSError):
        if _is_due() and options.KEEP_HISTORY.value():
            with files.locked(_last_start().with_suffix(".lock"), wait=0):  # several hosts may start together
                if _is_due():
                    files.write(_last_start(), "")
                    processes.start_detached(processes.own_command("usage.background"))


def main() -> int:
    _lower_priority()
    try:
        found = environment.ensure(wait=_LONGEST_INSTALL)
    except LeadlineError:
        _last_start().unlink(missing_ok=True)  # so that the next start tries again
        return 1
    if not found.activate():
        if _STARTED_AGAIN not in sys.argv:
            processes.start_detached(found.command("usage.background", _STARTED_AGAIN))
        return 0
    from . import history

    history.keep()
    return 0


def _last_start() -> Path:
    return paths.data() / "usage-kept"


def _is_due() -> bool:
    try:
        return abs(time.time() - _last_start().stat().st_mtime) >= _DAY  # the clock may have been set back
    except FileNotFoundError:
        return True


def _lower_priority() -> None:
    """Workers inherit it."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _WINDOWS_IDLE_PRIORITY)  # -1 is this process
    else:
        os.nice(10)
