import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
import zstandard

from bridge.audit import cleanup
from bridge.system import pool
from bridge.transcripts import readers
from bridge.usage import history, store
from bridge.usage.index import duplicates, reading
from tests.rig import ROOT
from tests.transcripts.samples import (
    EVERY,
    START,
    Claude,
    Codex,
    OpenCode,
    OpenCode2,
    OpenCodeFiles,
    Pi,
    Usage,
    grow,
    total,
)

pytestmark = pytest.mark.libraries


def counted(report):
    return [report["total"][name] for name in ("requests", "input", "output", "cache_read", "cache_write")]


def billed(*chats):
    usages = [usage for chat in chats for usage in chat.billed]
    return [len(usages), *total(usages)[:4]]


def by_conversation(usage):
    return {row["conversation"]: row["requests"] for row in usage("--by", "conversation")["rows"]}


@pytest.mark.parametrize("agent", EVERY)
def test_a_fork_pays_only_for_its_own_requests_whichever_is_read_first(agent, scratch_state, usage):
    chat = agent(scratch_state).prompt("Go.").reply().prompt("More.").reply()
    fork = chat.fork().prompt("Otherwise.").reply()
    fork.save()
    assert by_conversation(usage) == {fork.id: 3}  # with no original, the copies are the only record
    chat.save()
    assert by_conversation(usage) == {chat.id: 2, fork.id: 1}
    assert counted(usage()) == billed(chat, fork)


@pytest.mark.parametrize("agent", [Claude, Codex, Pi])
def test_a_transcript_that_grows_by_any_steps_gives_the_same_totals(agent, scratch_state, report):
    chat = agent(scratch_state)
    for _ in range(6):
        chat.prompt("Go.").calls([("read", {}, "A" * 2000), ("read", {}, "B")], "Looking.").reply()
    whole, chance, end = chat.save().read_bytes(), random.Random(1), 0
    while end < len(whole):
        end = whole.index(b"\n", end) + 1 if chance.random() < 0.8 else end + chance.randrange(900)
        chat.path.write_bytes(whole[:end])
        found = report("model", "conversation")
    assert (counted(found), found["notes"], len(found["rows"])) == (billed(chat), [], 1)


def test_what_was_read_is_not_read_again_unless_the_file_was_rewritten(scratch_state, usage):
    chat = Claude(scratch_state).prompt("Go.").reply(usage=Usage(5, 11)).prompt("x" * 9000)
    chat.save()
    usage()
    chat.records[1]["message"]["usage"]["output_tokens"] = 99
    chat.reply(usage=Usage(5, 1)).save()
    assert usage()["total"]["output"] == 12
    del chat.records[0]
    chat.save()
    assert usage()["total"]["output"] == 100


@pytest.mark.parametrize("piece", [97, 1000, 5000])
def test_a_large_transcript_read_in_pieces_gives_the_same_and_can_grow(piece, scratch_state, usage, monkeypatch):
    monkeypatch.setattr(reading, "PIECE", piece)
    chat = Claude(scratch_state)
    for _ in range(5):
        chat.prompt("Go.").calls([("Read", {}, "A" * 900), ("Read", {}, "B")], "Looking.").records.append("damaged")
    path = chat.save()
    assert len(reading.jobs(readers.find()[0], 1, None)) > 2
    assert (counted(usage()), usage()["damaged_lines"]) == (billed(chat), {str(path): 5})
    chat.reply().save()
    assert (by_conversation(usage), usage()["damaged_lines"]) == ({chat.id: 6}, {str(path): 5})


def test_history_outlives_its_transcripts_and_goes_only_when_asked(scratch_state, usage):
    chat = Claude(scratch_state).prompt("Go.").reply()
    chat.save()
    before = usage()["rows"]
    chat.path.unlink()
    cleanup.clean()
    assert (usage()["rows"], history.deleted(readers.find())) == (before, 1)
    assert cleanup.forget_history() > 0
    assert (history.deleted([]), usage()["rows"]) == (0, [])


def test_a_rollout_that_is_archived_and_compressed_counts_once(scratch_state, usage):
    chat = Codex(scratch_state).prompt("Go.").reply()
    chat.save()
    usage()
    (archive := scratch_state / ".codex/archived_sessions").mkdir()
    (archive / f"{chat.path.name}.zst").write_bytes(
        zstandard.compress(chat.prompt("More.").reply().save().read_bytes())
    )
    chat.path.unlink()
    assert (counted(usage()), history.deleted(readers.find())) == (billed(chat), 0)


def test_old_opencode_files_beside_their_database_count_once(scratch_state, usage):
    chat, migrated = OpenCodeFiles(scratch_state).prompt("Go.").reply(), OpenCode(scratch_state)
    vars(migrated).update(vars(chat))
    chat.save(), migrated.save()
    assert counted(usage()) == billed(chat)


def test_an_undone_opencode_step_stays_billed_once(scratch_state, usage):
    chat = OpenCode2(scratch_state).prompt("Go.").reply().name_itself(Usage(400, 9)).reply()
    chat.save()
    usage()
    chat.records.pop()
    chat.reply().save()
    assert counted(usage()) == billed(chat)


def test_copies_are_found_however_few_keys_are_held_at_once(scratch_state, usage, monkeypatch):
    monkeypatch.setattr(duplicates, "_AT_ONCE", 3)
    chance, chats = random.Random(2), [Pi(scratch_state).prompt("Go.").reply()]
    for number in range(12):
        chats.append(chance.choice(chats).fork().wait(900 * number).prompt("More.").reply().reply())
    for chat in chats:
        os.utime(chat.save(), (START, START + chance.randrange(99)))
    assert by_conversation(usage) == {chat.id: len(chat.billed) for chat in chats}


@pytest.mark.parametrize("agent", EVERY)
def test_the_index_holds_no_content_and_is_the_users_alone(agent, scratch_state, usage):
    agent(scratch_state).prompt("swordfish").call("bash", {"command": "swordfish"}, "swordfish").reply(
        "swordfish"
    ).save()
    assert usage()["total"]["requests"] == 2
    assert b"swordfish" not in store.path().read_bytes() and b"A title" not in store.path().read_bytes()
    assert store.path().stat().st_mode & 0o077 == 0


def test_a_file_whose_name_is_not_text_is_indexed(scratch_state, usage):
    path = Claude(scratch_state).reply().save()
    try:
        path.rename(path.with_name(os.fsdecode(b"caf\xe9.jsonl")))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert by_conversation(usage) == by_conversation(usage) == {"caf?": 1}


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 99, lambda data: data[: len(data) // 2]])
def test_a_damaged_index_is_set_aside_and_made_again(damage, scratch_state, usage):
    Claude(scratch_state).reply().save()
    before = usage()
    store.path().write_bytes(damaged := damage(store.path().read_bytes()))
    after = usage()
    (aside,) = store.path().parent.glob("*.damaged-*")
    assert (after["rows"], aside.read_bytes()) == (before["rows"], damaged)
    assert str(aside) in after["notes"][0]
    assert usage()["notes"] == []


def test_an_index_from_a_newer_release_is_left_alone(usage, printed):
    usage()
    with closing(sqlite3.connect(store.path())) as index:
        index.execute("PRAGMA user_version = 99")
    before = store.path().read_bytes()
    assert "Upgrade Leadline" in printed(status=1)
    assert store.path().read_bytes() == before


def test_a_state_folder_that_cannot_be_written_still_gives_history_and_news(scratch_state, usage):
    old, new = Claude(scratch_state).reply(), Pi(scratch_state).reply()
    old.save()
    usage()
    old.path.unlink()
    new.save()
    lock = store.path().with_name("usage.lock")
    lock.unlink()
    lock.mkdir()  # since permissions do not stop root
    report = usage()
    assert (counted(report), "could not be saved" in report["notes"][0]) == (billed(old, new), True)


class Runs:
    """Whole processes, on enough history that they start workers."""

    def __init__(self, home):
        self.home, self.index = home, Path(home.env["LEADLINE_HOME"], "data/usage.sqlite3")
        requests, usage = grow(home.path, pool.WORTH_SPREADING / 1e6 + 1)
        self.expected = [requests, *usage[:4]]

    def start(self, **options):
        command = [ROOT / "scripts/leadline", "usage", "--json"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=self.home.env, start_new_session=True, **pipes, **options)

    def finish(self, process):
        report = json.loads(process.communicate(timeout=100)[0])
        assert counted(report) == self.expected
        return report["notes"]

    def start_writing(self):
        self.index.unlink(missing_ok=True)
        process = self.start()
        while process.poll() is None and not self.index.exists():
            time.sleep(0.002)
        return process


def test_several_runs_at_once_agree(home):
    runs = Runs(home)
    assert [runs.finish(process) for process in [runs.start() for _ in range(8)]] == [[]] * 8


def test_a_run_killed_at_any_point_leaves_no_worker_and_the_next_one_is_right(home):
    runs = Runs(home)
    for delay in 0, 0.01, 0.05, 0.1, 0.15, 0.25:
        process = runs.start_writing()
        time.sleep(delay)
        process.kill()
        process.communicate(timeout=30)  # which ends only once the workers have let go of the pipes too
        assert runs.finish(runs.start()) == []


def test_ctrl_c_prints_no_traceback(home):
    runs = Runs(home)
    for delay in 0.02, 0.1:
        process = runs.start_writing()
        time.sleep(delay)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert runs.finish(runs.start()) == []


def test_a_full_disk_gives_the_right_totals_and_the_next_run_saves_them(home):
    runs = Runs(home)
    for room in 1000, 120_000:
        full = runs.start(preexec_fn=lambda room=room: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        assert "could not be saved" in runs.finish(full)[0]
    assert runs.finish(runs.start()) == []


@pytest.mark.parametrize("piece", [None, 700])
def test_a_relays_replies_count_once_wherever_a_reading_stops(piece, scratch_state, usage, monkeypatch):
    chat = Claude(scratch_state)
    for _ in range(3):
        chat.prompt("Go.").calls([("Read", {}, "A"), ("Read", {}, "B")], "Looking.").reply()
    lines = chat.through_relay("relay").save().read_bytes().splitlines(keepends=True)
    monkeypatch.setattr(reading, "PIECE", piece or reading.PIECE)
    for end in [len(lines)] if piece else range(1, len(lines) + 1):
        chat.path.write_bytes(b"".join(lines[:end]))
        report = usage()
    assert (counted(report), report["notes"]) == (billed(chat), [])


def test_usage_that_was_read_before_codex_named_its_model_is_corrected(scratch_state, usage):
    chat = Codex(scratch_state)
    chat.has_records = False
    chat.reply().save()
    assert usage()["unpriced"] == ["unknown"]
    chat.prompt("Go.").reply().save()
    assert (counted(usage()), usage()["unpriced"]) == (billed(chat), [])
