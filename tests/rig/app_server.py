"""A client of `codex app-server` that shares no code with the product's own."""

from __future__ import annotations

import json
import subprocess

from .models import Json


class AppServer:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process
        self.call("initialize", clientInfo={"name": "rig", "version": "1"})
        self._send(method="initialized")

    def call(self, method: str, **params: object) -> Json:
        self._send(id=method, method=method, params=params)
        return dict(self.receive("id", method)["result"])

    def receive(self, key: str, value: object) -> Json:
        """The next message that has this value under this key."""
        for message in map(json.loads, self._process.stdout or ()):
            if "error" in message:
                raise RuntimeError(f"codex app-server: {message['error']}")
            if message.get(key) == value:
                return dict(message)
        raise RuntimeError("codex app-server exited early")

    def _send(self, **message: object) -> None:
        print(json.dumps(message), file=self._process.stdin, flush=True)
