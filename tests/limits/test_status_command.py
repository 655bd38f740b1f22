import json
import shlex

import pytest

from bridge.limits import status_command
from bridge.system import files
from tests.rig import copy_product, needs


@pytest.fixture
def versions(home):
    """As Claude Code leaves them after an update: marking the old version has made its folder the newest."""
    folder = home.path / "O'Neil $x/plugins/cache/leadline/leadline"
    for version in "0.1.0", "0.2.0":
        for name in "leadline", "leadline.cmd":
            files.write(folder / version / "scripts" / name, f'#!/bin/sh\necho {version} "$@" "$(cat)"', mode=0o700)
    (folder / "0.1.0/.orphaned_at").touch()
    return folder


def test_the_command_runs_the_version_in_use(home, versions):
    command = status_command.for_bash(versions / "0.1.0")
    assert home.run("sh", "-c", command, stdin="{}").stdout == "0.2.0 statusline {}\n"


def test_so_does_the_command_for_powershell(home, versions):
    command = status_command.for_powershell(versions / "0.1.0")
    assert home.run(needs("pwsh"), "-NoProfile", "-Command", command, stdin="{}").stdout == "0.2.0 statusline {}\n"


def test_so_does_the_command_of_the_first_release_once_a_session_has_started(home):
    folder = home.path / ".claude/plugins/cache/leadline/leadline"
    new = copy_product(folder / "0.2.0")
    line, event = home.hook_call("SessionStart")
    home.run("env", f"CLAUDE_PLUGIN_ROOT={new}", "sh", "-c", line, stdin=event)
    files.write(folder / "0.1.0/.orphaned_at", "")
    command = f'"$(ls -dt {shlex.quote(str(folder))}/*/ | head -n 1)scripts/leadline" statusline'
    assert home.run("sh", "-c", command, stdin=json.dumps({"cost": {"total_cost_usd": 1}})).stdout == "$1.00\n"
