import json
from datetime import datetime, timezone
from decimal import Decimal

import pytest

from bridge.pricing.tokens import o200k
from tests.pricing.commands import leadline
from tests.transcripts.samples import Claude, Usage


@pytest.fixture
def chat(tmp_path, monkeypatch):
    """A context of 101,002 tokens on Sonnet 4.6, of which 100,000 are cached for five minutes. Codex is absent."""
    monkeypatch.setenv("PATH", str(tmp_path))
    usage = Usage(input=2, output=1000, cache_read=90_000, cache_write=10_000)
    return Claude(tmp_path, project=tmp_path).prompt("Hello.").reply(usage=usage)


def next_turn(chat, seconds, *more):
    at = datetime.fromtimestamp(chat.now + seconds, timezone.utc).isoformat()
    return leadline("estimate --json --at", at, "--conversation", chat.save(), *more)


def test_while_the_cache_is_warm_only_the_last_reply_is_written(chat):
    assert next_turn(chat, 60).json()["total_usd"] == "0.0487575"  # 100,000 x 0.3 + 1,002 x 3.75 + 1,000 x 15


def test_after_a_pause_the_whole_context_is_written_again(chat):
    answer = next_turn(chat, 600).json()
    assert answer["total_usd"] == "0.3937575"
    assert "The cache here expired 5 minutes ago." in [assumption["text"] for assumption in answer["assumptions"]]


def test_another_model_starts_cold_and_an_absent_codex_is_named(chat):
    answer = next_turn(chat, 60, "claude-haiku-4-5").json()
    assert [other["total_usd"] for other in answer["compared"]] == ["0.1312525"]
    assert "codex_not_priced" in [assumption["code"] for assumption in answer["assumptions"]]


def test_no_figure_is_given_for_a_context_of_unknown_size(chat, tmp_path):
    assert "was just compacted" in next_turn(chat.compact(), 60).json()["reason"]
    assert "Send a message first" in leadline("estimate --conversation", tmp_path / "new.jsonl").err


def test_the_slash_command_prices_the_next_turn_here_and_on_codex_without_a_model_request(home):
    home.install_plugin()
    first = home.claude("Hello.")
    requests = len(home.anthropic.requests)

    shown = home.claude("/leadline:estimate", resume=first.session_id).stdout

    assert len(home.anthropic.requests) == requests
    assert "Here: claude-" in shown
    assert "Codex: gpt-" in shown
    assert "The cache here stays warm" in shown


def long_chat(chat):
    return chat.prompt("More.").reply(usage=Usage(input=0, output=1000, cache_read=400_000, cache_write=1000))


def test_a_context_that_is_little_more_than_its_prefix_is_gone_on_with(chat):
    assert [choice["pays_after"] for choice in next_turn(chat, 60).json()["choices"]] == [None, None, None]


def test_compacting_pays_after_some_requests_and_clearing_sooner(chat):
    going_on, compact, clear = next_turn(long_chat(chat), 60).json()["choices"]
    assert [it["context"] for it in (going_on, compact, clear)] == [402_000, 128_502, 111_502]
    for choice in compact, clear:

        def ahead(requests, choice=choice):
            ours, theirs = (
                Decimal(it["first_usd"]) + (requests - 1) * Decimal(it["further_usd"]) for it in (choice, going_on)
            )
            return ours <= theirs

        assert (ahead(choice["pays_after"] - 1), ahead(choice["pays_after"])) == (False, True)
    assert clear["pays_after"] < compact["pays_after"] < 30


def test_codexs_own_prefix_is_counted_within_a_fifth_of_what_it_sends(home):
    pytest.importorskip("tiktoken")
    home.install_plugin()
    session = home.claude("Hello.").session_id
    home.run("codex", "exec", "--skip-git-repo-check", "Hello.")
    sent = o200k.count(json.dumps(home.openai.requests[0]["input"], separators=(",", ":")))
    (codex,) = home.leadline("estimate", "--json", "--transcript", home.transcript(session)).json()["compared"]
    tokens = codex["tokens_per_conversation"]
    assert tokens["input"] + tokens["cache_write_5m"] == pytest.approx(sent, rel=0.2)
