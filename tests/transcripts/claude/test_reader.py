import pytest

from bridge.transcripts import readers
from bridge.transcripts.conversation import Details
from tests.transcripts.samples import Claude, Usage
from tests.transcripts.samples.claude import usage_of
from tests.transcripts.samples.reading import items, prompts, read, requests, usage

pytestmark = pytest.mark.libraries


@pytest.fixture
def chat(scratch_state):
    return Claude(scratch_state).prompt("Go.")


def test_the_last_streamed_line_has_the_output_count(chat):
    """ccusage#938"""
    chat.calls([("Read", {}, "A"), ("Read", {}, "B")], "Looking.", Usage(3, 480, 100))
    assert [record["message"]["usage"]["output_tokens"] for record in chat.records[1:4]] == [1, 1, 480]
    assert [request.output for request in requests(chat)] == [480]


def test_a_result_that_arrives_while_the_reply_streams_does_not_split_it(chat):
    chat.calls([("Read", {}, "A"), ("Grep", {}, "B")], usage=Usage(3, 480))
    chat.records[2], chat.records[3] = chat.records[3], chat.records[2]
    assert prompts(chat.reply()) == [["Go."], ["Go.", "Read", "A", "Grep", "B"]]


def test_an_advisor_is_a_request_of_its_own_and_each_step_has_its_own_prompt(chat):
    """ccusage#1115"""
    before, advice, after = Usage(1, 45, 109_000, 7000), Usage(159_000, 7800), Usage(1, 446, 116_000, 600)
    iterations = [
        usage_of(before, type="message"),
        usage_of(advice, type="advisor_message", model="claude-opus-4-7"),
        usage_of(after, type="message"),
    ]
    found = requests(chat.reply(usage=Usage(2, 491, 225_000, 7600), iterations=iterations))
    assert [(usage(request), request.model, request.aside) for request in found] == [
        (before, chat.model, ""),
        (after, chat.model, "other"),
        (advice, "claude-opus-4-7", "advisor"),
    ]


def test_iterations_that_only_repeat_the_totals_add_nothing(chat):
    chat.reply(usage=Usage(2, 9), iterations=[usage_of(Usage(2, 9), type="message")])
    assert list(map(usage, requests(chat))) == [Usage(2, 9)]


def test_speed_region_and_searches_are_kept(chat):
    (request,) = requests(chat.reply(speed="fast", inference_geo="us", server_tool_use={"web_search_requests": 2}))
    assert (request.mode, request.region, request.searches) == ("fast", "us", 2)


def test_an_error_worded_as_a_reply_is_not_billed_or_in_context(chat):
    chat.add("assistant", message={"id": "x", "model": "<synthetic>", "content": "429", "usage": usage_of(Usage(1, 1))})
    assert prompts(chat.reply()) == [["Go."]]


def test_a_rewound_branch_is_billed_but_leaves_the_context(chat):
    point = chat.reply("One.").leaf
    chat.prompt("Wrong.").reply("Two.").leaf = point
    assert prompts(chat.prompt("Right.").reply()) == [["Go."], ["Go.", "One.", "Wrong."], ["Go.", "One.", "Right."]]


def test_a_compaction_is_billed_and_may_keep_earlier_messages(chat):
    chat.reply("Old.").prompt("Kept.")
    chat.compact("In short.", keep=[chat.leaf]).prompt("More.").reply()
    assert prompts(chat)[-1] == ["Kept.", "In short.", "More."]
    _, calls = readers.at(chat.path)
    (request,) = readers.events(calls, Details())
    assert (usage(request), request.model, request.aside) == (chat.billed[1], chat.model, "compaction")


def test_cleared_results_leave_the_context(chat):
    cleared = chat.call("Read", {}, "A").records[-1]["message"]["content"][0]["tool_use_id"]
    chat.add("system", subtype="microcompact_boundary", microcompactMetadata={"compactedToolIds": [cleared]})
    assert prompts(chat.reply())[-1] == ["Go.", "Read"]


def test_a_subagent_inside_an_old_transcript_has_its_own_context(chat):
    chat.call("Task", {}, "Found.")
    result, chat.leaf = chat.records.pop(), None
    chat.prompt("Search.").reply("Here.").records.append(result)
    chat.leaf = result["uuid"]
    assert prompts(chat.reply())[1:] == [["Search."], ["Go.", "Task", "Found."]]


def test_only_what_the_model_received_is_a_result(chat):
    chat.call("Bash", {"command": "cat big"}, "A preview.").records[-1]["toolUseResult"] = {"stdout": "x" * 9000}
    assert [(item.text, item.cwd) for item in items(chat, "result")] == [("A preview.", chat.project)]


def test_attachments_count_as_rendered_or_else_by_their_kind(chat):
    chat.attach("file", "As rendered.", filename="/a", content="Raw.")
    chat.add("attachment", attachment={"type": "file", "filename": "/b", "content": {"file": {"content": "Old."}}})
    chat.add("attachment", attachment={"type": "hook_system_message", "content": "For the user alone."})
    assert [(item.text, item.arguments["path"]) for item in items(chat, "notice")] == [
        ("As rendered.", "/a"),
        ("Old.", "/b"),
    ]


def test_instructions_name_their_files(chat):
    chat.attach("instructions", "Be brief.", files=[{"path": "/a/CLAUDE.md"}, {"path": "/CLAUDE.md"}])
    assert items(chat, "notice")[0].arguments == {"paths": ["/a/CLAUDE.md", "/CLAUDE.md"]}


def test_neither_a_line_out_of_order_nor_a_new_file_name_makes_a_request_a_copy(chat):
    chat.reply().records.insert(0, {"type": "call-started", "timestamp": chat.wait(9).stamp})
    (renamed,) = readers.at(chat.save().rename(chat.path.with_name("expensive.jsonl")))
    assert [request.copy for request in readers.requests(renamed, Details())] == [False]


def test_a_command_that_the_user_ran_is_a_result(chat):
    chat.prompt("<bash-input>ls -l</bash-input>").prompt("<bash-stdout>a.txt</bash-stdout>")
    assert [item.arguments for item in items(chat, "result")] == [{"command": "ls -l"}]


def test_usage_in_an_unknown_record_is_reported_and_a_subagents_summary_is_not(chat):
    chat.call("Agent", {}, "Found.").records[-1]["toolUseResult"] = {"usage": usage_of(Usage(7, 7))}
    chat.add("novel", usage=usage_of(Usage(9, 9))).add(
        "attachment", attachment={"type": "novel", "usage": {"input_tokens": 4}}
    )
    chat.add("novel", message="A shape of its own, without usage.")
    details = read(chat)[1]
    assert (list(map(usage, requests(chat))), details.unknown, details.damaged) == (chat.billed, 2, 0)
