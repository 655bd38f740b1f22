import sys

import pytest

from bridge.system import inbox
from tests.rig import ROOT


@pytest.mark.parametrize("stdin", ["", "[]", "{.pdf", '{"hook_event_name": 3}', '"UserPromptSubmit.pdf"', "[" * 99_999])
def test_input_that_is_no_event_never_blocks_a_prompt(home, stdin):
    line, _ = home.hook_call("UserPromptSubmit")
    done = home.run("env", f"CLAUDE_PLUGIN_ROOT={ROOT}", "sh", "-c", line, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_prompt_with_no_document_imports_next_to_nothing(home):
    _, event = home.hook_call("UserPromptSubmit", prompt="Fix the bug.")
    done = home.run(
        sys.executable, "-I", "-S", "-X", "importtime", f"{ROOT}/bridge/__main__.py", "hook.gate", "", stdin=event
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert (done.stdout, "bridge.hook.gate" in imported, imported & {"json", "re", "typing"}) == ("", True, set())


def test_a_letter_reaches_its_own_conversation_once(home, monkeypatch):
    monkeypatch.setenv("LEADLINE_HOME", home.env["LEADLINE_HOME"])
    inbox.leave("first-id", {"to_model": "the work", "to_user": "It arrived."})
    assert home.hook("UserPromptSubmit", session_id="second-id", prompt="Hello") == {}
    assert home.hook("UserPromptSubmit", session_id="first-id", agent_id="its-subagent", prompt="Hello") == {}
    reply = home.hook("UserPromptSubmit", session_id="first-id", prompt="Hello")
    assert (reply["hookSpecificOutput"]["additionalContext"], reply["systemMessage"]) == ("the work", "It arrived.")
    assert home.hook("UserPromptSubmit", session_id="first-id", prompt="Hello") == {}


def test_a_slow_python_shim_is_asked_once(home):
    (shims := home.root / "shims").mkdir()
    (shims / "python3").write_text(f'#!/bin/sh\necho asked >>"{shims}/log"\nexec "{sys.executable}" "$@"\n')
    (shims / "python3").chmod(0o755)
    home.env["PATH"] = f"{shims}:{home.env['PATH']}"
    assert [home.hook("UserPromptSubmit", prompt="Hello") for _ in range(3)] == [{}] * 3
    assert (shims / "log").read_text() == "asked\n"
