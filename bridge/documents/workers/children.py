"""Child processes that serve lines of JSON, apart from their parent's terminal and pipes."""

from __future__ import annotations

import gc
import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, NoReturn

from ...runtime.environment import Environment

# A fork saves starting Python again, a quarter of a small document's time. macOS's frameworks do not survive one.
FORKS = sys.platform == "linux"
_SIGKILL = 9  # `signal` takes a millisecond to import
_CANNOT_WRITE = 128  # an exit status above this one holds the errno of a failed write


class Child:
    """Runs `main()` of a module of this package, with the libraries at hand and in a process group of its own."""

    def __init__(self, module: str, environment: Environment) -> None:
        self._status: int | None = None
        self._input: IO[bytes]
        self._poll: Callable[[], int | None]
        if FORKS and len(os.listdir("/proc/self/task")) == 1 and environment.activate():
            self._fork(module)
        else:
            self._spawn(module, environment)

    def send(self, message: object) -> None:
        with suppress(OSError):  # it has died, which `status` tells
            self._input.write(json.dumps(message).encode() + b"\n")
            self._input.flush()

    def hang_up(self) -> None:
        with suppress(OSError):
            self._input.close()

    def status(self) -> int | None:
        """None while it runs, and then its exit status, or minus the signal that ended it."""
        if self._status is None:
            self._status = self._poll()
        return self._status

    def kill(self) -> None:
        """End it, and whatever it started."""
        with suppress(OSError):
            if self._status is None:
                os.kill(self.pid, _SIGKILL)
            if sys.platform != "win32":
                os.killpg(self.pid, _SIGKILL)
        self.hang_up()
        deadline = time.monotonic() + 2  # until it is gone it may still write
        while self.status() is None and time.monotonic() < deadline:
            time.sleep(0.0005)

    def _fork(self, module: str) -> None:
        assert sys.platform != "win32"
        theirs, ours = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            _become(module, theirs)
        os.close(theirs)
        self._input, self._poll = os.fdopen(ours, "wb"), self._reap

    def _reap(self) -> int | None:
        assert sys.platform != "win32"
        ended, status = os.waitpid(self.pid, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None

    def _spawn(self, module: str, environment: Environment) -> None:
        from ...system import processes

        process = processes.start_detached(environment.command(f"documents.workers.{module}"), with_input=True)
        assert process.stdin
        self.pid, self._input, self._poll = process.pid, process.stdin, process.poll


def status_for(error: OSError) -> int:
    """A child that cannot write has only its exit status in which to say why."""
    return _CANNOT_WRITE | (error.errno or 0) % _CANNOT_WRITE


def failed_write(status: int) -> str | None:
    if not _CANNOT_WRITE < status < 255:
        return None
    return f"Its result could not be saved ({os.strerror(status - _CANNOT_WRITE)}). Check the cache folder's disk."


def _become(module: str, pipe: int) -> NoReturn:
    assert sys.platform != "win32"
    status = 255
    try:
        gc.freeze()  # collecting would copy every page of the parent
        gc.enable()
        os.setsid()
        os.dup2(pipe, 0)
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        for name in os.listdir("/proc/self/fd"):  # the parent's locks and pipes would stay open with these
            if int(name) > 2:
                os.dup2(1, int(name))
        status = __import__(f"{__package__}.{module}", fromlist=["main"]).main()
    finally:
        os._exit(status)
