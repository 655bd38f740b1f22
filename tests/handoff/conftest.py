import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from bridge.hosts.codex import program
from bridge.hosts.codex.server import Server
from tests.handoff.samples import Talk


@pytest.fixture
def talk(tmp_path):
    """A transcript outside any home, for code that is called directly."""
    return Talk(tmp_path / "projects/project/session.jsonl", tmp_path)


class Trip:
    """A conversation in a scratch home, and the real Codex."""

    def __init__(self, home):
        self.home, self.talk = home, Talk.at(home)
        self.talk.exchange("Raise the limit. FIRST", "It is raised.")

    def run(self, *arguments):
        return self.home.leadline("to-codex", "--transcript", self.talk.path, *arguments)

    def hand_off(self, *arguments):
        return self.run("--json", *arguments).json()

    def seen_by_codex(self, thread, prompt="Carry on."):
        """The messages that Codex's model gets on the thread's next turn, which must need no compaction."""
        before = len(self.home.openai.requests)
        self.home.codex_resume(thread, prompt)
        (request,) = self.home.openai.requests[before:]
        return json.dumps([entry for entry in request["input"] if entry.get("role") in ("user", "assistant")])

    def use_old_codex(self):
        (folder := self.home.root / "old").mkdir()
        (folder / "codex").symlink_to(Path(os.environ["LEADLINE_TOOLS"], "node_modules/codex-old/bin/codex.js"))
        self.home.env["PATH"] = f"{folder}{os.pathsep}{self.home.env['PATH']}"

    def program(self, name, script):
        """Put a shell script first on PATH."""
        (folder := self.home.root / "bin").mkdir(exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        self.home.env["PATH"] = f"{folder}{os.pathsep}{self.home.env['PATH']}"


@pytest.fixture
def trip(home):
    return Trip(home)


@pytest.fixture
def codex(home, monkeypatch):
    """Starts another Codex in the same home, as its app would be."""

    @contextmanager
    def start():
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", lambda *a, real=subprocess.Popen, **k: real(*a, **k, env=home.env))
            server = Server(program.require())
        with server:
            yield server

    return start
