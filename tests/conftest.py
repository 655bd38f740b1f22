import os
import signal
import sys

import pytest

from tests.rig import FakeAnthropic, FakeOpenAI, Home

# What could lead a test to the developer's own agents, settings, state or window.
PERSONAL = ("LEADLINE_", "CLAUDE", "ANTHROPIC_", "CODEX_", "OPENAI_", "OPENCODE_", "PI_", "XDG_", "COLUMNS", "LINES")
SHARED = ("LEADLINE_RUNTIME", "LEADLINE_TOOLS")


def pytest_configure():
    # Started in a script's background, we ignore Ctrl-C, and so would the commands that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if "LEADLINE_RUNTIME" not in os.environ:
        raise pytest.UsageError("Run the tests with scripts/test, which installs what they need.")


def pytest_ignore_collect(collection_path):
    if sys.version_info < (3, 10) and collection_path.name.startswith("test_"):
        return "pytestmark = pytest.mark.libraries" in collection_path.read_text(encoding="utf-8") or None
    return None


@pytest.fixture(autouse=True)
def scratch_state(tmp_path_factory, monkeypatch):
    """Code that a test calls directly sees an empty home."""
    for name in list(os.environ):
        if name.startswith(PERSONAL) and name not in SHARED:
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("LEADLINE_HOME", str(folder / "leadline"))
    return folder


@pytest.fixture
def home():
    """A scratch home for the command, the hooks and the real hosts. Its servers are `anthropic` and `openai`."""
    with FakeAnthropic() as anthropic, FakeOpenAI() as openai, Home(anthropic, openai) as scratch:
        yield scratch
