import os
import struct
import subprocess
import sys

import pytest

from bridge.system import process_table
from bridge.system.process_table import macos


def test_tells_a_childs_parent_arguments_and_memory():
    script = "held = b'x' * 80_000_000; print(flush=True); input()"
    command = [sys.executable, "-c", script, "Read(a b.pdf)", "", "été"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert process_table.parent(child.pid) == os.getpid()
        assert process_table.arguments(child.pid)[1:] == command[1:]
        assert 80e6 < process_table.memory(child.pid) < 160e6
        child.communicate(b"\n")
    with pytest.raises(OSError):
        process_table.arguments(child.pid)


def test_macos_arguments_end_before_the_environment():
    block = struct.pack("i", 3) + b"/opt/claude\0\0\0\0claude\0--tools\0\0HOME=/Users/me\0"
    assert macos.split_arguments(block) == ["claude", "--tools", ""]
