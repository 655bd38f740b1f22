import sqlite3
from contextlib import closing

import pytest

from bridge.transcripts import readers
from bridge.transcripts.opencode import database
from tests.transcripts.samples import OpenCode, OpenCode2, OpenCodeFiles, Usage
from tests.transcripts.samples.reading import items, prompts, read, requests, usage

pytestmark = pytest.mark.libraries


@pytest.mark.parametrize("version", [OpenCode, OpenCode2, OpenCodeFiles])
def test_reasoning_is_added_to_output(version, scratch_state):
    """OpenCode 2 has other tables: ccusage#1644"""
    chat = version(scratch_state).prompt("Go.").reply(usage=Usage(800, 50, 1200, reasoning=20))
    assert list(map(usage, requests(chat))) == chat.billed


def test_reasoning_is_not_added_where_the_total_shows_it_within_output(scratch_state):
    chat = OpenCode(scratch_state).reply(usage=Usage(800, 50, reasoning=20))
    chat.records[0][1]["tokens"]["output"] = 50
    assert requests(chat)[0].output == 50


def test_what_only_the_totals_of_version_2_hold_is_a_request_of_no_known_model(scratch_state):
    chat = OpenCode2(scratch_state).prompt("Go.").reply().name_itself(Usage(400, 9))
    title = requests(chat)[-1]
    assert (usage(title), title.model, title.aside) == (Usage(400, 9), "unknown", "title")


def test_an_upgraded_database_counts_a_migrated_message_once(scratch_state):
    old = OpenCode(scratch_state).prompt("Go.").reply()
    old.save()
    new = OpenCode2(scratch_state)
    vars(new).update(vars(old))
    assert list(map(usage, requests(new.prompt("More.").reply()))) == new.billed


@pytest.mark.parametrize("version", [OpenCode, OpenCode2])
def test_a_compaction_keeps_its_tail(version, scratch_state):
    chat = version(scratch_state).prompt("Go.").reply().prompt("Kept.")
    assert prompts(chat.compact("In short.", keep_from=chat.records[-1][0]).reply())[-1] == ["Kept.", "In short."]


def test_a_pruned_result_leaves_the_context_when_it_was_pruned(scratch_state):
    chat = OpenCode(scratch_state).prompt("Go.").call("read", {}, "Long.").reply("One.")
    chat.records[1][2][0]["state"]["time"] = {"compacted": (chat.now + 1) * 1000}
    assert prompts(chat.reply())[1:] == [["Go.", "read", "Long."], ["Go.", "read", "One."]]


def test_a_failed_call_gives_its_error(scratch_state):
    chat = OpenCode(scratch_state).call("read", {}, "")
    chat.records[0][2][0]["state"] = {"status": "error", "input": {}, "error": "No such file."}
    assert [(item.text, item.failed) for item in items(chat, "result")] == [("No such file.", True)]


def test_a_damaged_row_is_counted(scratch_state):
    chat = OpenCode(scratch_state).prompt("Go.").reply()
    with closing(sqlite3.connect(chat.save())) as connection, connection:
        connection.execute("INSERT INTO message VALUES ('bad', ?, 0, 0, '{\"role\": ')", (chat.id,))
    assert (len(requests(chat)), read(chat)[1].damaged) == (1, 1)


def test_the_credential_tables_cannot_be_read_and_nothing_is_written(scratch_state):
    chat = OpenCode(scratch_state).prompt("Go.").reply()
    before = chat.save().read_bytes()
    with database.opened(str(chat.path)) as connection:
        with pytest.raises(sqlite3.DatabaseError, match="prohibited"):
            connection.execute("SELECT secret FROM credential")
        with pytest.raises(sqlite3.OperationalError, match="readonly"):
            connection.execute("DELETE FROM message")
    assert len(readers.everything().transcripts) == 1
    assert (list(chat.path.parent.iterdir()), chat.path.read_bytes()) == ([chat.path], before)


def test_a_database_in_use_is_read_with_what_is_still_in_its_log(scratch_state):
    chat = OpenCode(scratch_state).prompt("Go.").reply()
    with closing(sqlite3.connect(chat.save())) as running:
        running.execute("SELECT * FROM session").fetchall()
        assert len(requests(chat.reply())) == 2
        assert chat.path.with_name("opencode.db-wal").stat().st_size


def test_a_broken_database_is_named_and_the_others_are_read(scratch_state):
    path = OpenCode(scratch_state).prompt("Go.").reply().save()
    path.with_name("opencode-dev.db").write_text("not a database" * 99)
    found = readers.everything()
    assert (len(found.transcripts), found.unreadable) == (1, [str(path.with_name("opencode-dev.db"))])
