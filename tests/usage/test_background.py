import os
import time

import pytest

from bridge.system import paths, processes
from bridge.usage import background


@pytest.fixture
def started(monkeypatch):
    monkeypatch.setattr(processes, "start_detached", (commands := []).append)
    return commands


def test_it_starts_at_most_once_a_day(started):
    for _ in range(3):
        background.start()
    assert len(started) == 1
    os.utime(paths.data() / "usage-kept", (0, time.time() - 86_401))
    background.start()
    assert len(started) == 2


@pytest.mark.parametrize("setting", ["off", "nonsense"])
def test_a_setting_stops_it(setting, started, monkeypatch):
    monkeypatch.setenv("LEADLINE_KEEP_HISTORY", setting)
    background.start()
    assert (started, paths.data().exists()) == ([], False)


def test_a_folder_that_cannot_be_written_does_not_disturb_the_host(started):
    paths.data().parent.mkdir()
    paths.data().touch()
    background.start()
    assert started == []
