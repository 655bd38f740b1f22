"""The totals against what the real agents were billed."""

import json
import os
import time
from decimal import Decimal
from pathlib import Path

import pytest

from tests.rig import Tool, models, tokens
from tests.transcripts.samples import Claude

pytestmark = pytest.mark.libraries


def cost_state(home, session):
    records = map(json.loads, home.transcript(session).read_bytes().splitlines())
    return [record for record in records if record["type"] == "cost-state"][-1]


def test_a_conversation_costs_what_claude_code_says_with_a_subagent_a_compaction_and_a_fork(home):
    (home.project / "a.txt").write_text("hello\n" * 50)
    delegate = Tool(
        "Agent", description="Look", prompt="Look.", subagent_type="general-purpose", run_in_background=False
    )
    home.anthropic.script(Tool("Bash", command="ls"), delegate, Tool("Bash", command="cat a.txt"), "Found.", "Done.")
    session = home.claude("Go.").session_id
    home.claude("/compact", resume=session)
    home.claude("More.", resume=session)
    fork = home.claude("Otherwise.", "--fork-session", resume=session).session_id

    report = home.leadline("usage", "--by", "conversation", "--json").json()
    (own,) = [row for row in report["rows"] if row["conversation"] == session]
    for ours, state in (own, cost_state(home, session)), (report["total"], cost_state(home, fork)):  # which inherits
        assert Decimal(ours["usd"]) == round(Decimal(state["totalCostUSD"]), 10)
        assert ours["output"] == sum(model["outputTokens"] for model in state["modelUsage"].values())
    assert (report["total"]["requests"], report["notes"]) == (len(home.anthropic.requests), [])


def test_the_slash_command_answers_with_no_request_and_names_this_conversation(home):
    home.install_plugin()
    session = home.claude("Go.").session_id
    sent = len(home.anthropic.requests)
    reply = home.claude("/leadline:usage --by model", resume=session).text
    assert "This conversation: $0.0" in reply and "Claude Code" in reply
    assert len(home.anthropic.requests) == sent


@pytest.mark.parametrize("package", ["@openai/codex", "codex-old"])
def test_codex_is_counted_as_it_was_served_through_a_compaction_and_a_fork(package, home):
    (programs := home.root / "bin").mkdir()
    (programs / "codex").symlink_to(f"{os.environ['LEADLINE_TOOLS']}/node_modules/{package}/bin/codex.js")
    home.env["PATH"] = f"{programs}{os.pathsep}{home.env['PATH']}"
    home.openai.script(Tool("exec_command", cmd="ls"), "Done.")
    thread = home.codex_exec("Go.").session_id
    home.codex_resume(thread, "More.", "-c", "model_auto_compact_token_limit=100")
    if package != "codex-old":  # which cannot fork from the command line
        home.codex_exec("Otherwise.", "-c", "model_auto_compact_token_limit=100", "fork", thread)

    report = home.leadline("usage", "--json").json()
    served = home.openai.requests
    assert len(served) >= 4
    assert (report["total"]["requests"], report["total"]["input"]) == (len(served), sum(map(tokens, served)))
    assert (report["damaged_lines"], report["unknown_records"]) == ({}, {})


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_hosts_start_keeps_history_that_nobody_asked_for(host, home):
    home.env.pop("LEADLINE_KEEP_HISTORY", None)
    old = Claude(home.path).prompt("Go.").reply()
    old.save()
    if host == "claude":
        home.install_plugin()
        home.claude("Hello.")
    else:
        home.install_in_codex()
        home.codex_exec("Hello.")
    index, deadline = Path(home.env["LEADLINE_HOME"], "data/usage.sqlite3"), time.monotonic() + 60
    while not (index.exists() and old.model.encode() in index.read_bytes()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    old.path.unlink()
    assert old.id in home.leadline("usage", "--by", "conversation", "--json").stdout


@pytest.mark.parametrize("message_id", ["relay", "msg_01XFDUDYJgAACzvnptvVoYEL"])
def test_claude_code_is_counted_as_it_was_served_by_a_relay_with_one_message_id(message_id, home, monkeypatch):
    unique = models._id
    monkeypatch.setattr(models, "_id", lambda kind: message_id if kind == "msg" else unique(kind))
    home.anthropic.script(Tool("Bash", command="ls"), Tool("Bash", command="pwd"), "Done.")
    session = home.claude("Go.").session_id
    home.claude("Otherwise.", "--fork-session", resume=session)
    home.claude("Another.")
    assert home.leadline("usage", "--json").json()["total"]["requests"] == len(home.anthropic.requests) == 5
