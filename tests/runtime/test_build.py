import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest

from bridge.runtime.health import REQUIRED
from tests.rig import ROOT

pytestmark = pytest.mark.libraries


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_setup_builds_once_and_shows_its_steps(either_workshop):
    status, output = either_workshop.run("setup")
    assert (status, "Installing the locked libraries" in output) == (0, True), output
    folder = either_workshop.ready()[0].parent
    assert either_workshop.run("setup") == (0, f"Ready: the libraries are installed in {folder}\n")


def test_eight_builds_at_once_install_once(workshop):
    builds = [workshop.start("setup") for _ in range(8)]
    outputs = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0] * 8, outputs
    assert "".join(outputs).count("Installing") == 1


def test_a_build_killed_at_any_step_is_never_used_and_the_next_one_heals(workshop):
    chance = random.Random(2)
    for step in "Creating", "Installing", "Checking":
        with workshop.start("setup", "--rebuild") as build:
            next(line for line in build.stdout if step in line)
            time.sleep(chance.random() / 100)
            os.killpg(build.pid, signal.SIGKILL)
        assert workshop.run("setup")[0] == 0
        assert "they load" in workshop.run("doctor")[1]


def test_claude_code_starts_the_build_in_the_background(workshop):
    assert "in the background" in workshop.hook("SessionStart")["systemMessage"]
    wait_for(workshop.ready)
    assert workshop.hook("SessionStart") == {}


def test_with_no_network_it_says_so_everywhere_and_recovers(either_workshop):
    workshop = either_workshop
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        workshop.use_index(f"http://127.0.0.1:{closed.getsockname()[1]}/simple")
        workshop.env["PIP_RETRIES"] = "1"  # pip names the cause only when it tries again
        status, output = workshop.run("setup")
        assert (status, workshop.ready()) == (1, [])
        assert "could not be reached. Check the network and any proxy, then run `leadline setup`" in output
        assert "could not be reached" in " ".join(workshop.run("doctor")[1].split())
        assert "could not be reached" in workshop.hook("SessionStart")["systemMessage"]
    workshop.use_index(workshop.index.as_uri())
    assert workshop.run("setup")[0] == 0


def test_a_document_is_not_passed_over_in_silence_when_the_libraries_are_missing(workshop):
    workshop.publish("libraries", REQUIRED, code="# not what was locked")
    (workshop.bin / "report.pdf").write_bytes(b"%PDF-1.7")
    reply = workshop.hook("UserPromptSubmit", prompt="Read report.pdf", cwd=str(workshop.bin))
    assert "did not match the lock's hash" in reply["systemMessage"]
    assert "empty" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_download_that_differs_from_the_lock_is_refused(either_workshop):
    either_workshop.publish("libraries", REQUIRED, code="# not what was locked")
    status, output = either_workshop.run("setup")
    assert (status, "did not match the lock's hash" in output, either_workshop.ready()) == (1, True, [])


def test_an_environment_whose_libraries_do_not_load_is_not_ready(workshop):
    workshop.lock.write_text(workshop.publish("libraries", REQUIRED, code="raise OSError('no libc')"))
    status, output = workshop.run("setup")
    assert (status, "markitdown does not load (OSError: no libc)" in output, workshop.ready()) == (1, True, [])


def test_a_new_lock_replaces_the_old_environment_and_keeps_its_extras(workshop):
    workshop.lock.with_name("ocr.requirements.lock").write_text(workshop.publish("rapidocr", ["rapidocr"]))
    assert workshop.run("setup", "--ocr")[0] == 0
    (old,) = workshop.ready()
    workshop.lock.write_text(workshop.lock.read_text() + workshop.publish("newcomer"))
    assert "and ocr are installed" in workshop.run("setup")[1]
    assert (len(workshop.ready()), old.parent.exists()) == (1, False)


def test_a_removed_python_is_replaced(workshop, tmp_path):
    real = os.path.realpath(sys.executable)
    passing = tmp_path / "passing/bin/python3"
    passing.parent.mkdir(parents=True)
    shutil.copy(real, passing)
    (tmp_path / "passing/lib").symlink_to(os.path.join(sys.base_prefix, "lib"))
    workshop.env["PATH"] = f"{passing.parent}:{workshop.bin}"
    assert workshop.run("setup")[0] == 0
    assert json.loads(workshop.ready()[0].read_text())["python"] == str(passing)
    shutil.rmtree(tmp_path / "passing")
    assert workshop.run("setup")[0] == 0
    assert json.loads(workshop.ready()[0].read_text())["python"] == real


def test_a_library_with_no_wheel_for_any_python_is_named(workshop):
    workshop.lock.write_text(workshop.publish("libraries", REQUIRED, tag="py3-none-plan9"))
    status, output = workshop.run("setup")
    assert (status, "libraries has no wheel for this Python and platform" in output) == (1, True), output
    assert "Or install Python 3.13" in output


def test_an_empty_package_index_is_named_as_the_cause(workshop):
    (workshop.bin / "uv").unlink()
    shutil.rmtree(workshop.index)
    assert "Check the index that `pip config list` shows" in workshop.run("setup")[1]


def test_clean_removes_the_environment_on_request_and_nothing_beside_it(workshop):
    workshop.run("setup")
    (workshop.runtime / "env-notes").write_text("mine")
    assert (workshop.run("clean")[0], len(workshop.ready())) == (0, 1)
    assert "libraries" in workshop.run("clean", "--libraries")[1]
    assert [path.name for path in workshop.runtime.glob("env-*")] == ["env-notes"]


def test_with_no_python_the_user_and_the_model_are_told(workshop):
    (workshop.bin / "python3").unlink()
    status, output = workshop.run("doctor")
    assert (status, "Python 3.9 or later was not found on PATH. Install it" in output) == (1, True)
    reply = workshop.hook("UserPromptSubmit", prompt="Read a.pdf")
    assert "Python 3.9 or later was not found" in reply["systemMessage"]
    assert "Do not report a document as empty" in reply["hookSpecificOutput"]["additionalContext"]


def test_a_python_that_was_updated_in_place_gets_a_new_environment_and_no_endless_restart(workshop):
    assert workshop.run("setup")[0] == 0
    (ready,) = workshop.ready()
    record = json.loads(ready.read_text())
    ready.write_text(json.dumps(record | {"build": "3.11.0 (before the update)"}))
    assert workshop.run("usage")[1].count("Creating the private environment") == 1
    assert json.loads(ready.read_text())["build"] == record["build"]


def test_once_the_set_up_has_failed_a_prompt_does_not_wait_for_the_next_try(workshop):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        workshop.use_index(f"http://127.0.0.1:{server.getsockname()[1]}/simple")
        assert workshop.run("setup")[0] == 1
        server.listen()  # from here on, a try hangs
        (workshop.bin / "report.pdf").write_bytes(b"%PDF-1.7")
        reply = workshop.hook("UserPromptSubmit", prompt="Read report.pdf", cwd=str(workshop.bin))
        assert "could not be reached" in reply["systemMessage"]
        assert "trying again in the background" in reply["systemMessage"]


def test_a_macs_stub_for_python_is_never_started(tmp_path):
    """The shell's look-up is replaced, since only a Mac has the stub."""
    script = f"""
        command() {{ case $2 in python3) echo /usr/bin/python3 ;; esac; }}
        python3() {{ touch {tmp_path}/dialog; }}
        . scripts/python.sh; find_python
    """
    (tool := tmp_path / "xcode-select").write_text("#!/bin/sh\nexit 2\n")
    tool.chmod(0o700)
    subprocess.run(["sh", "-c", script], cwd=ROOT, env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert not (tmp_path / "dialog").exists()
