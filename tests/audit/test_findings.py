from decimal import Decimal

import pytest

from tests.audit.chats import READ, WRITE, idle, read, text
from tests.transcripts.samples import Codex, Pi, Usage
from tests.transcripts.samples.chat import PREFIX

pytestmark = pytest.mark.libraries


def names(report, kind):
    return [finding["name"] for finding in report.findings(kind)]


def test_a_large_result_counts_only_if_it_is_carried_for_long(chat, audit):
    idle(read(read(chat, "early.py", 9000), "small.py", 500).reply(), 30)
    report = audit(read(chat.prompt("Now this."), "late.py", 40_000).reply())
    (finding,) = report.findings("large_result")
    assert (finding["name"], finding["usd"]) == (
        "/work/app/early.py",
        report.source("file", finding["name"])["carried_usd"],
    )
    assert finding["worth_fixing"] and "only the lines needed" in finding["advice"]


def test_findings_are_ranked_by_dollars_and_a_trifle_is_called_one(chat, audit):
    idle(read(chat, "big.py", 60_000).reply(), 40)
    report = audit(read(read(chat.prompt("Twice."), "a.py", 300), "a.py", 300).reply())
    dollars = [Decimal(finding["usd"]) for finding in report["findings"]]
    assert len(dollars) == 3 and dollars == sorted(dollars, reverse=True)
    last = report["findings"][-1]
    assert (last["kind"], last["tokens"], last["worth_fixing"]) == ("duplicate", 300, False)
    assert last["advice"] == "Not worth fixing."


def test_slices_are_no_duplicates_and_the_guess_stands_beside_the_measure(chat, audit, tmp_path):
    (file := tmp_path / "manifest.txt").write_text("x" * 64_000)
    for number in range(12):
        chat.call("Bash", {"command": f"grep key{number} {file}"}, text(250, f"key{number}"))
    report = audit(chat.reply())
    source = report.source("file", str(file))
    assert (source["tokens"], source["guess_tokens"], names(report, "duplicate")) == (3000, 192_000, [])


def test_a_small_repeat_or_one_after_a_compaction_is_no_duplicate(chat, audit):
    read(read(read(chat, "small.py", 200), "small.py", 200), "a.py", 900).reply().compact()
    assert names(audit(read(chat.prompt("Again."), "a.py", 900).reply()), "duplicate") == []


def test_codex_repeats_are_identical_despite_their_headers(scratch_state, audit):
    chat = Codex(scratch_state).prompt("Look.")
    for chunk in "a1", "b2":
        chat.call("exec_command", {"cmd": "cat a.py"}, f"Chunk ID: {chunk}\nWall time: 0.1\nOutput:\n{text(900)}")
    assert names(audit(chat.reply()), "duplicate") == ["/work/app/a.py"]


WRITES = [
    ("Write", {"file_path": "/work/app/a.py", "content": text(900)}),
    ("Bash", {"command": f"cat > a.py <<'EOF'\n{text(900)}\nEOF"}),
    ("apply_patch", {"input": f"*** Begin Patch\n*** Add File: a.py\n+{text(900)}\n*** End Patch"}),
]


@pytest.mark.parametrize("write", WRITES, ids=lambda write: write[0])
def test_reading_back_a_file_just_written(write, chat, audit):
    chat.call(*write, "Done.").call("Bash", {"command": "sed -n '1,200p' a.py"}, text(900)).reply()
    assert names(audit(chat), "read_after_write") == ["/work/app/a.py"]


def test_reading_all_of_a_known_file_after_an_edit(chat, audit):
    read(chat, "a.py", 900).call("Edit", {"file_path": "a.py"}, "Done.")
    chat.call("Edit", {"file_path": "unseen.py"}, "Done.")
    report = audit(read(read(chat, "a.py", 950), "unseen.py", 900).reply())
    assert names(report, "read_after_write") == ["/work/app/a.py"]


@pytest.mark.parametrize("between", ["a slice", "a compaction", "many requests", "a failed write"])
def test_no_reading_back_after(between, chat, audit):
    chat.call(*WRITES[0], "Done.")
    if between == "a failed write":
        chat.records[-1]["message"]["content"][0]["is_error"] = True
    elif between == "a compaction":
        chat.reply().compact()
    elif between == "many requests":
        idle(chat.reply(), 12)
    chat.call("Read", {"file_path": "a.py", "offset": 40 * (between == "a slice")}, text(900)).reply()
    assert names(audit(chat), "read_after_write") == []


def test_a_miss_costs_the_premium_over_a_cache_read(chat, audit):
    read(chat, "a.py", 50_000).reply()
    sent = chat.cached
    (miss,) = audit(idle(chat.wait(600), 1)).findings("cache_miss")
    assert (miss["name"], miss["tokens"]) == ("pause of 5 to 60 minutes", sent)
    assert Decimal(miss["usd"]) == sent * (WRITE - READ)


def switch(chat):
    chat.model, chat.cached = "claude-opus-4-6", 0


def lose_prefix(chat):
    chat.cached = 0


def then_lose_prefix(event):
    return lambda chat: (event(chat), lose_prefix(chat))


def resume(chat):
    return chat.add("progress", data={"type": "hook_progress", "hookName": "SessionStart:resume"})


def clear_with_a_marker(chat):
    call = next(each for each in chat.records if each["type"] == "assistant")["message"]["content"][0]["id"]
    chat.add("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": [call]})
    chat.context -= 20_000


def shapes(*each):
    records = [{"type": "api-request-shape", "shape": {"system": it, "tools": [{"name": tool}]}} for it, tool in each]
    return lambda chat: chat.records.extend(records)


def lose_the_rest(chat):
    chat.cached = PREFIX


def clear_a_result(chat):
    chat.context, chat.cached = chat.context - 20_000, PREFIX


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (lambda chat: chat.wait(4000), "pause of over an hour"),
        (switch, "change of model or mode"),
        (lose_prefix, "no cause in the transcript"),
        (then_lose_prefix(resume), "the conversation was resumed"),
        (then_lose_prefix(clear_with_a_marker), "old results were cleared"),
        (then_lose_prefix(lambda chat: chat.call("ToolSearch", {}, "")), "a tool was loaded"),
        (then_lose_prefix(lambda chat: chat.call("Skill", {"skill": "a"}, "")), "a skill was loaded"),
        (then_lose_prefix(shapes(("Be brief.", "Read"), ("Be brief.", "Edit"))), "the tools changed"),
        (then_lose_prefix(shapes(("Be brief.", "Read"), ("Be kind.", "Read"))), "the system prompt changed"),
        (then_lose_prefix(lambda chat: idle(resume(chat), 1)), "no cause in the transcript"),
        (resume, None),
        (clear_a_result, "earlier context changed"),
        (lose_the_rest, "no cause in the transcript"),
        (lambda chat: chat.compact(), None),
        (lambda chat: chat.wait(200), None),
    ],
)
def test_names_the_cause_of_a_miss(event, cause, chat, audit):
    event(read(read(chat, "a.py", 20_000), "b.py", 20_000).reply())
    assert names(audit(idle(chat, 2)), "cache_miss") == ([cause] if cause else [])


@pytest.mark.parametrize(
    ("reason", "cause"),
    [
        ("tools_changed", "the tools changed"),
        ("system_changed", "the system prompt changed"),
        ("messages_changed", "earlier context changed"),
        ("model_changed", "change of model or mode"),
        ("unavailable", "a skill was loaded"),
    ],
)
def test_a_recorded_diagnosis_comes_before_a_mere_sign(reason, cause, chat, audit):
    lose_prefix(read(chat, "a.py", 20_000).call("Skill", {"skill": "a"}, ""))
    chat.reply().records[-1]["message"]["diagnostics"] = {"cache_miss_reason": {"type": reason}}
    assert names(audit(idle(chat, 2)), "cache_miss") == [cause]


def test_a_group_and_its_costliest_case_each_have_their_own_figure(chat, audit):
    idle(read(chat, "a.py", 20_000).reply().wait(600), 1)
    read(chat.prompt("More."), "b.py", 30_000).reply()
    sent = chat.cached
    (miss,) = audit(idle(chat.wait(600), 1)).findings("cache_miss")
    assert miss["times"] == 2 and Decimal(miss["usd"]) > Decimal(miss["case_usd"]) == sent * (WRITE - READ)


def test_a_provider_without_caching(scratch_state, audit):
    chat = Pi(scratch_state)
    for _ in range(5):
        chat.prompt("Go on.").reply(usage=Usage(chat.context, 2))
    assert names(audit(chat), "cache_miss") == ["no prompt caching"]


def test_the_prefix_and_the_instructions_beside_it_are_findings(chat, audit):
    chat.attach("nested_memory", text(900), path="CLAUDE.md").attach("file", text(900), filename="mentioned.py")
    report = audit(idle(chat.reply(), 20))
    finding, instructions = report.findings("prefix")
    assert finding["tokens"] == pytest.approx(PREFIX, rel=0.05)
    assert instructions["name"] == "/work/app/CLAUDE.md" and instructions["advice"].startswith("Shorten this file")
    assert finding["usd"] == report.source("prefix", "Claude Code")["usd"]
