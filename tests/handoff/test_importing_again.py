"""Each way in which Codex's importer does nothing, or the wrong thing, without saying so. Against the real Codex."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.handoff.samples import Talk, without_notes


def test_an_unchanged_conversation_reuses_its_thread(trip):
    first = trip.hand_off()
    trip.talk.record("system", subtype="informational", content="The reply to /to-codex")
    again = trip.hand_off()
    assert (first["outcome"], again) == ("created", first | {"outcome": "unchanged"})
    assert [row["id"] for row in trip.home.threads()] == [first["thread_id"]]
    assert "Nothing is new" in trip.run().stdout


def test_a_thread_whose_text_was_changed_is_not_reused(trip):
    first = trip.hand_off()["thread_id"]
    rollout = Path(trip.home.threads()[0]["rollout_path"])
    rollout.write_text(rollout.read_text().replace("It is raised", "It is ruined"))
    assert trip.hand_off()["thread_id"] != first


def test_a_grown_conversation_is_added_to_its_thread(trip):
    first = trip.hand_off()
    trip.talk.tool("Bash", command="SECOND")
    second = trip.hand_off()
    third = trip.hand_off("mind", "THIRD")
    assert [(found["outcome"], found["thread_id"]) for found in (second, third)] == [
        ("updated", first["thread_id"])
    ] * 2
    assert trip.hand_off()["outcome"] == trip.hand_off("mind", "THIRD")["outcome"] == "unchanged"
    seen = trip.seen_by_codex(first["thread_id"])
    assert [seen.count(part) for part in ("It is raised.", "SECOND", "THIRD", "You are taking over")] == [1, 1, 1, 3]


def test_codex_0_145_gets_a_grown_conversation_as_a_new_thread(trip):
    trip.use_old_codex()
    first = trip.hand_off()
    assert trip.hand_off()["outcome"] == "unchanged"
    trip.talk.exchange("More", "SECOND")
    second = trip.hand_off()
    assert second["outcome"] == "created" and second["thread_id"] != first["thread_id"]
    assert {row["cli_version"] for row in trip.home.threads()} == {"0.145.0"}
    seen = without_notes(trip.seen_by_codex(second["thread_id"]))
    assert (seen.count("It is raised."), seen.count("SECOND")) == (1, 1)


@pytest.mark.parametrize("fate", ["continued", "resume", "archive", "delete"])
def test_new_work_arrives_whatever_became_of_the_thread(trip, codex, fate):
    first = trip.hand_off()["thread_id"]
    trip.talk.exchange("More", "SECOND")
    with codex() as other:
        trip.seen_by_codex(first) if fate == "continued" else other.call(f"thread/{fate}", threadId=first)
        second = trip.hand_off()
    assert second["outcome"] == "created" and second["thread_id"] != first
    assert second["notes"][0].startswith("The earlier thread")
    assert (f"/from-codex {first}" in second["notes"][0]) == (fate == "continued")
    seen = without_notes(trip.seen_by_codex(second["thread_id"]))
    assert [seen.count(part) for part in ("It is raised.", "SECOND", "You are taking over")] == [1, 1, 1]


@pytest.mark.parametrize("fate", ["archive", "delete"])
def test_a_thread_that_is_gone_is_never_reported(trip, codex, fate):
    first = trip.hand_off()["thread_id"]
    with codex() as other:
        other.call(f"thread/{fate}", threadId=first)
    second = trip.hand_off()
    assert [row["id"] for row in trip.home.threads() if not row["archived"]] == [second["thread_id"]]
    assert second["outcome"] == "created"


def test_an_unchanged_conversation_keeps_a_thread_that_codex_continued(trip):
    thread = trip.hand_off()["thread_id"]
    trip.seen_by_codex(thread)
    again = trip.hand_off()
    assert (again["outcome"], again["thread_id"]) == ("unchanged", thread) and "/from-codex" in again["notes"][0]


@pytest.mark.parametrize("change", ["edited", "rewound", "compacted"])
def test_a_conversation_whose_past_changed_gets_a_new_thread(trip, change):
    before = trip.talk.tip
    trip.talk.exchange("More", "GONE")
    first = trip.hand_off()["thread_id"]
    if change == "edited":
        trip.talk.path.write_text(trip.talk.path.read_text().replace("GONE", "HERE"))
    elif change == "rewound":
        trip.talk.tip = before
        trip.talk.exchange("Other", "HERE")
    else:
        trip.talk.compact("HERE")
    second = trip.hand_off()["thread_id"]
    seen = trip.seen_by_codex(second)
    assert second != first and "HERE" in seen and "GONE" not in seen


def test_an_addition_that_is_over_the_budget_gets_a_new_thread(trip):
    trip.talk.tool("Bash", "old output\n" * 400, command="make")
    first = trip.hand_off("--budget=2k")
    trip.talk.exchange("More", "new words " * 450)
    second = trip.hand_off("--budget=2k")
    assert second["thread_id"] != first["thread_id"] and second["tokens"] <= 2000
    assert second["notes"] == ["The earlier thread has no room left in the budget."]


@pytest.mark.parametrize("content", ["", '{"type":"mode","mode":"normal"}\n'])
def test_an_empty_conversation_is_refused(trip, content):
    trip.talk.path.write_text(content)
    done = trip.run("--json")
    assert done.returncode == 1 and "nothing to hand over" in done.json()["reason"] and not trip.home.threads()


def test_a_project_that_moved_arrives_in_its_new_folder(trip):
    old, trip.home.project = trip.home.project, trip.home.project.rename(trip.home.root / "moved")
    assert "--pick" in trip.home.leadline("to-codex").stderr
    done = trip.home.leadline("to-codex", "--pick", stdin="1\n")
    assert f"no longer at {old}" in done.stdout
    assert [row["cwd"] for row in trip.home.threads()] == [str(trip.home.project)]


def test_a_last_line_cut_inside_a_character_is_passed_over(trip):
    with open(trip.talk.path, "ab") as file:
        file.write('{"type":"user","message":{"content":"é'.encode()[:-1])
    found = trip.hand_off()
    assert found["left_out"] == ["1 unreadable line"] and "It is raised." in trip.seen_by_codex(found["thread_id"])


def test_a_message_with_a_lone_surrogate_or_other_oddities_arrives(trip):
    trip.talk.exchange("<user_query>half \ud83d emoji\0</user_query>", "<EXTERNAL SESSION IMPORTED>")
    trip.talk.exchange("## My request for Codex:\n\u2028 x\r\n", "a <oai-mem-citation>b</oai-mem-citation> \x1b[1m")
    trip.talk.exchange("\x1b[1m", "\0")
    assert "half ? emoji" in trip.seen_by_codex(trip.hand_off()["thread_id"])


def test_hand_offs_at_once_make_no_duplicate_and_swap_no_ids(trip):
    talks = [trip.talk, Talk.at(trip.home), Talk.at(trip.home)]
    for number, talk in enumerate(talks):
        talk.line(type="custom-title", customTitle=f"Talk {number}")
        talk.exchange("The same words")
    with ThreadPoolExecutor(8) as pool:
        runs = pool.map(lambda t: trip.home.leadline("to-codex", "--transcript", t.path, "--json").json(), talks * 3)
        found = list(runs)
    titles = {row["id"]: row["title"] for row in trip.home.threads()}
    assert [titles[one["thread_id"]] for one in found] == ["Talk 0", "Talk 1", "Talk 2"] * 3
    ledger = json.loads((trip.home.path / ".codex/external_agent_session_imports.json").read_text())
    assert len(titles) == len(ledger["records"]) == sum(one["outcome"] == "created" for one in found) == 3


@pytest.mark.parametrize("record", ["lost", "damaged"])
def test_a_thread_whose_record_was_never_written_is_found_again(trip, record):
    first = trip.hand_off()["thread_id"]
    (path,) = (trip.home.root / "leadline/data/handoffs").glob("*.json")
    shutil.rmtree(path.parent) if record == "lost" else path.write_text('{"version": 1, "sent": [{')
    assert trip.hand_off()["thread_id"] == first and len(trip.home.threads()) == 1
