"""What Leadline adds to every prompt, and its commands that do little, in bare starts of `python -I -S`.

Claude Code starts a shell for any hook, so the time of that shell is in our figure.
"""

import os
import sys

from .measure import Command, bare_python, costs, hook, race, slash, terminal

PEER = "a bare Python"
SHIM = f'#!/bin/sh\nsleep 0.1\nexec "{sys.executable}" "$@"\n'


def rows(home, large):
    for case, prompt in ("short", "Fix the failing test."), ("100 KB", "A line of a pasted log.\n" * 4200):
        ours, bare = race(home, hook(home, "UserPromptSubmit", {"prompt": prompt}), bare_python(), runs=60)
        yield costs(f"hook, {case} prompt with no document", ours, bare, PEER, at_most=1.9)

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
