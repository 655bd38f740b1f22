import random
from decimal import Decimal

import pytest

from bridge.audit.attribution.sizing import FRAME
from bridge.pricing.tokens import o200k
from tests.audit.chats import READ, WRITE, idle, read, text
from tests.rig import ROOT
from tests.transcripts.samples import Claude, Codex, Pi, Usage
from tests.transcripts.samples.chat import PREFIX

pytestmark = pytest.mark.libraries


def test_a_file_costs_its_entering_and_then_every_request_that_carries_it(chat, audit):
    idle(read(chat, "a.py", 5000).reply(), 7)
    file = audit(chat).source("file", "/work/app/a.py")
    assert (file["loads"], file["tokens"], file["estimated_tokens"]) == (1, 5000, 0)
    assert Decimal(file["entering_usd"]) == 4998 * WRITE + 2 * Decimal("3e-6")  # a prompt's last two are uncached
    assert Decimal(file["carried_usd"]) == 7 * 5000 * READ


def test_compaction_ends_the_carrying(chat, audit):
    idle(idle(read(chat, "a.py", 5000).reply(), 2).compact(), 20)
    report = audit(chat)
    assert Decimal(report.source("file", "/work/app/a.py")["carried_usd"]) == 2 * 5000 * READ
    assert report.usd("aside") > 0 and report.usd("summary") > 0 and report.usd("unexplained") == 0


def test_a_rewound_branch_is_billed_but_not_carried_further(chat, audit):
    chat.reply()
    leaf, size = chat.leaf, chat.context
    idle(read(chat.prompt("Try this."), "a.py", 5000).reply(), 1)
    chat.leaf, chat.context, chat.cached = leaf, size, size
    report = audit(idle(chat, 9))
    assert Decimal(report.source("file", "/work/app/a.py")["carried_usd"]) == 5000 * READ


def test_a_branch_that_is_taken_up_again_is_carried_again(scratch_state, audit):
    chat = Pi(scratch_state).prompt("Look.").reply()
    fork = chat.leaf, chat.context, chat.context
    chat.prompt("One way.").call("read", {"path": "a.py"}, text(5000)).reply()
    first = chat.leaf, chat.context, chat.context
    chat.leaf, chat.context, chat.cached = fork
    idle(chat, 5)
    chat.leaf, chat.context, chat.cached = first
    report = audit(idle(chat, 3))
    assert Decimal(report.source("file", "/work/app/a.py")["carried_usd"]) == 3 * 5000 * READ
    assert report.usd("unexplained") == 0


def test_a_result_that_was_never_sent_costs_nothing(chat, audit):
    assert audit(read(chat, "a.py", 5000)).names("file") == set()


def test_parallel_results_share_one_growth_and_say_so(chat, audit):
    chat.calls([("Read", {"file_path": name}, text(size)) for name, size in [("a", 3000), ("b", 1000)]]).reply()
    first, second = (audit(chat).source("file", f"/work/app/{name}") for name in "ab")
    assert first["tokens"] + second["tokens"] == 4000
    assert first["tokens"] == first["split_tokens"] == pytest.approx(3000, rel=0.02)


def test_one_result_of_several_commands_is_divided_by_their_lines(chat, audit):
    chat.call("Bash", {"command": "sed -n 1,300p a.py; sed -n 1,100p b.py"}, text(4000)).reply()
    assert [audit(chat).source("file", f"/work/app/{name}.py")["tokens"] for name in "ab"] == [3000, 1000]


def test_a_terse_command_is_not_charged_for_its_neighbour(chat, audit):
    report = audit(chat.call("Bash", {"command": "git rev-parse HEAD && git diff"}, "+ a new line\n" * 900).reply())
    assert (
        report.source("command", "git rev-parse")["tokens"] < 10 < 2500 < report.source("command", "git diff")["tokens"]
    )


def test_growth_that_no_item_can_explain_is_shown_as_that_and_the_result_is_an_estimate(chat, audit):
    read(chat, "a.py", 100).context += 9000
    report = audit(chat.reply())
    file = report.source("file", "/work/app/a.py")
    assert 50 < file["estimated_tokens"] == file["tokens"] < 200
    assert report.source("unexplained", "growth that the transcript does not show")["tokens"] + file["tokens"] == 9100


@pytest.mark.parametrize(
    ("earlier_results", "growth", "recorded", "kind"),
    [
        (0, 2500, False, "notice"),
        (1, 2500, False, "unexplained"),
        (0, 2500, True, "unexplained"),
        (0, 30_000, False, "unexplained"),
    ],
)
def test_only_a_subagents_first_unrecorded_growth_is_taken_for_its_lists(
    earlier_results, growth, recorded, kind, chat, audit
):
    subagent = chat.reply().subagent().prompt("Look.")
    if recorded:
        subagent.attach("skill_listing", text(300))
    for _ in range(earlier_results):
        read(subagent, "b.py", 100)
    read(subagent, "a.py", 100).context += growth
    (found,) = [source for source in audit(subagent.reply())["sources"] if abs(source["tokens"] - growth) < 100]
    assert (found["kind"], found["estimated_tokens"] > 0) == (kind, kind == "notice")


def test_a_picture_is_as_large_as_the_growth(chat, audit):
    chat.call("Read", {"file_path": "plan.pdf"}, "")
    chat.records[-1]["message"]["content"][0]["content"] = [{"type": "document", "source": {"data": "AAAA"}}]
    chat.context += 30_000 + FRAME
    assert audit(chat.reply()).source("file", "/work/app/plan.pdf")["tokens"] == 30_000


def test_a_context_that_shrinks_with_no_marker_loses_its_oldest_results(chat, audit):
    read(read(chat, "old.py", 6000), "new.py", 3000).reply()
    chat.context, chat.cached = chat.context - 6000, PREFIX
    report = audit(idle(chat, 30))
    assert Decimal(report.source("file", "/work/app/old.py")["carried_usd"]) < 2 * 6000 * READ
    assert Decimal(report.source("file", "/work/app/new.py")["carried_usd"]) > 30 * 3000 * READ


@pytest.mark.parametrize("more", [0, 3])
def test_small_prompts_between_large_ones_leave_nothing_unexplained(more, chat, audit):
    read(chat, "a.py", 9000).reply()
    size = chat.context
    idle(chat.prompt("Again.").reply(usage=Usage(500, 2, PREFIX)), more).context = size + 10
    assert audit(idle(chat, 3)).usd("unexplained") == 0


def test_reasoning_is_carried_until_the_user_speaks(scratch_state, audit):
    chat = Codex(scratch_state).prompt("Think.")
    chat.call("exec_command", {"cmd": "cat a.py"}, text(1000), Usage(PREFIX, 4010, reasoning=4000), thinking="x")
    chat.reply().context -= 4000
    chat.cached = PREFIX
    report = audit(idle(chat, 5))
    assert report.source("file", "/work/app/a.py")["tokens"] == 1000
    assert report.source("reply", "reasoning")["tokens"] == 4000
    assert Decimal(report.source("reply", "reasoning")["carried_usd"]) == 0


def test_a_placeholder_output_count_does_not_make_a_result_as_large_as_its_call(chat, audit):
    chat.call("Write", {"file_path": "a.py", "content": text(3000)}, "Written.", Usage(2, 1, 0, chat.context))
    chat.context += 3020
    report = audit(chat.reply())
    assert report.source("tool", "Write")["tokens"] < 20 and report.usd("unexplained") == 0


def test_history_from_before_the_transcript_is_not_called_the_prefix(chat, audit):
    chat.context += 100_000
    report = audit(idle(idle(chat.reply(), 3).compact(), 2))
    assert report.source("prefix", "Claude Code")["tokens"] == pytest.approx(PREFIX, abs=50)
    assert report.usd("history") > report.usd("prefix")


def test_another_tokenizer_rescales_the_context(chat, audit):
    read(chat, "a.py", 5000).reply()
    chat.model, chat.context, chat.cached = "claude-opus-4-7", int(chat.context * 1.3), 0
    assert audit(idle(chat, 2)).usd("unexplained") == 0


def test_tools_servers_and_attached_files_are_sources(chat, audit):
    chat.attach("file", text(500), filename="/work/app/CLAUDE.md").attach("skill_listing", text(300))
    chat.call("mcp__tracker__search", {}, text(700)).call("mcp__tracker__get_issue", {}, text(200))
    report = audit(chat.call("WebFetch", {"url": "u"}, text(900)).reply())
    assert report.source("mcp", "tracker")["tokens"] == report.source("tool", "WebFetch")["tokens"] == 900
    assert (report.names("file"), report.names("notice")) == ({"/work/app/CLAUDE.md"}, {"skill_listing"})


def test_a_command_starts_in_the_folder_that_the_last_one_left(chat, audit):
    chat.reply().project = "/work/app/src"
    chat.prompt("More.").call("Bash", {"command": "cat a.py"}, text(99)).reply()
    assert audit(chat).names("file") == {"/work/app/src/a.py"}


def test_code_mode_names_the_commands_of_its_script_and_of_later_polls(scratch_state, audit):
    chat = Codex(scratch_state).prompt("Look.")
    chat.call("exec", 'text(await tools.exec_command({cmd:"rg \\"a b\\" x.go", "workdir":"/w"}))', text(100))
    chat.call("exec", "text(await tools.exec_command({cmd: 'go test ./...'}))", '{"session_id":77}')
    chat.call("exec", "text(await tools.write_stdin({session_id: 77}))", text(900))
    chat.call("exec", "text(await tools.mcp__docs__find({}))", text(300))
    report = audit(chat.reply())
    assert (report.names("file"), report.names("mcp")) == ({"/w/x.go"}, {"docs"})
    assert report.source("command", "go test")["tokens"] >= 900


@pytest.mark.parametrize("arguments", [{"commands": ["ls", "pwd"]}, {"commands": "ls"}, {"commands": 3}])
def test_another_agents_tool_named_exec_is_only_a_tool(arguments, chat, audit):
    assert audit(chat.call("exec", arguments, text(300)).reply()).names("tool") == {"exec"}


def test_an_unpriced_model_has_tokens_and_no_dollars(scratch_state, audit):
    report = audit(read(Claude(scratch_state, model="homemade-7").prompt("Look."), "a.py", 800).reply())
    file = report.source("file", "/work/app/a.py")
    assert (report["unpriced"], file["tokens"], file["usd"]) == (["homemade-7"], 800, None)


def test_gpt_results_are_sized_within_three_percent_of_their_real_tokens(scratch_state, audit):
    """The provider here counts with o200k_base, and the results are this project's own files."""
    chance = random.Random(5)
    files = sorted(
        [*ROOT.glob("bridge/audit/**/*.py"), *ROOT.glob("bridge/audit/page/page.*"), *ROOT.glob("docs/*.md")]
    )
    contents = {str(file): file.read_text(encoding="utf-8") for file in chance.sample(files, 30)}
    chat, waiting = Codex(scratch_state).prompt("Look."), list(contents)
    while waiting:
        batch = [waiting.pop() for _ in range(min(len(waiting), chance.choice([1, 1, 1, 2, 3])))]
        chat.calls([("read_file", {"path": name}, contents[name]) for name in batch])
        chat.context += sum(o200k.count(contents[name]) + FRAME - len(contents[name]) // 4 for name in batch)
    report = audit(chat.reply())
    real = {name: o200k.count(content) for name, content in contents.items()}
    error = sum(abs(report.source("file", name)["tokens"] - tokens) for name, tokens in real.items())
    assert error < 0.03 * sum(real.values())
