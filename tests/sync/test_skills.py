import os
from pathlib import Path

import pytest

from bridge.sync import scopes, skills
from bridge.sync.installed_skills import InstalledSkills
from bridge.sync.plan import Action


@pytest.fixture
def source(scratch_state, monkeypatch):
    """A skill, on a system that refuses links as Windows does."""

    def refuse(*arguments, **options):
        raise OSError(1, "A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)
    folder = scratch_state / ".claude/skills/report"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\ndescription: Reports\n---\nOne.")
    (folder / ".env").write_text("TOKEN=secret")
    return folder


def apply():
    (step,) = skills.plan([scopes.of_user()], [], InstalledSkills())
    return step.perform() if step.perform else step.action


def test_without_links_a_skill_is_copied_and_kept_current(source, scratch_state):
    copy = scratch_state / ".agents/skills/report"
    assert [apply(), apply()] == [Action.COPY, Action.KEEP]
    assert os.listdir(copy) == ["SKILL.md"]
    (source / "SKILL.md").write_text("---\ndescription: Reports\n---\nTwo.")
    assert apply() is Action.COPY
    assert (copy / "SKILL.md").read_text().endswith("Two.")


def test_a_copy_that_was_edited_is_the_users(source, scratch_state):
    apply()
    edited = scratch_state / ".agents/skills/report/SKILL.md"
    edited.write_text("My edit.")
    assert apply() is Action.BLOCKED
    assert edited.read_text() == "My edit."


def test_a_copy_is_ours_even_if_sync_is_killed_as_it_lands(source, monkeypatch):
    def rename_and_die(path, target):
        os.rename(path, target)
        raise KeyboardInterrupt

    with monkeypatch.context() as killed, pytest.raises(KeyboardInterrupt):
        killed.setattr(Path, "rename", rename_and_die)
        apply()
    assert apply() is Action.KEEP
