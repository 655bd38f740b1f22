import json
import time

import pytest

from bridge import __version__
from bridge.cli.parsing import VERBS
from tests.rig import ROOT, Terminal, Tool, copy_product

COMMANDS = sorted(folder.name for folder in (ROOT / "codex/skills").iterdir() if folder.name != "documents")


def typed(home, prompt, **fields):
    return json.loads(home.codex_hook("UserPromptSubmit", prompt=prompt, **fields).stdout or "{}")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_answered_by_the_hook(home, name):
    reply = typed(home, f"$leadline:{name} --help")
    assert (reply.keys(), reply["decision"]) == ({"decision", "reason"}, "block")
    assert VERBS["from-codex" if name == "to-claude" else name] in " ".join(reply["reason"].split())


@pytest.mark.parametrize("mention", ["  $leadline:usage,", "[$leadline:usage](/my (own) home/skills/usage/SKILL.md)"])
def test_a_next_step_is_a_command_that_works_in_codex(home, mention):
    assert typed(home, f"{mention} --no-such-flag")["reason"].endswith("See `$leadline:usage --help`.")


@pytest.mark.parametrize("prompt", ["What does $leadline:usage do?", "$leadline:documents read it", "$leadline: no"])
def test_other_prompts_go_on_to_the_model(home, prompt):
    assert typed(home, prompt) == {}


def test_a_model_cannot_run_a_command_through_a_subagents_prompt(home):
    assert typed(home, "$leadline:audit --all --html page.html", agent_id="subagent") == {}
    assert not (home.project / "page.html").exists()


def test_a_mention_in_claude_code_is_only_text(home):
    assert home.hook("UserPromptSubmit", prompt="$leadline:usage") == {}


def test_a_command_that_cannot_be_answered_says_why_and_makes_no_request(home):
    assert "no such command" in typed(home, "$leadline:to-codex")["reason"]
    assert "does not save this conversation" in typed(home, "$leadline:to-claude", transcript_path=None)["reason"]


def test_both_manifests_have_the_packages_version():
    manifests = [json.loads((ROOT / f".{host}-plugin/plugin.json").read_text()) for host in ("claude", "codex")]
    assert [manifest["version"] for manifest in manifests] == [__version__] * 2


def test_from_the_warning_through_the_limit_to_claude_code(home):
    home.install_in_codex()
    home.env["LEADLINE_OPEN"], home.timeout = "none", 40
    home.openai.report_limits(93, 41, resets := int(time.time()) + 7200)
    home.openai.script(Tool("exec_command", cmd="echo FACT_$((6 * 7))"), "The first reply.", "The second reply.")
    with Terminal(home, "codex") as codex:
        codex.say("Begin.", until="The first reply.")
        assert "Codex has used 93% of its 5-hour limit" in codex.say("Go on.", until="The second reply.")
        home.openai.reach_limit(resets)
        assert codex.say("More.", until="hit your usage limit").count("$leadline:to-claude hands") == 2
        requests = json.dumps(home.openai.requests)
        codex.say("$leadline:to-claude keep --no-mask working", until="claude --resume")
    assert json.dumps(home.openai.requests) == requests
    assert ("93%" in requests, "leadline:to-claude" in requests, "leadline:documents" in requests) == (0, 0, 1)
    (transcript,) = home.path.glob(".claude/projects/*/*.jsonl")
    assert all(fact in transcript.read_text() for fact in ("FACT_42", "keep --no-mask working"))


def test_doctor_says_when_an_update_has_cost_the_hooks_their_trust(home):
    def check():
        checks = home.leadline("doctor", "--json").json()["checks"]
        return next(f"{each['state']}: {each['detail']}" for each in checks if each["name"] == "Plugin in Codex")

    home.install_in_codex(source := copy_product(home.root / "source"))
    assert check() == "ok: enabled, and its hooks are trusted"
    (source / "README.md").write_text("Updated.")
    home.install_in_codex(source, trust=False)
    assert check().startswith("problem: its hooks lost Codex's trust")
