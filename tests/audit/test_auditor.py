import json
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from bridge.system import files, paths, pool
from tests.audit.chats import READ, idle, read, text
from tests.transcripts.samples import EVERY, Claude, Codex, Usage

pytestmark = pytest.mark.libraries

KEY = "sk-ant-api03-" + "a1B2" * 12


def bill(command):
    return Decimal(json.loads(command("usage", "--json")[1])["total_usd"])


@pytest.mark.parametrize("agent", EVERY)
def test_a_fork_carries_what_it_inherited_but_does_not_load_it_again(agent, scratch_state, audit, command):
    chat = agent(scratch_state).prompt("Look.").call("read", {"path": "/a.py"}, text(5000)).reply()
    chat.save()
    alone = audit().source("file", "/a.py")
    idle(chat.fork(), 4).save()
    report = audit()
    file = report.source("file", "/a.py")
    assert (file["loads"], file["tokens"], file["entering_usd"]) == (1, 5000, alone["entering_usd"])
    assert Decimal(file["carried_usd"]) > 0 and report.usd() == bill(command) and report["requests"] == 6


def test_a_fork_takes_over_the_bill_of_a_deleted_original(chat, audit):
    original = read(chat, "a.py", 5000).reply().save()
    idle(fork := chat.fork(), 4).save()
    both = audit()
    original.unlink()
    assert audit()["sources"] == both["sources"]
    named = audit(fork)
    assert named["requests"] == 4 and "2 requests copied from another conversation" in named["notes"][0]
    assert Decimal(named.source("file", "/work/app/a.py")["usd"]) == 4 * 5000 * READ


def test_a_fork_has_findings_about_what_it_inherited(chat, audit):
    (finding,) = audit(idle(read(chat, "a.py", 9000).reply().fork(), 15)).findings("large_result")
    assert Decimal(finding["usd"]) == 15 * 9000 * READ and "9,000 tokens in 15 requests" in finding["detail"]


def test_says_where_it_assumed_a_rate(chat, audit):
    (note,) = audit(chat.reply(speed="fast"))["notes"]
    assert "standard rates" in note and f"{chat.model} (fast)" in note


def test_a_conversation_includes_its_subagents(chat, audit):
    read(chat.reply().subagent().prompt("Find it."), "deep.py", 700).reply().save()
    report = audit(chat)
    assert (report["conversations"], report["requests"], report.names("file")) == (1, 3, {"/work/app/deep.py"})


def test_a_replayed_history_and_repeated_counts_load_nothing_twice(scratch_state, audit):
    """ccusage#950, ccusage#1288 and codeburn#1383."""
    chat = Codex(scratch_state).prompt("Look.").call("exec_command", {"cmd": "cat a.py"}, text(900))
    chat.count_again().reply().count_again().save()
    chat.spawn().prompt("Help.").reply().save()
    report = audit()
    assert (report["requests"], report.source("file", "/work/app/a.py")["tokens"]) == (3, 900)
    assert report.findings("duplicate") == []


def test_the_last_streamed_line_of_a_reply_sizes_it(chat, audit):
    """ccusage#938: with the first line's output count, the reply would be taken for part of the result."""
    chat.calls([("Read", {"file_path": "a.py"}, text(900))], text(500)).reply()
    assert audit(chat).source("file", "/work/app/a.py")["tokens"] == 900


def test_a_file_pays_the_rate_of_the_cache_it_was_written_to(chat, audit):
    """phuryn/claude-usage#162."""
    read(chat, "a.py", 5000)
    fresh = chat.context - chat.cached
    report = audit(chat.reply(usage=Usage(0, 2, chat.cached, fresh, fresh)))
    assert Decimal(report.source("file", "/work/app/a.py")["usd"]) == 5000 * Decimal("6e-6")


def test_a_file_pays_the_long_context_and_priority_rates(scratch_state, audit):
    """codeburn#1075."""

    def rate(before, **settings):
        chat = Codex(scratch_state).settings(**settings).prompt("Look.")
        chat.context += before
        chat.call("exec_command", {"cmd": "cat a.py"}, text(1000)).reply()
        return Decimal(audit(chat).source("file", "/work/app/a.py")["usd"]) * 1000

    assert (rate(0), rate(300_000), rate(0, service_tier="priority")) == (Decimal("2.5"), 5, 5)


def test_an_advisor_is_a_side_request(chat, audit, command):
    """ccusage#1115."""
    advice = {"type": "advisor_message", "model": "claude-opus-4-6", "input_tokens": 9000, "output_tokens": 100}
    chat.reply(iterations=[advice]).save()
    report = audit()
    assert report.source("aside", "advisor")["tokens"] == 9100 and report.usd() == bill(command)


def test_workers_give_the_same_report(scratch_state, audit, monkeypatch):
    for agent in EVERY:
        chat = agent(scratch_state).prompt("Look.").call("read", {"path": "/a.py"}, text(5000)).reply()
        chat.save(), idle(chat.fork(), 12).save()
    alone = audit()
    (paths.cache() / "audit.sqlite3").unlink()
    monkeypatch.setattr(pool, "WORTH_SPREADING", 0)
    assert audit() | {"price_data": 0} == alone | {"price_data": 0}


def test_a_second_audit_reads_only_what_has_changed(chat, scratch_state, audit, monkeypatch):
    from bridge.transcripts import readers

    Claude(scratch_state).prompt("Hello.").reply().save(), chat.reply().save()
    audit()
    opened, events = [], readers.events
    monkeypatch.setattr(readers, "events", lambda each, details: opened.append(each.path) or events(each, details))
    path = read(chat.prompt("More."), "a.py", 900).reply().save()
    assert (audit()["requests"], opened) == (4, [str(path)])


def test_new_prices_are_not_answered_from_the_store(chat, audit):
    chat.reply().save()
    before = audit().usd()
    files.write_record(
        paths.config() / "prices.json", 1, {"models": {chat.model: {"rates": {"input": 1000, "output": 1}}}}
    )
    assert audit().usd() > 100 * before


def test_a_store_that_is_damaged_busy_or_unwritable_changes_nothing(chat, audit):
    read(chat, "a.py", 900).reply().save()
    expected, store = audit()["sources"], paths.cache() / "audit.sqlite3"
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE results_2 SET result = x'7b'")
    assert audit()["sources"] == expected
    store.write_bytes(b"not a database" * 500)
    assert audit()["sources"] == audit()["sources"] == expected
    with files.locked(store.with_suffix(".sqlite3.lock"), wait=0):
        assert audit()["sources"] == expected
    files.remove(paths.cache())
    paths.cache().write_text("a file in the folder's place")
    assert audit()["sources"] == expected


def test_the_store_holds_no_content_and_no_credential(chat, audit):
    chat.call("Bash", {"command": f"curl -H 'x-api-key: {KEY}' localhost"}, text(5000, "private"))
    idle(chat.call("Bash", {"command": f"grep --unknown value {KEY} a.py"}, text(300)).reply(), 12).save()
    report, stored = audit(), (paths.cache() / "audit.sqlite3").read_bytes()
    assert report.findings("large_result")[0]["call"] == "curl -H 'x-api-key: [masked]' localhost"
    assert b"curl" in stored and b"private" not in stored and KEY not in json.dumps(report) + stored.decode("latin-1")


def test_a_damaged_line_is_reported_and_stops_nothing(chat, audit):
    path = read(chat, "a.py", 900).reply().save()
    path.write_bytes(b'{"type": "assist\n' + path.read_bytes())
    report = audit()
    assert report["notes"] == ["Skipped 1 damaged line."] and report.names("file") == {"/work/app/a.py"}


def test_says_why_usage_is_larger_once_an_agent_has_deleted_a_transcript(chat, scratch_state, audit, command):
    Claude(scratch_state).prompt("Hello.").reply().save()
    path = idle(chat.reply(), 2).save()
    assert bill(command) == audit().usd() and audit()["notes"] == []
    path.unlink()
    assert audit()["notes"] == ["`leadline usage` also counts 3 requests whose transcripts are gone."]


def test_the_first_releases_store_is_replaced(chat, audit):
    chat.reply().save()
    paths.cache().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(paths.cache() / "audit.sqlite3")) as database:
        database.execute("CREATE TABLE accounts_1 (place BLOB PRIMARY KEY, stamp TEXT, exceptions, claims, account)")
        assert audit()["requests"] == 1
        assert database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall() == [("results_2",)]
