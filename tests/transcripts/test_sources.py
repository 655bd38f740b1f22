import json
import os

import pytest

from bridge.system import files, settings
from bridge.system.errors import UsageError
from bridge.transcripts import readers
from bridge.transcripts.agents import AGENTS
from tests.transcripts.samples import EVERY, Claude, Codex, Pi

pytestmark = pytest.mark.libraries


def saved_in(folder, agent, part, tmp_path):
    """Put one of an agent's folders somewhere else."""
    agent(tmp_path / "made").prompt("Go.").reply().save()
    folder.parent.mkdir(parents=True, exist_ok=True)
    return (tmp_path / "made" / part).rename(folder)


def sources(notes=None):
    return sorted((each.agent, each.source) for each in readers.everything(notes).transcripts)


@pytest.mark.parametrize(
    ("source", "inside"),
    [
        (".config/claude", ""),
        ("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig", ""),
        ("Library/Application Support/Claude", "local-agent-mode-sessions/account/org/local_1/.claude"),
        ("Library/Application Support/Claude-3p", "local-agent-mode-sessions/account/org/agent/local_2/.claude"),
    ],
)
def test_the_apps_that_run_claude_code_are_read(source, inside, scratch_state, tmp_path):
    saved_in(scratch_state / source / inside, Claude, ".claude", tmp_path)
    assert sources() == [("claude", str(scratch_state / source))]


def test_xcodes_codex_is_read(scratch_state, tmp_path):
    home = saved_in(scratch_state / "Library/Developer/Xcode/CodingAssistant/codex", Codex, ".codex", tmp_path)
    assert sources() == [("codex", str(home))]


@pytest.mark.parametrize("between", [",", ", ", os.pathsep])
def test_claudes_variable_may_list_folders(between, tmp_path, monkeypatch):
    homes = [str(saved_in(tmp_path / name, Claude, ".claude", tmp_path)) for name in ("home", "work")]
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", between.join(homes))
    assert sources() == [("claude", home) for home in homes]


def test_a_folder_with_a_comma_in_its_name_is_no_list(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", home := str(saved_in(tmp_path / "Doe, J", Claude, ".claude", tmp_path)))
    assert sources() == [("claude", home)]


@pytest.mark.parametrize(
    ("file", "setting", "is_short"),
    [(".pi/agent", "~/app/kept", False), ("app/.pi", "kept", False), (".pi/agent", "kept", True)],
)
def test_pis_session_folder_is_read(file, setting, is_short, scratch_state, tmp_path, monkeypatch):
    folder = saved_in(scratch_state / "app/kept", Pi, ".pi/agent/sessions", tmp_path)
    files.write(scratch_state / file / "settings.json", json.dumps({"sessionDir": setting}))
    monkeypatch.chdir(folder.parent)
    assert (sources(notes := []), bool(notes)) == ([("pi", str(folder))], is_short)


@pytest.mark.parametrize("answer", [{"work/app": True}, {"work/app": False}, {"work": True, "gone": True}])
def test_the_session_folder_of_a_project_that_pi_asked_about_is_read_from_anywhere(answer, scratch_state, tmp_path):
    folder = saved_in(scratch_state / "work/app/kept", Pi, ".pi/agent/sessions", tmp_path)
    files.write(folder.parent / ".pi/settings.json", json.dumps({"sessionDir": "kept"}))
    trust = {str(scratch_state / name): trusted for name, trusted in answer.items()}
    files.write(scratch_state / ".pi/agent/trust.json", json.dumps(trust))
    assert sources() == [("pi", str(folder))]


@pytest.mark.parametrize("agent", EVERY)
def test_a_further_source_may_be_a_home_an_agents_folder_or_its_transcripts(agent, tmp_path, monkeypatch):
    folder = agent(tmp_path).prompt("Go.").reply().save().parent
    home = tmp_path / AGENTS[agent.agent].home
    (home / ".claude").mkdir()  # as Claude Code leaves in any folder where it was given a permission
    for source in tmp_path, *(above for above in (folder, *folder.parents) if above.is_relative_to(home)):
        monkeypatch.setenv("LEADLINE_SOURCES", str(source))
        assert sources() == [(agent.agent, str(source))]


def test_sources_are_listed_in_the_settings_and_an_empty_one_is_named(scratch_state, tmp_path):
    Claude(scratch_state).reply().save()
    saved_in(scratch_state / "laptop", Codex, ".codex", tmp_path)
    files.write(settings.config_file(), json.dumps({"sources": ["~/laptop", "~/.claude", "~/unplugged"]}))
    assert sources(notes := []) == [("claude", f"{scratch_state}/.claude"), ("codex", f"{scratch_state}/laptop")]
    assert len(notes) == 1 and "unplugged" in notes[0]


def test_a_relative_source_is_refused(monkeypatch):
    monkeypatch.setenv("LEADLINE_SOURCES", "laptop")
    with pytest.raises(UsageError, match="given in full"):
        sources()
