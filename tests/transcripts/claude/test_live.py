import io
import random

import pytest

from bridge.system import lines
from bridge.system.errors import LeadlineError
from bridge.transcripts.claude import live
from tests.handoff.samples import Talk


@pytest.fixture
def talk(tmp_path):
    return Talk(tmp_path / "session.jsonl", tmp_path)


def told(branch):
    """A word for each live message, oldest first."""
    contents = [live.blocks(record["message"]["content"])[0] for record in branch if "message" in record]
    return [(block.get("text") or block.get("content") or block["id"]).split()[-1] for block in reversed(contents)]


def test_a_rewound_branch_is_not_live(talk):
    kept = talk.exchange("one", "two")
    talk.exchange("dead", "gone")
    talk.tip = kept
    talk.exchange("three", "four")
    branch = live.Branch(talk.path)
    assert (told(branch), branch.rewound) == (["one", "two", "three", "four"], 1)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1)])
def test_parallel_calls_and_their_results_are_all_live(talk, order):
    talk.user("go")
    calls = [talk.call("Bash", f"call{n}", "one-reply") for n in range(3)]
    for n in order:
        talk.tip = calls[n]
        talk.result(f"call{n}", f"result{n}")
    talk.say("end")
    words = told(live.Branch(talk.path))
    assert [word for word in words if "result" not in word] == ["go", "call0", "call1", "call2", "end"]
    assert sorted(word for word in words if "result" in word) == ["result0", "result1", "result2"]


def test_reading_stops_at_the_last_compaction(talk):
    talk.exchange("old")
    talk.compact("first")
    talk.compact("summary")
    talk.exchange("new", "end")
    branch = live.Branch(talk.path)
    assert (told(branch), branch.compacted) == (["summary", "new", "end"], True)
    assert live.first_prompt(talk.path) == "old"


@pytest.mark.parametrize("form", ["preservedMessages", "preservedSegment"])
@pytest.mark.parametrize("goes_on_from", ["summary", "kept"])
def test_messages_that_a_compaction_kept_follow_its_summary(talk, form, goes_on_from):
    talk.exchange("old")
    head, tail = talk.user("kept1"), talk.say("kept2")
    talk.tip = None
    kept = {"anchorUuid": "anchor", "uuids": [head, tail], "headUuid": head, "tailUuid": tail}
    boundary = talk.record("system", subtype="compact_boundary", compactMetadata={form: kept})
    talk.line(type="user", uuid="anchor", parentUuid=boundary, isCompactSummary=True, message={"content": "summary"})
    talk.tip = "anchor" if goes_on_from == "summary" else tail
    talk.user("new")
    assert told(live.Branch(talk.path)) == ["summary", "kept1", "kept2", "new"]


def test_a_child_written_before_its_parent_keeps_its_place(talk):
    talk.exchange("one", "two")
    talk.exchange("three", "four")
    one, two, three, four = talk.path.read_bytes().splitlines(keepends=True)
    talk.path.write_bytes(one + three + two + four)
    assert told(live.Branch(talk.path)) == ["one", "two", "three", "four"]


def test_a_damaged_line_loses_only_itself(talk):
    for number in range(3):
        talk.exchange(f"q{number}", f"a{number}")
    rows = talk.path.read_bytes().splitlines()
    rows[2] = rows[2][:40]
    talk.path.write_bytes(b"\n".join(rows) + '\n{"type":"user","message":{"content":"é'.encode()[:-1])
    branch = live.Branch(talk.path)
    assert (told(branch), branch.damaged, branch.rewound) == (["q0", "a0", "a1", "q2", "a2"], 2, 0)


def test_a_mark_blank_lines_and_windows_line_ends_change_nothing(talk):
    talk.exchange("one", "two")
    talk.path.write_bytes(b"\xef\xbb\xbf" + talk.path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    branch = live.Branch(talk.path)
    assert (told(branch), branch.damaged) == (["one", "two"], 0)


def test_a_subagents_records_and_late_progress_are_not_the_end(talk):
    first = talk.user("one")
    talk.say("two")
    talk.user("aside", isSidechain=True)
    talk.tip = first
    talk.record("progress")
    assert told(live.Branch(talk.path)) == ["one", "two"]


def test_records_that_name_each_other_as_parents_end(talk):
    talk.line(type="user", uuid="a", parentUuid="b", message={"content": "one"})
    talk.line(type="user", uuid="b", parentUuid="a", message={"content": "two"})
    assert told(live.Branch(talk.path)) == ["one", "two"]


def test_what_is_added_during_reading_is_left_for_next_time(talk):
    talk.exchange("one", "two")
    records = iter(live.Branch(talk.path))
    latest = next(records)
    talk.user("three")
    assert told([latest, *records]) == ["one", "two"]


def test_any_tree_gives_the_path_from_its_last_record_to_its_root(tmp_path):
    chance = random.Random(3)
    for number in range(30):
        talk, paths = Talk(tmp_path / f"{number}.jsonl", tmp_path), {None: []}
        for word in map(str, range(25)):
            parent = talk.tip = talk.tip if chance.random() < 0.8 else chance.choice(list(paths))
            paths[talk.user(word)] = [*paths[parent], word]
        assert told(live.Branch(talk.path)) == paths[talk.tip]


def test_lines_backwards_are_the_lines_forwards_at_any_chunk_size(monkeypatch):
    chance = random.Random(5)
    for _ in range(500):
        monkeypatch.setattr(lines, "_CHUNK", chance.randint(1, 9))
        data = bytes(chance.choices(b"ab\n", k=chance.randint(0, 30)))
        found = list(lines.backwards(io.BytesIO(data), len(data)))[::-1]
        assert [line for _, line in found] == data.split()
        assert all(data.startswith(line, offset) for offset, line in found)


def test_an_endless_line_is_refused(talk, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST", 1 << 19)
    talk.path.write_bytes(b"x" * (1 << 20))
    with pytest.raises(LeadlineError, match="no transcript"):
        list(live.Branch(talk.path))
