"""What Leadline adds to every prompt, and its commands that do little, in bare starts of `python -I -S`.

Claude Code starts a shell for any hook, so the time of that shell is in our figure.
"""

import json
import os
import sys

from tests.documents.samples import pdf
from tests.rig import ROOT

from .measure import Command, bare_python, costs, hook, race, slash, terminal

PEER = "a bare Python"
SHIM = f'#!/bin/sh\nsleep 0.1\nexec "{sys.executable}" "$@"\n'


def _in_a_conversation(home):
    """With twenty documents, each of which is looked at for an edit."""
    for number in range(20):
        (home.project / f"{number}.pdf").write_bytes(pdf.memo(f"Memo number {number}."))
    turn = {"type": "turn_context", "payload": {"permission_profile": {"type": "disabled"}}}
    (rollout := home.root / "rollout-thread.jsonl").write_text(json.dumps(turn) + "\n")
    in_codex = {"session_id": "thread", "transcript_path": rollout}
    codex_hooks = json.loads((ROOT / "codex/hooks.json").read_text())["hooks"]
    home.env["PLUGIN_ROOT"] = str(ROOT)

    def codex(event, fields):
        line = codex_hooks[event][0]["hooks"][0]["command"]
        return Command(["sh", "-c", line], home.hook_call(event, **in_codex, **fields)[1])

    for fields in {"session_id": "busy"}, in_codex:
        assert home.hook("UserPromptSubmit", prompt="See *.pdf", **fields)["systemMessage"].count(": text") == 20
    commands = {
        "hook, prompt after twenty documents": hook(
            home, "UserPromptSubmit", {"prompt": "Go on.", "session_id": "busy"}
        ),
        "hook in Codex, prompt after twenty documents": codex("UserPromptSubmit", {"prompt": "Go on."}),
        "hook in Codex, a shell command": codex("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "ls"}}),
    }
    for case, command in commands.items():
        yield costs(case, *race(home, command, bare_python(), runs=60), PEER, at_most=1.9)


def rows(home, large):
    for case, prompt in ("short", "Fix the failing test."), ("100 KB", "A line of a pasted log.\n" * 4200):
        ours, bare = race(home, hook(home, "UserPromptSubmit", {"prompt": prompt}), bare_python(), runs=60)
        yield costs(f"hook, {case} prompt with no document", ours, bare, PEER, at_most=1.9)

    yield from _in_a_conversation(home)

    (shims := home.root / "shims").mkdir()
    (shims / "python3").write_text(SHIM)
    (shims / "python3").chmod(0o755)
    home.env |= {"PATH": f"{shims}{os.pathsep}{home.env['PATH']}", "LEADLINE_HOME": str(home.root / "shimmed")}
    ours, bare = race(home, hook(home, "UserPromptSubmit", {"prompt": "Go on."}), bare_python(), runs=60)
    yield costs("hook, where python3 is a slow shim", ours, bare, PEER, at_most=1.9)

    commands: dict[str, Command] = {
        "hook, session start": hook(home, "SessionStart", {}),
        "terminal, --help": terminal("--help", expect="usage"),
        "terminal, setup when ready": terminal("setup", expect="Ready"),
        "terminal, clean": terminal("clean", expect="Kept"),
        "terminal, doctor": terminal("doctor", expect="they load"),
        "slash, doctor": slash(home, "doctor", "", "none.jsonl", expect="they load"),
    }
    for case, command in commands.items():
        yield costs(case, *race(home, command, bare_python()), PEER)
