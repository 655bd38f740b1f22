"""Processes, from /proc."""

from __future__ import annotations

import os
import sys

assert sys.platform != "win32"


def parent(pid: int) -> int:
    return int(_fields(pid)[1])


def arguments(pid: int) -> list[str]:
    return os.fsdecode(_read(pid, "cmdline")).removesuffix("\0").split("\0")


def memory(pid: int) -> int:
    return int(_fields(pid)[21]) * os.sysconf("SC_PAGE_SIZE")


def _fields(pid: int) -> list[bytes]:
    """Those after the program's name, which is in brackets and may hold anything."""
    return _read(pid, "stat").rpartition(b")")[2].split()


def _read(pid: int, name: str) -> bytes:
    with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.read()
