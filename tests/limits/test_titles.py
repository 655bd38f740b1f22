import json

from bridge.limits import titles
from bridge.system import files
from bridge.transcripts.agents import CLAUDE, CODEX


def test_a_thread_has_its_latest_name_on_one_line_and_without_its_secrets(scratch_state):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    names = [("one", "First"), ("one", f"Use\n{key}"), ("two", "Other")]
    index = "".join(json.dumps({"id": thread, "thread_name": name}) + "\n" for thread, name in names)
    files.write(scratch_state / ".codex/session_index.jsonl", index)
    title = titles.of(CODEX, "one")
    assert (title.startswith("Use "), key in title) == (True, False)
    assert titles.of(CODEX, "three") == titles.of(CLAUDE, "*") == ""
