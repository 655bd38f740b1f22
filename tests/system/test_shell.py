import subprocess

import pytest

from bridge.system import shell
from tests.rig.programs import needs


@pytest.mark.parametrize("folder", ["plain", "Ann Lee (work) & co $HOME", "O'Neil é"])
@pytest.mark.parametrize(("name", "flag", "windows"), [("sh", "-c", False), ("bash", "-c", True), ("pwsh", "-c", True)])
def test_a_programs_path_runs_in_the_shells_of_its_system(tmp_path, folder, name, flag, windows):
    needs(name)
    (program := tmp_path / folder / "tool").parent.mkdir()
    program.write_text('#!/bin/sh\necho "ran $1"\n')
    program.chmod(0o700)
    done = subprocess.run([name, flag, f"{shell.program(program, windows=windows)} convert"], capture_output=True)
    assert (done.stdout, done.stderr) == (b"ran convert\n", b"")
