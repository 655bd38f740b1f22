import os

import pytest

from bridge.hosts.claude import projects


@pytest.mark.parametrize("name", ["a b#%_.é😀 cafe\u0301", "deep/" + "ü-long-name/" * 20 + "end"])
def test_the_folder_is_the_one_that_claude_code_makes(home, monkeypatch, name):
    monkeypatch.setenv("HOME", str(home.path))
    (home.project / name).mkdir(parents=True)
    link = home.root / "link"
    link.symlink_to(home.project / name)
    home.project = link
    session = home.claude("Hello").session_id
    assert projects.conversations(link) == [home.transcript(session)]


def test_conversations_come_latest_first_and_without_subagents(tmp_path):
    folder = projects.folder_for(tmp_path)
    folder.mkdir(parents=True)
    for age, name in enumerate(["agent-1.jsonl", "new.jsonl", "notes.txt", "old.jsonl"]):
        (folder / name).touch()
        os.utime(folder / name, (1000 - age, 1000 - age))
    assert [path.name for path in projects.conversations(tmp_path)] == ["new.jsonl", "old.jsonl"]
    assert projects.conversations(tmp_path / "elsewhere") == []


def test_on_macos_an_accent_that_is_stored_apart_is_one_letter(tmp_path, monkeypatch):
    monkeypatch.setattr(projects.sys, "platform", "darwin")
    assert projects.folder_for(tmp_path / "cafe\u0301s").name.endswith("-caf-s")
