import json

import pytest

from bridge.cli.parsing import VERBS
from bridge.hook.arguments import with_files, words
from tests.rig import ROOT

SLASH_COMMANDS = sorted(path.stem for path in (ROOT / "commands").glob("*.md"))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("don't touch the user's tests", ["don't", "touch", "the", "user's", "tests"]),
        (r"C:\work\new my\ file.py", [r"C:\work\new", "my file.py"]),
        ("""--html="a b.html" 'c d' $(id)""", ["--html=a b.html", "c d", "$(id)"]),
    ],
)
def test_arguments_arrive_as_typed(typed, expected):
    assert words(typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("@a.pdf --json", ["a.pdf", "--json"]),
        ('@"my report.pdf" a.pdf', ["my report.pdf", "a.pdf"]),
        ("my report.pdf a.pdf", ["my report.pdf", "a.pdf"]),
        ("*.pdf *.none", ["a.pdf", "my report.pdf", "*.none"]),
    ],
)
def test_files_are_named_as_in_a_prompt_or_a_shell(tmp_path, monkeypatch, typed, expected):
    monkeypatch.chdir(tmp_path)
    for name in "a.pdf", "my report.pdf":
        (tmp_path / name).touch()
    assert with_files(words(typed)) == expected


def test_a_reply_leaves_room_for_the_hosts_margins(home):
    home.env["COLUMNS"] = "80"
    reply = home.hook("UserPromptExpansion", command_name="leadline:estimate", command_args="gpt-5 --user 9 --output 9")
    assert 60 < max(map(len, reply["reason"].splitlines())) <= 70


def test_every_slash_command_answers_at_a_usage_limit_with_no_request(home):
    home.install_plugin()
    home.anthropic.rate_limited = True
    for verb in SLASH_COMMANDS:
        assert VERBS[verb] in " ".join(home.claude(f"/leadline:{verb} --help").text.split())
    assert home.anthropic.requests == []


def test_a_next_step_is_a_command_that_works_in_claude_code(home):
    reply = home.hook("UserPromptExpansion", command_name="leadline:usage", command_args="--no-such-flag")
    assert reply["reason"].endswith("See `/leadline:usage --help`.")


def test_a_host_that_hides_a_hooks_reply_gets_it_through_the_model(home):
    home.install_plugin()
    home.env["CLAUDE_CODE_ENTRYPOINT"] = "claude-desktop"
    home.claude("/leadline:estimate --help")
    sent = json.dumps(home.anthropic.requests[-1])
    assert "usage: leadline estimate" in sent
    assert "show it unchanged" in sent


def test_a_reply_too_long_for_the_host_keeps_both_ends_and_names_the_whole(home):
    call = "client.messages.create(model='claude-sonnet-4-5', max_tokens=100)\n"
    (home.project / "many.py").write_text(call * 900)
    home.install_plugin()
    shown = home.claude("/leadline:scan").text
    whole = home.root / "leadline/cache/last-reply.txt"
    assert ("many.py:1:" in shown, "many.py:900:" in shown, str(whole) in shown) == (True, True, True)
    assert whole.read_text().count("cap 100,") == 900
