"""A client of `codex app-server`, which speaks JSON lines on its standard streams and needs no login."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from ... import __version__
from ...system.errors import LeadlineError
from . import program

Json = dict[str, Any]
TIMEOUT = 120  # seconds; a first start indexes every thread that Codex has


class RefusedError(LeadlineError):
    """Codex answered a request with an error."""


class Server:
    """Codex is waited for at the first request, so that other work can overlap its start."""

    def __init__(self, codex: program.Codex) -> None:
        self.codex = codex
        self._version = ""
        self._requests = 0
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self._notices: list[Json] = []
        self._stderr = b""
        self._start()

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *exception: object) -> None:
        """Codex can take seconds to exit, so it is stopped, unless it is still starting and may be migrating state."""
        with suppress(OSError):
            cast(IO[bytes], self._process.stdin).close()
        if self._version:
            self._process.terminate()
        else:
            self._stderr_reader.join(2)

    def version(self) -> str:
        if not self._version:
            self._version = program.version_in(self._result(0, "initialize").get("userAgent", "").partition("/")[2])
            if not program.is_new_enough(self._version):
                raise program.too_old(self._version)
            self._send(method="initialized")
        return self._version

    def call(self, method: str, **params: object) -> Json:
        self.version()
        self._requests += 1
        self._send(id=self._requests, method=method, params=params)
        return self._result(self._requests, method)

    def notice(self, method: str) -> Json:
        """The parameters of the next notification of this kind."""
        return cast(Json, self._receive(lambda message: message.get("method") == method, method).get("params") or {})

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [self.codex.native, "app-server"], stdin=pipe, stdout=pipe, stderr=pipe, creationflags=program.NO_WINDOW
        )
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()
        threading.Thread(target=self._queue_lines, daemon=True).start()
        client = {"name": "leadline", "version": __version__}
        self._send(id=0, method="initialize", params={"clientInfo": client, "capabilities": {"experimentalApi": True}})

    def _result(self, number: int, method: str) -> Json:
        message = self._receive(lambda message: message.get("id") == number and "method" not in message, method)
        if "error" not in message:
            return cast(Json, message.get("result") or {})
        reason = str(message["error"].get("message", ""))
        if f"unknown variant `{method}`" in reason:
            raise LeadlineError(
                f"Codex {self._version} has no `{method}`. Update Codex (`{program.INSTALL}`) and Leadline."
            )
        raise RefusedError(f"Codex refused `{method}`: {reason[:500].rstrip('.')}. Check that `codex` itself starts.")

    def _send(self, **message: object) -> None:
        with suppress(OSError):  # Codex has exited, and the next read says why
            stdin = cast(IO[bytes], self._process.stdin)
            stdin.write(json.dumps(message).encode() + b"\n")
            stdin.flush()

    def _receive(self, wanted: Callable[[Json], bool], method: str) -> Json:
        for early in filter(wanted, self._notices):
            self._notices.remove(early)
            return early
        while True:
            try:
                line = self._lines.get(timeout=TIMEOUT)
            except Empty:
                self._process.kill()
                raise LeadlineError(
                    f"Codex did not answer `{method}` in {TIMEOUT} seconds. Check that `codex` starts, then try again."
                ) from None
            if not line:
                raise self._stopped()
            if line.startswith(b"{"):
                message: Json = json.loads(line)
                if wanted(message):
                    return message
                self._notices.append(message)

    def _stopped(self) -> LeadlineError:
        self._lines.put(b"")
        self._stderr_reader.join(2)
        with suppress(LeadlineError):
            if not program.is_new_enough(version := self.codex.version()):
                return program.too_old(version)
        return LeadlineError(
            f"Codex ({self.codex.path}) stopped: {program.last_words(self._stderr)} "
            "Check that `codex` starts, then try again."
        )

    def _queue_lines(self) -> None:
        with cast(IO[bytes], self._process.stdout) as stdout:
            for line in stdout:
                self._lines.put(line)
        self._lines.put(b"")
        self._process.wait()

    def _read_stderr(self) -> None:
        with cast(IO[bytes], self._process.stderr) as stderr:
            while chunk := os.read(stderr.fileno(), 65536):
                self._stderr = (self._stderr + chunk)[-4000:]
