"""Interactive Claude Code or Codex under tmux. They write records, and show replies, that `-p` and `exec` do not."""

from __future__ import annotations

import json
import time
import uuid

from .home import API_KEY, Home
from .programs import needs

_PROMPT_MARKS = {"claude": "❯", "codex": "›"}
_SETTLE = 0.6  # seconds: both hosts take an Enter that follows text any sooner for part of a paste


class Terminal:
    """`with Terminal(home, "codex", "resume", thread) as codex: screen = codex.say("Go on.", until="OK")`"""

    def __init__(self, home: Home, host: str, *arguments: str, columns: int = 150, lines: int = 200) -> None:
        self._home, self._host, self._arguments = home, host, arguments
        self._size = "-x", str(columns), "-y", str(lines)
        self._socket = home.root / f"tmux-{uuid.uuid4().hex[:6]}"

    def __enter__(self) -> Terminal:
        needs("tmux")
        flags = self._prepare_claude() if self._host == "claude" else self._prepare_codex()
        self._tmux("new-session", "-d", *self._size, "env", self._host, *flags, *self._arguments)
        try:
            self.wait(_PROMPT_MARKS[self._host])
        except TimeoutError:
            self.__exit__()
            raise
        time.sleep(2 * _SETTLE)
        return self

    def __exit__(self, *exc: object) -> None:
        self._tmux("kill-server")

    def screen(self) -> str:
        """What is in view."""
        return self._tmux("capture-pane", "-p")

    def wait(self, text: str) -> str:
        """The screen, once it shows the text."""
        deadline = time.monotonic() + self._home.timeout
        while text not in (screen := self.screen()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"{text!r} did not appear on this screen:\n{screen.rstrip()}")
            time.sleep(0.1)
        return screen

    def type(self, text: str) -> None:
        self._tmux("send-keys", "-l", "--", text)
        time.sleep(_SETTLE)

    def press(self, *keys: str, pause: float = _SETTLE) -> None:
        """Keys by tmux's names, such as Enter, Escape and C-c."""
        for key in keys:
            self._tmux("send-keys", key)
            time.sleep(pause)

    def say(self, line: str, until: str) -> str:
        """Submit a line, and return the screen once it shows `until`."""
        self.type(line)
        self.press("Enter")
        self.wait(until)
        time.sleep(_SETTLE)
        return self.screen()

    def _prepare_claude(self) -> list[str]:
        """Answer the questions of a first start."""
        path = self._home.path / ".claude.json"
        state = json.loads(path.read_text()) if path.exists() else {}
        state |= {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
            "projects": {str(self._home.project): {"hasTrustDialogAccepted": True}},
        }
        path.write_text(json.dumps(state))
        return ["--permission-mode=manual"]

    def _prepare_codex(self) -> list[str]:
        """Answer the question of whether the project is trusted."""
        path, table = self._home.path / ".codex/config.toml", f'[projects."{self._home.project}"]'
        if table not in (config := path.read_text()):
            path.write_text(f'{config}\n{table}\ntrust_level = "trusted"\n')
        return []

    def _tmux(self, *arguments: str) -> str:
        return self._home.run("tmux", "-u", "-S", str(self._socket), *arguments).stdout
