import sys

import pytest

from bridge.system.folders import folder

pytestmark = pytest.mark.libraries
KINDS = ("data", "config", "cache")


@pytest.mark.parametrize("xdg", [False, True])
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_the_folders_are_those_of_platformdirs(monkeypatch, platform, xdg):
    from platformdirs.macos import MacOS
    from platformdirs.unix import Unix

    monkeypatch.delenv("LEADLINE_HOME")
    for kind in KINDS if xdg else ():
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", f"/elsewhere/{kind}")
    theirs = (Unix if platform == "linux" else MacOS)("leadline", appauthor=False)
    expected = [getattr(theirs, f"user_{kind}_dir") for kind in KINDS]
    monkeypatch.setattr(sys, "platform", platform)
    assert [folder(kind) for kind in KINDS] == expected


def test_one_variable_moves_all_three(monkeypatch, scratch_state):
    monkeypatch.setenv("LEADLINE_HOME", "~/state")
    assert [folder(kind) for kind in KINDS] == [f"{scratch_state}/state/{kind}" for kind in KINDS]
