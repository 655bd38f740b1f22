"""`limits` on an indexed history, and what Leadline adds to a prompt and to a model request, in bare starts of Python.

The history is that of `spend`, with ten more conversations inside the windows. The hooks are started as each host
starts them: Claude Code's through sh, and Codex's through bash.
"""

import time

from tests.limits.samples import claude_reports, codex_reports
from tests.rig import ROOT
from tests.transcripts.samples import Claude, Codex

from .measure import Command, Row, bare_python, costs, hook, race, terminal
from .spend import history

PEER = "a bare Python"


def rows(home, large):
    now = int(time.time())
    claude_reports(home.path, now, five_hour=(42, now + 3600), seven_day=(20, now + 86_400))
    rollout = _conversations(home, now)
    home.env["PLUGIN_ROOT"] = str(ROOT)
    prompt = {"prompt": "Fix the failing test."}
    hooks = {
        "hook, Claude Code, with limits to look at": hook(home, "UserPromptSubmit", prompt),
        "hook, Codex, with limits to look at": _in_codex(home, "UserPromptSubmit", transcript_path=rollout, **prompt),
        "hook, Codex, after a model request": _in_codex(home, "PostModelRequest", status="completed"),
    }
    for case, command in hooks.items():
        yield costs(case, *race(home, command, bare_python(), runs=60), PEER, at_most=1.9)

    for size, megabytes in ("10 MB", 10), ("1 GB", 1000):
        history(home, megabytes)
        _conversations(home, now)
        ours, bare = race(home, terminal("limits", expect="Conversation"), bare_python(), runs=9)
        yield costs(f"limits, {size} indexed", ours, bare, PEER)
        yield Row(f"limits, {size} indexed", ours.seconds, "s", f"{ours.cpu_seconds:.3f} s of CPU", at_most=0.3)


def _conversations(home, now):
    """Return the last, which is Codex's."""
    for agent in (Claude, Codex) * 5:
        chat = agent(home.path, start=now - 3600).prompt("Go.")
        for _ in range(100):
            chat.call("shell", {"command": "ls"}, "a.py\n" * 400)
        if agent is Codex:
            codex_reports(chat, (300, 12, now + 3600), (10_080, 57, now + 86_400))
        path = chat.save()
    return path


def _in_codex(home, event, **fields):
    line, stdin = home.codex_hook_call(event, **fields)
    return Command(["bash", "-c", line], stdin)
