"""What holds for every agent."""

import os
import shutil

import pytest

from bridge.system.errors import LeadlineError
from bridge.transcripts import readers
from tests.transcripts.samples import EVERY, START, Claude, Codex, OpenCode, Pi, Usage
from tests.transcripts.samples.reading import items, prompts, read, requests, usage

pytestmark = pytest.mark.libraries
every_agent = pytest.mark.parametrize("agent", EVERY)


@every_agent
def test_each_request_comes_once_with_its_usage_model_and_time(agent, scratch_state):
    chat = agent(scratch_state).prompt("Go.").call("read", {"path": "a"}, "A").reply(usage=Usage(5, 70, 900, 40))
    found = requests(chat)
    assert list(map(usage, found)) == chat.billed
    assert [(request.model, request.time - START) for request in found] == [(chat.model, 8), (chat.model, 11)]


@every_agent
def test_a_request_follows_its_prompt_and_precedes_its_reply(agent, scratch_state):
    chat = agent(scratch_state).prompt("Go.").calls([("one", {}, "1"), ("two", {}, "2")], "Looking.").reply("Done.")
    first_turn = ["Go.", "Looking.", "one", "two", "1", "2"]
    assert prompts(chat.prompt("More.").reply()) == [["Go."], first_turn, [*first_turn, "Done.", "More."]]


@every_agent
def test_a_result_carries_the_arguments_of_its_own_call(agent, scratch_state):
    chat = agent(scratch_state).prompt("Go.").calls([("read", {"path": "a"}, "A"), ("read", {"path": "b"}, "B")])
    assert [(i.tool, i.arguments["path"], i.text) for i in items(chat, "result")] == [
        ("read", "a", "A"),
        ("read", "b", "B"),
    ]


@every_agent
def test_compaction_leaves_only_the_summary(agent, scratch_state):
    chat = agent(scratch_state).prompt("Go.").call("read", {}, "A").compact("In short.").prompt("More.").reply()
    summary, prompt = prompts(chat)[-1]
    assert (summary.endswith("In short."), prompt) == (True, "More.")


@every_agent
def test_a_fork_marks_its_copies_and_gives_them_their_originals_keys(agent, scratch_state):
    chat = agent(scratch_state).prompt("Go.").reply().prompt("More.").reply()
    *copies, own = requests(chat.fork().prompt("Otherwise.").reply())
    assert [(copy.key, copy.copy) for copy in copies] == [(original.key, True) for original in requests(chat)]
    assert not own.copy
    assert not any(original.copy or original.key == own.key for original in requests(chat))


@every_agent
def test_details_name_the_conversation_and_its_folder(agent, scratch_state):
    chat = agent(scratch_state, "/work/über #1").prompt("Go.").reply()
    details = read(chat)[1]
    assert (details.thread, details.parent, details.project) == (chat.id, "", "/work/über #1")
    assert (details.damaged, details.unknown) == (0, 0)


@every_agent
def test_a_failed_request_without_tokens_is_not_one(agent, scratch_state):
    assert requests(agent(scratch_state).prompt("Go.").reply(usage=Usage())) == []


@every_agent
@pytest.mark.parametrize("count", [-5, 10**30])
def test_an_impossible_count_is_damage(agent, count, scratch_state):
    chat = agent(scratch_state).prompt("Go.").reply(usage=Usage(5, 5)).reply(usage=Usage(5, count))
    chat.billed.pop()
    assert list(map(usage, requests(chat))) == chat.billed
    assert read(chat)[1].damaged == 1


@pytest.mark.parametrize("agent", [Claude, Codex, Pi])
def test_a_named_file_is_known_by_its_content_wherever_it_is(agent, scratch_state, tmp_path):
    path = shutil.copy(agent(scratch_state).prompt("Go.").reply().save(), tmp_path / "sent to me.txt")
    assert [(found.agent, found.path) for found in readers.at(path)] == [(agent.agent, str(path))]


@pytest.mark.parametrize("content", [b"", b"plain words\n", b'{"a": 1}\n', b"SQLite format 3\0 and no more"])
def test_a_named_file_of_another_kind_is_refused(content, tmp_path):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(LeadlineError, match="holds no conversation"):
        readers.at(tmp_path / "other")


@pytest.mark.parametrize("agent", [Claude, Codex, OpenCode])
def test_the_latest_conversation_of_a_folder_comes_with_its_subagents(agent, scratch_state, tmp_path):
    old = Pi(scratch_state, tmp_path).prompt("Go.").reply().save()
    os.utime(old, (START - 99, START - 99))
    chat = agent(scratch_state, tmp_path).prompt("Go.").reply()
    child = chat.subagent().prompt("Help.").reply()
    for each in chat, child, agent(scratch_state, "/elsewhere", start=START + 99).prompt("Go.").reply():
        each.save()
    expected = [chat.id, child.id] if agent is OpenCode else [str(chat.path), str(child.path)]
    assert [found.session or found.path for found in readers.latest(tmp_path)] == expected
    assert read(child)[1].parent == chat.id
    assert readers.latest(tmp_path / "unused") == []


@pytest.mark.parametrize(
    ("agent", "variable", "folder"),
    [
        (Claude, "CLAUDE_CONFIG_DIR", ".claude"),
        (Codex, "CODEX_HOME", ".codex"),
        (OpenCode, "XDG_DATA_HOME", ".local/share"),
        (OpenCode, "OPENCODE_DB", ".local/share/opencode/opencode.db"),
        (Pi, "PI_CODING_AGENT_DIR", ".pi/agent"),
        (Pi, "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions"),
    ],
)
def test_an_agents_own_variable_says_where_it_is(agent, variable, folder, tmp_path, monkeypatch):
    elsewhere = tmp_path / "дом #1 100%?"
    path = agent(elsewhere).prompt("Go.").reply().save()
    assert readers.find() == []
    monkeypatch.setenv(variable, str(elsewhere / folder))
    assert [found.path for found in readers.find()] == [str(path)]


def test_linked_folders_are_followed_once_and_pipes_and_staged_files_never(scratch_state, tmp_path):
    own = Claude(scratch_state).prompt("Go.").reply().save()
    other = Claude(tmp_path).prompt("Go.").reply().save()
    (own.parent / "circle").symlink_to(own.parent.parent)
    (own.parent.parent / "linked").symlink_to(other.parent)
    os.mkfifo(own.parent / "pipe.jsonl")
    shutil.copytree(other.parent, own.parent.parent / ".staged")
    assert sorted(os.path.basename(t.path) for t in readers.everything().transcripts) == sorted([own.name, other.name])
