"""UserPromptExpansion: answers a slash command with its command line's output, so no model request is made."""

from __future__ import annotations

import io
import os
import re
from contextlib import redirect_stderr, redirect_stdout

from ..cli import main as cli
from ..cli.verbs import VERBS
from ..runtime.environment import OtherPythonError
from .events import Event, Output

LONGEST_REPLY = 25_000  # the host drops a reason of over about 30 KB
# A quote counts only around whole words and a backslash is no escape: "don't" and C:\work arrive as typed.
_WORD = re.compile(r"""(--[\w-]+=)?(?:"([^"]*)"|'([^']*)')(?!\S)|((?:\\ |\S)+)""")


def handle(event: Event) -> Output:
    verb = event.get("command_name", "").removeprefix("leadline:")
    if verb not in VERBS:  # one of our skills
        return {}
    os.chdir(event.get("cwd") or ".")
    text = _run([verb, f"--conversation={event['transcript_path']}", *words(event.get("command_args", ""))])
    hidden = {"hookEventName": "UserPromptExpansion", "suppressOriginalPrompt": True}
    return {"decision": "block", "reason": text, "hookSpecificOutput": hidden}


def words(arguments: str) -> list[str]:
    return [
        flag + double + single + bare.replace("\\ ", " ") for flag, double, single, bare in _WORD.findall(arguments)
    ]


def _run(argv: list[str]) -> str:
    os.environ.setdefault("COLUMNS", "100")
    printed, complaints = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(complaints):
            cli.run(argv)
    except OtherPythonError as other:
        import subprocess

        command = other.environment.command("cli.main", *argv)
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
        return (done.stdout or done.stderr).rstrip()
    return (printed.getvalue() or complaints.getvalue()).rstrip()
