import os
import signal
import sys

import pytest

from tests.rig import FakeAnthropic, FakeOpenAI, Home

# What could lead a test to the developer's own agents, settings, state or window.
PERSONAL = ("LEADLINE_", "CLAUDE", "ANTHROPIC_", "CODEX_", "OPENAI_", "OPENCODE_", "PI_", "XDG_", "COLUMNS", "LINES")
SHARED = ("LEADLINE_RUNTIME", "LEADLINE_TOOLS")
# What --quick leaves out: the fixtures that start hosts, installers and browsers, and the tests that set up OCR.
SLOW_FIXTURES = {"home", "workshop", "either_workshop"}
SLOW_FILES = {"test_ocr.py", "test_page.py", "test_producers.py"}
# What it keeps all the same, so that each Python runs the launchers, the hooks and a hand-off from end to end.
KEPT_FILES = {"test_gate.py", "test_main.py", "test_convert.py", "test_old_python.py"}
KEPT_TESTS = {
    "test_at_a_usage_limit_the_slash_command_hands_over_what_claude_did",
    "test_every_slash_command_answers_at_a_usage_limit_with_no_request",
}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out most tests that install or run a real host")


def pytest_collection_modifyitems(config, items):
    def is_quick(test):
        needs_3_11 = "Refresh" in test.name  # the whole suite runs on 3.10, which skips these
        if needs_3_11 or test.path.name in KEPT_FILES or test.originalname in KEPT_TESTS:
            return True
        return test.path.name not in SLOW_FILES and SLOW_FIXTURES.isdisjoint(test.fixturenames)

    if config.getoption("--quick"):
        items[:] = filter(is_quick, items)
    # The installs take longest, so they start first and one worker is not left with them at the end.
    items.sort(key=lambda test: "newcomer" not in test.fixturenames)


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
