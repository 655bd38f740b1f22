import os
import sys

import pytest

from bridge.hosts.codex import program
from bridge.system import files


@pytest.fixture(autouse=True)
def nothing_on_path(scratch_state, monkeypatch):
    for name in "PATH", "APPDATA", "LOCALAPPDATA":
        monkeypatch.setenv(name, str(scratch_state))
    monkeypatch.setattr(program, "_APPLICATIONS", scratch_state / "everyone")


@pytest.mark.parametrize(
    "path",
    [
        "everyone/ChatGPT.app/Contents/Resources/codex-cli/bin/codex",
        "everyone/ChatGPT.app/Contents/Resources/codex",
        "Applications/Codex.app/Contents/Resources/codex",
    ],
)
def test_the_desktop_app_is_found_on_macos(scratch_state, monkeypatch, path):
    files.write(scratch_state / path, "")
    monkeypatch.setattr(sys, "platform", "darwin")
    assert program.require().path == str(scratch_state / path)


def test_on_windows_the_apps_newest_finished_copy_is_found(scratch_state, monkeypatch):
    copies = [scratch_state / "OpenAI/Codex/bin" / name / "codex.exe" for name in ("f0", "0a", ".staging-1")]
    for age, copy in enumerate(copies):
        files.write(copy, "")
        os.utime(copy, (age, age))
    monkeypatch.setattr(sys, "platform", "win32")
    assert program.in_desktop_app() == str(copies[1])
