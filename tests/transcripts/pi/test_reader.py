import pytest

from tests.transcripts.samples import Pi, Usage
from tests.transcripts.samples.pi import usage_of
from tests.transcripts.samples.reading import items, prompts, read, requests, usage

pytestmark = pytest.mark.libraries


@pytest.fixture
def chat(scratch_state):
    return Pi(scratch_state).prompt("Go.")


def test_every_branch_is_billed_and_going_back_to_one_restores_it(chat):
    point = chat.reply("One.").leaf
    left = chat.prompt("Left.").reply("L.").leaf
    chat.leaf = point
    chat.prompt("Right.").reply("R.").leaf = left
    assert prompts(chat.prompt("On.").reply())[2:] == [["Go.", "One.", "Right."], ["Go.", "One.", "Left.", "L.", "On."]]


def test_a_compaction_is_billed_to_the_model_in_use_and_keeps_its_tail(chat):
    tail = chat.reply("Old.").prompt("Kept.").leaf
    chat.compact("In short.", keep_from=tail).reply()
    assert prompts(chat)[-1] == ["Kept.", "In short."]
    assert [(request.model, request.aside) for request in requests(chat)][1] == (chat.model, "compaction")


def test_usage_counts_wherever_pi_records_it_and_is_reported_elsewhere(chat):
    spent = Usage(5, 6, 7, 8, cache_write_1h=8)
    chat.add("usage", model="m", usage=usage_of(spent)).add("branch_summary", summary="", usage=usage_of(spent))
    chat.add("message", message={"role": "toolResult", "usage": usage_of(spent)}).add("novel", usage=usage_of(spent))
    assert (list(map(usage, requests(chat))), read(chat)[1].unknown) == ([spent] * 3, 1)


def test_format_1_has_no_ids_and_is_linear(chat):
    for record in chat.reply("One.").prompt("More.").reply().records[1:]:
        del record["id"], record["parentId"]
    assert prompts(chat) == [["Go."], ["Go.", "One.", "More."]]
    assert len({request.key for request in requests(chat)}) == 2


def test_a_command_that_the_user_ran_is_a_result_unless_it_was_kept_out(chat):
    for command, hidden in ("ls", False), ("env", True):
        chat.add(
            "message",
            message={"role": "bashExecution", "command": command, "output": "x", "excludeFromContext": hidden},
        )
    assert [item.arguments for item in items(chat, "result")] == [{"command": "ls"}]


def test_an_edit_of_the_context_takes_an_entry_out(chat):
    chat.call("read", {}, "Long.")
    assert prompts(chat.add("context_edit", targetId=chat.leaf, replacement=None).reply())[-1] == ["Go.", "read"]
