import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from bridge.handoff import records
from bridge.handoff.codex import work
from bridge.handoff.records import Fingerprint
from bridge.transcripts.claude import live
from tests.handoff.samples import TOKEN, Talk, without_notes
from tests.rig import Tool

UNSANDBOXED = "--sandbox=danger-full-access"


def patch(name, line):
    tool = Tool("apply_patch")
    tool.arguments = f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch"
    return tool


def codex_works(home, thread, tag, *more):
    home.openai.script(Tool("exec_command", cmd=f"echo OUTPUT_{tag} | tr T t"), *more, f"REPLY_{tag}")
    if thread:
        return home.codex_resume(thread, f"PROMPT_{tag}", UNSANDBOXED).session_id
    return home.codex_exec(f"PROMPT_{tag}", UNSANDBOXED).session_id


def counts(messages, *tags):
    text = without_notes(json.dumps(messages))
    return {text.count(f"{fact}_{tag}") for tag in tags for fact in ("PROMPT", "OUtPUt", "REPLY")}


def seen_by_claude(home):
    return home.anthropic.requests[-1]["messages"]


def texts(messages):
    return [block.get("text", "") for message in messages for block in live.blocks(message["content"])]


def slash(trip, arguments=""):
    fields = {"command_name": "leadline:from-codex", "command_args": arguments, "transcript_path": trip.talk.path}
    return trip.home.hook("UserPromptExpansion", **fields)["reason"]


def next_prompt(trip):
    """Does what Claude Code does with a prompt, and returns what the hook added."""
    reply = trip.home.hook("UserPromptSubmit", prompt="Go on", session_id=trip.talk.path.stem)
    context = reply.get("hookSpecificOutput", {}).get("additionalContext", "")
    trip.talk.user("Go on")
    trip.talk.attach("hook_additional_context", content=[context], hookEvent="UserPromptSubmit")
    return context


def test_three_round_trips_through_slash_commands_repeat_nothing(home):
    home.install_plugin()
    home.anthropic.script("CLAUDE_0")
    session = home.claude("Start").session_id
    for trip in "123":
        thread = re.search(r"threads/(\S+)", home.claude("/to-codex --open none", resume=session).text)[1]
        codex_works(home, thread, trip)
        assert counts(home.openai.requests[-1]["input"], *"123"[: int(trip) - 1]) <= {1}
        assert json.dumps(home.openai.requests[-1]["input"]).count("You are taking over") == 1
        requests = len(home.anthropic.requests)
        assert "next prompt" in home.claude("/from-codex", resume=session).text
        assert len(home.anthropic.requests) == requests
        home.anthropic.script(f"CLAUDE_{trip}")
        home.claude("Go on", resume=session)
    assert counts(seen_by_claude(home), *"123") == {1}
    assert [without_notes(json.dumps(seen_by_claude(home))).count(f"CLAUDE_{n}") for n in "012"] == [1, 1, 1]


def test_three_round_trips_through_new_conversations_repeat_nothing_and_change_no_transcript(home):
    home.anthropic.script(Tool("Write", file_path=str(home.project / "a.txt"), content="WRITTEN"), "CLAUDE_0")
    session = home.claude("Start").session_id
    for trip in "123":
        before = home.transcript(session).read_bytes()
        codex_works(home, home.leadline("to-codex", "--json").json()["thread_id"], trip)
        given = json.dumps(home.openai.requests[-1]["input"])
        assert (given.count("You are taking over"), given.count("WRITTEN")) == (1, 1) and "- " + str(
            home.project
        ) in given
        back = home.leadline("from-codex", "--json").json()
        assert home.transcript(session).read_bytes() == before
        assert (back["outcome"], back["resume_command"]) == ("created", f"claude --resume {back['session_id']}")
        home.anthropic.script(f"CLAUDE_{trip}")
        home.claude("Go on", resume=(session := back["session_id"]))
    seen = without_notes(json.dumps(seen_by_claude(home)))
    assert counts(seen_by_claude(home), *"123") == {1}
    assert {seen.count(part) for part in ("CLAUDE_0", "CLAUDE_1", "CLAUDE_2", "WRITTEN", "You are taking over")} == {1}


@pytest.mark.parametrize("version", ["today's", "0.145"])
def test_a_thread_that_began_in_codex_arrives_with_its_changes_and_masked(trip, version):
    home = trip.home
    if version == "0.145":
        trip.use_old_codex()
    (home.project / ".env").write_text(f"A=1\nDB_PASSWORD=letmein\nKEY={TOKEN}\n")
    thread = codex_works(home, None, "A", patch("new.py", "PATCHED"), Tool("exec_command", cmd="cat .env; exit 3"))
    back = home.leadline("from-codex", f"codex://threads/{thread}", "--json").json()
    home.claude("Where are we?", resume=back["session_id"])
    seen = json.dumps(seen_by_claude(home))
    assert seen.count("PATCHED") == seen.count("OUtPUt_A") == seen.count("REPLY_A") == 1
    assert f"- {home.project}/new.py" in seen and "Shell: cat .env; exit 3\\n````\\nExit code 3" in seen
    assert TOKEN not in seen and "letmein" not in seen and back["masked"] == 2
    assert "environment_context" not in seen
    again = home.leadline("from-codex", thread[-8:], "--json").json()
    assert (again["outcome"], again["session_id"]) == ("unchanged", back["session_id"])


def test_only_what_is_new_comes_back_however_often_it_is_asked_for(trip):
    thread = trip.hand_off()["thread_id"]
    assert "Nothing is new" in slash(trip)
    assert trip.home.leadline("from-codex", "--json").json()["session_id"] == trip.talk.path.stem
    codex_works(trip.home, thread, "A")
    slash(trip)
    slash(trip)
    assert counts(context := next_prompt(trip), "A") == {1} and "FIRST" not in context
    assert "Nothing is new" in slash(trip)
    trip.talk.compact("Summary")
    codex_works(trip.home, thread, "B")
    slash(trip)
    slash(trip)
    context = next_prompt(trip)
    assert (counts(context, "A"), counts(context, "B"), next_prompt(trip)) == ({0}, {1}, "")


def test_with_hooks_off_the_command_file_has_the_model_fetch_the_work(home):
    home.install_plugin()
    session = home.claude("Start").session_id
    codex_works(home, home.leadline("to-codex", "--json").json()["thread_id"], "A")
    no_hooks = "--settings", '{"disableAllHooks": true}'
    home.claude("/from-codex", *no_hooks, resume=session)
    line = re.search(r'    ("\S+/scripts/leadline" from-codex .*)', "\n".join(texts(seen_by_claude(home))))[1]
    home.anthropic.script(Tool("Bash", command=line), "It is back.")
    home.claude("/from-codex", *no_hooks, resume=session)
    onward = home.leadline("to-codex", "--dry-run", "--json").json()["messages"][:-1]
    assert counts(seen_by_claude(home), "A") == counts(onward, "A") == {1}
    assert "Nothing is new" in home.claude("/from-codex", resume=session).text


def test_another_conversation_gets_all_of_a_thread_and_a_fork_only_what_it_lacks(trip):
    codex_works(trip.home, trip.hand_off()["thread_id"], "A")
    original, trip.talk = trip.talk, Talk.at(trip.home)
    trip.talk.exchange("Another matter")
    slash(trip)
    assert "FIRST" in (context := next_prompt(trip)) and counts(context, "A") == {1}
    trip.talk = Talk.at(trip.home)
    trip.talk.path.write_bytes(original.path.read_bytes())
    slash(trip)
    assert "FIRST" not in (context := next_prompt(trip)) and counts(context, "A") == {1}


def test_two_threads_come_back_one_prompt_apart(trip):
    first, second = (codex_works(trip.home, None, tag) for tag in "AB")
    slash(trip, first)
    assert "waiting for your next prompt" in slash(trip, second)
    assert counts(next_prompt(trip), "A") == {1}
    slash(trip, second)
    assert counts(next_prompt(trip), "B") == {1}


def test_work_that_the_user_rewound_past_comes_back_again(trip):
    codex_works(trip.home, trip.hand_off()["thread_id"], "A")
    before = trip.talk.tip
    slash(trip)
    next_prompt(trip)
    trip.talk.tip = before
    trip.talk.exchange("Start again")
    slash(trip)
    assert counts(next_prompt(trip), "A") == {1}


def test_much_work_keeps_under_the_hosts_cap_and_claude_reads_the_whole_without_asking(home):
    home.install_plugin()
    session = home.claude("Start").session_id
    thread = home.leadline("to-codex", "--json").json()["thread_id"]
    codex_works(home, thread, "A", *(Tool("exec_command", cmd=f"seq {n}000 {n}900") for n in range(1, 6)))
    home.claude("/from-codex", resume=session)
    (whole,) = home.transcript(session).with_suffix("").glob("leadline/from-codex-*")
    home.anthropic.script(Tool("Read", file_path=str(whole)), "Read it.")
    home.run("claude", "-p", "--permission-mode=manual", "--resume", session, stdin="Go on")
    block, read = (json.dumps(request["messages"]) for request in home.anthropic.requests[-2:])
    assert str(whole) in block and "REPLY_A" in block and "</from-codex>" in block and "1450" not in block
    assert "\\t1450\\n" in read
    again = home.leadline("to-codex", "--dry-run").stdout.partition("You are taking over")[0]
    assert (again.count("\n1450\n"), again.count("REPLY_A")) == (1, 1)


def test_the_budget_applies_on_the_way_back(trip):
    thread = codex_works(trip.home, None, "A", *(Tool("exec_command", cmd="seq 1500") for _ in range(3)))
    back = trip.home.leadline("from-codex", thread, "--budget=2k", "--json").json()
    assert back["tokens"] <= 2000 and "REPLY_A" in trip.home.transcript(back["session_id"]).read_text()
    assert back["left_out"]


def test_a_fork_brings_the_history_that_it_shares(trip, codex):
    first = codex_works(trip.home, None, "A")
    with codex() as other:
        fork = other.call("thread/fork", threadId=first)["thread"]["id"]
    codex_works(trip.home, first, "LATER")
    codex_works(trip.home, fork, "B")
    written = trip.home.transcript(trip.home.leadline("from-codex", fork, "--json").json()["session_id"]).read_text()
    assert "OUtPUt_A" in written and "OUtPUt_B" in written and "LATER" not in written


def test_a_compressed_thread_is_read_too(trip):
    zstandard = pytest.importorskip("zstandard")
    thread = codex_works(trip.home, None, "A")
    rollout = Path(trip.home.threads()[0]["rollout_path"])
    Path(f"{rollout}.zst").write_bytes(zstandard.compress(rollout.read_bytes()))
    rollout.unlink()
    back = trip.home.leadline("from-codex", thread, "--json").json()
    assert "OUtPUt_A" in trip.home.transcript(back["session_id"]).read_text()


@pytest.mark.parametrize(
    ("named", "status", "advice"),
    [((), 1, "no thread in"), (("abcd1234",), 1, "Check the id"), (("codex://threads/x",), 2, "no thread id")],
)
def test_a_thread_that_cannot_be_found_is_said_to_be_so(home, named, status, advice):
    done = home.leadline("from-codex", *named)
    assert done.returncode == status and advice in done.stderr and not (home.path / ".claude").exists()


def test_turns_that_were_taken_back_stay_out_and_compacted_ones_come(tmp_path):
    def message(role, text):
        return "response_item", {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    plan = json.dumps({"plan": [{"step": "Test", "status": "pending"}]})
    rows = [
        ("turn_context", {"cwd": "/p"}),
        message("user", "<environment_context>x</environment_context>"),
        message("user", "<task>one</task>"),
        ("compacted", {"replacement_history": [message("user", "<task>one</task>")[1]]}),
        message("user", "two"),
        ("response_item", {"type": "function_call", "name": "update_plan", "call_id": "1", "arguments": plan}),
        ("response_item", {"type": "function_call_output", "call_id": "1", "output": "Plan updated"}),
        message("user", "taken back"),
        message("assistant", "also taken back"),
        ("event_msg", {"type": "thread_rolled_back", "num_turns": 1}),
        (
            "response_item",
            {"type": "function_call", "name": "shell", "call_id": "2", "arguments": '{"command":["ls"]}'},
        ),
    ]
    (path := tmp_path / "rollout.jsonl").write_text("\n".join(json.dumps({"type": t, "payload": p}) for t, p in rows))
    assert work.read(path).done == [
        ("user", "", "<task>one</task>"),
        ("user", "", "two"),
        ("noted", "To-do list", "- [ ] Test"),
        ("ran", "Shell (no result yet): ls", ""),
    ]


def test_a_record_of_the_first_format_opens_whole(tmp_path):
    records.save(records.load(transcript := tmp_path / "session.jsonl"))
    (path,) = Path.home().glob("leadline/data/handoffs/*.json")
    path.write_text(
        """{"version": 1, "transcript": "/old/session.jsonl", "brought": {"t": 9}, "written": false, "sent": [
        {"thread_id": "t", "source": "s", "folder": "/p", "steps": [2, "a"], "messages": [3, "b"], "note": "",
         "tokens": 40, "limit": 2000, "tight": false, "masking": true, "masked": 1, "losses": {"dropped ran": 2},
         "database": "/c", "seal": "z"}]}"""
    )
    sent = ("t", "s", "/p", Fingerprint(2, "a"), Fingerprint(3, "b"), "", 40, 2000, False, True, 1, {"dropped ran": 2})
    assert records.load(transcript) == (transcript, [sent], {"t": 9}, False)


def test_a_slash_command_in_between_does_not_use_up_the_work_that_waits(home):
    home.install_plugin()
    session = home.claude("Start").session_id
    home.claude("/to-codex --open none", resume=session)
    codex_works(home, home.threads()[-1]["id"], "A")
    for prompt in "/from-codex", "/leadline:usage", "Go on":
        home.claude(prompt, resume=session)
    assert counts(seen_by_claude(home), "A") == {1}


def test_a_thread_is_found_from_a_subfolder_or_picked_from_a_list(home):
    first, second = codex_works(home, None, "A"), codex_works(home, None, "B")
    (home.project / ".git").mkdir()
    (home.project / ".git/HEAD").touch()
    (home.project / "src").mkdir()
    home.project /= "src"
    assert home.leadline("from-codex", "--json").json()["thread_id"] == second
    assert [each["thread_id"] for each in home.leadline("from-codex", "--pick", "--json").json()] == [second, first]
    picked = home.leadline("from-codex", "--pick", stdin="2\n")
    assert (first[-12:] in picked.stderr, "PROMPT_A" in picked.stdout) == (True, True)


def test_a_request_that_codexs_limit_left_unanswered_is_in_the_note(home):
    thread = codex_works(home, None, "A")
    home.openai.reach_limit(2_000_000_000)
    home.codex_resume(thread, "Write the script that rolls the migration back")
    written = home.transcript(home.leadline("from-codex", thread, "--json").json()["session_id"]).read_text()
    assert "Codex stopped at a usage limit" in written and "(no final answer yet):\\nWrite the script" in written


def test_several_at_once_write_one_conversation(home):
    codex_works(home, None, "A")
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: home.leadline("from-codex", "--json").json(), range(4)))
    assert sorted(result["outcome"] for result in results) == ["created", "unchanged", "unchanged", "unchanged"]
    assert len(list(home.path.glob(".claude/projects/*/*.jsonl"))) == 1


def test_a_note_arrives_as_typed_and_claude_code_is_opened_for_a_person_in_codex(trip):
    thread = codex_works(trip.home, None, "A")
    trip.program("tmux", f'echo "$@" > {trip.home.root}/opened')
    trip.home.env["TMUX"] = "1"
    assert trip.home.leadline("from-codex", thread, "--json").json()["opened"] is None
    back = trip.home.leadline("from-codex", f"--thread={thread}", "--json", "1a2b3c", "broke  --no-mask").json()
    assert (back["outcome"], back["opened"]) == ("created", "terminal")
    assert f"claude --resume {back['session_id']}" in (trip.home.root / "opened").read_text()
    assert "1a2b3c broke  --no-mask" in trip.home.transcript(back["session_id"]).read_text()
