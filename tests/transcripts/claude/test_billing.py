import pytest

from bridge.transcripts.claude.recent import first_request
from tests.transcripts.samples import Claude, Usage
from tests.transcripts.samples.claude import usage_of
from tests.transcripts.samples.reading import requests, usage

pytestmark = pytest.mark.libraries


def keys(*chats):
    return {request.key for chat in chats for request in requests(chat)}


def busy(chat):
    chat.prompt("Go.").calls([("Read", {"file_path": "a"}, "A" * 99), ("Read", {}, "B")], "Looking.")
    return chat.call("Bash", {"command": "ls"}, "a b c d").reply().prompt("More.").reply(thinking="hidden")


@pytest.mark.parametrize("message_id", ["relay", "", None, "msg_01XFDUDYJgAACzvnptvVoYEL"])
@pytest.mark.parametrize("request_ids", [True, False])
def test_a_relays_replies_are_told_apart_and_their_copies_are_not(message_id, request_ids, scratch_state):
    chats = Claude(scratch_state), Claude(scratch_state).wait(3600).prompt("Something else.")
    one, other = (busy(chat).through_relay(message_id, request_ids) for chat in chats)
    assert list(map(usage, requests(one))) == one.billed
    assert len(keys(one, other, one.fork())) == 8


@pytest.mark.parametrize("request_id", [None, "4f1c2a9e-7b3d-4c5e-8f60-0a1b2c3d4e5f"])
def test_two_conversations_of_one_like_reply_through_a_relay_count_twice(request_id, scratch_state):
    chats = [Claude(scratch_state).wait(late).prompt("Go.").reply(usage=Usage(1000, 10)) for late in (0, 60)]
    for chat in chats:
        chat.through_relay("msg_01XFDUDYJgAACzvnptvVoYEL").records[-1]["requestId"] = request_id
    assert len(keys(*chats, chats[0].fork())) == 2


def test_a_relays_replies_are_told_apart_even_if_their_counts_are_the_same(scratch_state):
    chat = Claude(scratch_state)
    for _ in range(3):
        chat.prompt("Again.").reply(usage=Usage(1000, 10))
    assert len(keys(chat.through_relay("relay"))) == 3


@pytest.mark.parametrize("message_id", ["short", "chatcmpl-4f1c2a9e7b3d4c5e8f60"])
def test_a_result_between_the_lines_of_a_reply_does_not_divide_it(message_id, scratch_state):
    chat = Claude(scratch_state).prompt("Go.").calls([("Read", {}, "A"), ("Read", {}, "B")]).through_relay(message_id)
    prompt, first, second, result, last = chat.records
    first["message"]["usage"]["input_tokens"] = 77  # a gateway's guess, until the reply ends
    chat.records = [prompt, first, result, {**second, "parentUuid": result["uuid"]}, last]
    assert list(map(usage, requests(chat))) == chat.billed


def declined(home, output, category):
    attempt, answer = Usage(10, output, 40_000, 10_000), Usage(10, 2000, 50_000)
    steps = [
        usage_of(attempt, type="message", model="claude-fable-5"),
        usage_of(answer, type="fallback_message", model="claude-opus-4-8"),
    ]
    chat = Claude(home, model="claude-fable-5").prompt("Go.").reply(usage=answer, iterations=steps)
    chat.records[-1]["message"]["content"].insert(0, {"type": "fallback", "trigger": {"category": category}})
    return [(request.model, request.output, request.aside) for request in requests(chat)]


@pytest.mark.parametrize(("output", "category", "is_billed"), [(900, "cyber", 1), (0, "cyber", 0), (0, "bio", 1)])
def test_a_declined_attempt_is_billed_as_anthropic_bills_it(output, category, is_billed, scratch_state):
    attempts = [("claude-fable-5", output, "declined")] * is_billed
    assert declined(scratch_state, output, category) == [("claude-opus-4-8", 2000, ""), *attempts]


@pytest.mark.parametrize(("output", "stop", "missing"), [(2, None, 998), (0, "end_turn", 1000), (38, "tool_use", 0)])
def test_a_placeholder_is_known_by_the_length_of_a_reply_that_never_finished(output, stop, missing, scratch_state):
    chat = Claude(scratch_state).reply("x" * 2600, Usage(10, output))
    chat.records[-1]["message"]["stop_reason"] = stop
    assert [(request.output, request.missing_output) for request in requests(chat)] == [(output, missing)]


def test_the_first_request_is_the_main_threads(scratch_state):
    chat = Claude(scratch_state).reply(usage=Usage(7, 1)).prompt("Go.").reply(usage=Usage(9000, 5)).reply()
    chat.records[0]["isSidechain"] = True
    assert (first_request(chat.save()).input, first_request(scratch_state / "new.jsonl")) == (9000, None)
