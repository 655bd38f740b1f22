import pytest
import zstandard

from bridge.transcripts import readers
from bridge.transcripts.conversation import Details
from tests.transcripts.samples import Codex, Usage
from tests.transcripts.samples.codex import usage_of
from tests.transcripts.samples.reading import items, prompts, read, requests, usage

pytestmark = pytest.mark.libraries


@pytest.fixture(params=["with usage records", "with token counts alone"])
def chat(request, scratch_state):
    chat = Codex(scratch_state)
    chat.has_records = "records" in request.param
    return chat.prompt("Go.")


def test_a_repeated_token_count_is_not_a_request(chat):
    """ccusage#1288"""
    chat.reply().count_again().prompt("More.").count_again().reply()
    assert list(map(usage, requests(chat))) == chat.billed


def test_an_earlier_total_that_comes_again_is_not_a_request(chat):
    earlier = chat.reply().records[-1]
    chat.reply().prompt("More.").records.append(earlier)
    assert list(map(usage, requests(chat))) == chat.billed


def test_a_model_chosen_during_a_turn_begins_with_the_next(chat):
    assert requests(chat.settings(model="gpt-5.5").reply())[0].model == "gpt-5.4"


def test_two_requests_of_the_same_size_are_two(chat):
    first, second = requests(chat.reply(usage=Usage(9, 9)).reply(usage=Usage(9, 9)))
    assert first.key != second.key


def test_a_subagents_replay_of_its_parent_is_a_copy(chat):
    """ccusage#950, codeburn#1383"""
    child = chat.reply().spawn().prompt("Help.").count_again().reply()
    replayed, own = requests(child)
    assert (replayed.key, replayed.copy, own.copy) == (requests(chat)[0].key, True, False)
    assert (read(child)[1].thread, read(child)[1].parent) == (child.id, chat.id)


def test_a_fork_that_only_points_to_its_parent_does_not_count_the_inherited_total(chat):
    fork = chat.reply().reply().fork()
    del fork.records[1:]
    assert list(map(usage, requests(fork.prompt("More.").count_again().reply()))) == fork.billed


def test_forks_of_a_version_without_turn_ids_share_their_keys_too(chat):
    fork = chat.reply().fork().prompt("More.").reply()
    second = fork.fork()
    for record in *chat.records, *fork.records, *second.records:
        record["payload"].pop("turn_id", None)
    keys = [[request.key for request in requests(each)] for each in (chat, fork, second)]
    assert (keys[1][:1], keys[2], len(set(keys[1]))) == (keys[0], keys[1], 2)


def test_reasoning_is_within_output_and_the_cache_within_input(chat):
    """tokscale#1142, codeburn#1075"""
    billed = Usage(input=200, output=251, cache_read=2000, cache_write=400, reasoning=53)
    assert usage_of(billed)["input_tokens"] == 2600
    assert list(map(usage, requests(chat.reply(usage=billed)))) == [billed]


def test_model_and_service_tier_hold_until_they_change(chat):
    chat.reply().settings(service_tier="priority").model = "gpt-5.5"
    chat.prompt("More.").reply().settings().reply()
    assert [(r.model, r.mode) for r in requests(chat)] == [("gpt-5.4", ""), ("gpt-5.5", "priority"), ("gpt-5.5", "")]


def test_a_reply_without_usage_stays_before_the_next_request(chat):
    chat.add("response_item", type="message", role="assistant", content=[{"type": "output_text", "text": "Cut sh"}])
    assert prompts(chat.prompt("Stop.").reply()) == [["Go.", "Cut sh", "Stop."]]


def test_a_rollback_takes_whole_turns_out_of_the_context(chat):
    chat.reply("One.").prompt("Wrong.").reply().add("event_msg", type="thread_rolled_back", num_turns=1)
    assert prompts(chat.prompt("Right.").reply())[-1] == ["Go.", "One.", "Right."]


def test_code_mode_results_carry_the_commands_that_ran(chat):
    chat.call("exec", "text(await tools.exec_command(made_up_at_run_time))", "hello")
    ran = {"type": "CommandExecution", "command": ["/bin/bash", "-lc", "cat a.txt"], "cwd": "file:///my%20work"}
    chat.records.insert(-2, chat.add("event_msg", type="item_completed", item=ran).records.pop())
    assert items(chat, "result")[0].arguments["commands"] == [{"cmd": "cat a.txt", "workdir": "/my work"}]


def test_an_mcp_tool_is_named_as_in_claude_code(chat):
    chat.add(
        "response_item", type="function_call", call_id="1", namespace="mcp__docs", name="find", arguments="{broken"
    )
    assert [(item.tool, item.arguments) for item in items(chat, "call")] == [("mcp__docs__find", {})]


def test_usage_in_an_unknown_record_is_reported(chat):
    chat.add("novel", usage=usage_of(Usage(5, 5))).add("event_msg", type="novel", usage=usage_of(Usage(5, 5)))
    assert (requests(chat), read(chat)[1].unknown) == ([], 2)


def test_a_compressed_rollout_of_which_nothing_can_be_unpacked_is_damaged(chat):
    packed = zstandard.compress(chat.reply().save().read_bytes())
    chat.path.with_suffix(".jsonl.zst").write_bytes(packed[:-9])
    chat.path.unlink()
    (transcript,), details = readers.find(), Details()
    assert (list(readers.requests(transcript, details)), details.damaged) == ([], 1)


@pytest.mark.parametrize("lost", [0, 9])
def test_a_compressed_rollout_reads_the_same_and_says_if_it_is_cut_short(chat, lost):
    expected = requests(chat.reply())
    plain = chat.path.read_bytes()
    chat.path.unlink()
    packed = zstandard.compress(plain) + zstandard.compress(b'{"type": "world_state", "payload": {}}\n')
    chat.path.with_suffix(".jsonl.zst").write_bytes(packed[: len(packed) - lost])
    (transcript,), details = readers.find(), Details()
    assert (list(readers.requests(transcript, details)), details.damaged) == (expected, bool(lost))
