"""Limits, crashes, hangs and work that outlasts a hook, with forked children and with spawned ones."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.documents.faults import convert, faulty_product, prompt, tries, until
from tests.documents.samples import pdf


@pytest.fixture(scope="module", params=["forked", "spawned"])
def product(request, tmp_path_factory):
    return faulty_product(tmp_path_factory.mktemp("faulty") / "plugin", forks=request.param == "forked")


def save(home, *names):
    for name in names:
        (home.project / name).write_bytes(pdf.memo(f"This is the memo that is called {name} and nothing else."))
    return names


def kept(home, pattern="*/*.md"):
    return sorted(path.name for path in Path(home.env["LEADLINE_HOME"], "cache/documents").glob(pattern))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def start(home, product, *names):
    command = [product / "scripts/leadline", "convert", *names]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=home.project, env=home.env, **pipes)


def test_a_file_whose_stamp_changes_as_it_is_downloaded_still_converts(home, product):
    assert convert(home, product, *save(home, "downloads.pdf"))[0]["verdict"] == "text"


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("crashes.pdf", {}, "crashed on it (Segmentation fault"),
        ("hangs.pdf", {"LEADLINE_CONVERT_SECONDS": "3"}, "limit of 3 seconds"),
        ("swells.pdf", {"LEADLINE_CONVERT_MEMORY_MB": "250"}, "limit of 250 MB of memory"),
        ("raises.pdf", {}, "failed on it (KeyError)"),
        ("changes.pdf", {}, "changed while it was being converted"),
    ],
)
def test_a_bad_document_gets_its_cause_and_the_others_still_convert(home, product, name, settings, cause):
    home.env |= settings
    bad, *good = convert(home, product, *save(home, name, "one.pdf", "two.pdf"))
    assert (bad["verdict"], bad["markdown"]) == ("failed", None)
    assert cause in bad["notes"][0]
    assert "Ignore" not in bad["notes"][0]
    assert [result["verdict"] for result in good] == ["text", "text"]
    assert kept(home) == ["document.md", "document.md"]
    assert not any(is_running(pid) for _, _, pid in tries(home))


def test_markitdown_gets_a_try_after_a_crash(home, product):
    (result,) = convert(home, product, *save(home, "stumbles.pdf"))
    assert (result["verdict"], result["engine"]) == ("text", "markitdown")
    assert "crashed" in result["notes"][-1]
    assert "called stumbles.pdf" in Path(result["markdown"]).read_text()
    assert convert(home, product, "stumbles.pdf") == [result | {"cached": True}]


def test_the_documents_of_a_prompt_convert_at_the_same_time(home, product):
    to_model, _ = prompt(home, product, " ".join(save(home, "meets-1.pdf", "meets-2.pdf")))
    assert to_model.count("is converted") == 2


def test_a_crash_is_told_to_the_model_and_the_user_and_is_tried_anew(home, product):
    for attempts in 2, 4:
        to_model, to_user = prompt(home, product, *save(home, "crashes.pdf"))
        assert "do not report it as empty" in to_model
        assert "crashed" in to_model
        assert "crashed" in to_user
        assert len(tries(home)) == attempts


def test_work_that_outlasts_the_hook_goes_on_and_comes_with_the_next_prompt(home, product):
    convert(home, product, *save(home, "quick.pdf"))
    home.env["LEADLINE_WAIT_SECONDS"] = "0"
    to_model, to_user = prompt(home, product, f"Compare quick.pdf with {save(home, 'waits.pdf')[0]}.")
    assert '"quick.pdf" is converted' in to_model
    assert '"waits.pdf" is still converting' in to_model
    assert "waits.pdf is still converting" in to_user
    until(lambda: len(tries(home)) == 2)
    assert "still converting" in prompt(home, product, "Ready yet?")[0]

    (home.project / "go").touch()
    until(lambda: len(kept(home, "*/document.md")) == 2 and not kept(home, "*.draft"))
    assert '"waits.pdf" is converted' in prompt(home, product, "And now?")[0]
    assert prompt(home, product, "Thanks.") == ("", "")
    assert len(tries(home)) == 2


def test_a_hang_that_outlasts_the_hook_is_stopped_and_its_verdict_delivered(home, product):
    home.env |= {"LEADLINE_WAIT_SECONDS": "0", "LEADLINE_CONVERT_SECONDS": "1"}
    assert "still converting" in prompt(home, product, *save(home, "hangs.pdf"))[0]
    until(lambda: kept(home, "*.verdict"))
    assert "limit of 1 second" in prompt(home, product, "Well?")[0]
    assert not any(is_running(pid) for _, _, pid in tries(home))


def test_a_rule_added_meanwhile_holds_for_a_pending_document(home, product):
    home.env["LEADLINE_WAIT_SECONDS"] = "0"
    prompt(home, product, *save(home, "waits.pdf"))
    (home.project / ".claude").mkdir()
    (home.project / ".claude/settings.json").write_text('{"permissions": {"deny": ["Read(*.pdf)"]}}')
    (home.project / "go").touch()
    until(lambda: kept(home, "*/document.md") and not kept(home, "*.draft"))
    assert "permission rules" in prompt(home, product, "Well?")[0]
    assert not list(home.path.rglob("*.md"))


def test_several_commands_at_once_convert_a_document_once(home, product):
    commands = [start(home, product, *names) for names in [save(home, "waits.pdf")] * 4]
    until(lambda: tries(home))
    (home.project / "go").touch()
    assert all("document.md" in command.communicate(timeout=60)[0] for command in commands)
    assert len(tries(home)) == 1


def test_ctrl_c_ends_the_workers_and_leaves_nothing(home, product):
    command = start(home, product, *save(home, "hangs.pdf"))
    until(lambda: kept(home))
    command.send_signal(signal.SIGINT)
    assert command.communicate(timeout=60) == ("", "\nInterrupted.\n")
    assert not is_running(tries(home)[0][2])
    assert kept(home, "*.draft") == []


def test_the_next_run_heals_after_a_kill(home, product):
    command = start(home, product, *save(home, "waits.pdf"))
    until(lambda: kept(home))
    command.kill()
    os.kill(int(tries(home)[0][2]), signal.SIGKILL)
    command.communicate()
    (home.project / "go").touch()
    (result,) = convert(home, product, "waits.pdf")
    assert (result["verdict"], result["cached"]) == ("text", False)
    assert kept(home, "*.draft") == []
