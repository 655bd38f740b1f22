"""Processes, from libSystem. `ps` would lose the boundaries between arguments, and takes longer to start."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from functools import cache

assert sys.platform != "win32"

_CTL_KERN, _KERN_PROCARGS2 = 1, 49
_PROC_PIDTASKINFO, _PROC_PIDT_SHORTBSDINFO = 4, 13


def parent(pid: int) -> int:
    return int(struct.unpack_from("II", _information(pid, _PROC_PIDT_SHORTBSDINFO))[1])


def arguments(pid: int) -> list[str]:
    name = (ctypes.c_int * 3)(_CTL_KERN, _KERN_PROCARGS2, pid)
    block = ctypes.create_string_buffer(os.sysconf("SC_ARG_MAX"))
    size = ctypes.c_size_t(len(block))
    if _system().sysctl(name, 3, block, ctypes.byref(size), None, ctypes.c_size_t(0)):
        raise OSError(ctypes.get_errno(), "sysctl failed")
    return split_arguments(block.raw[: size.value])


def split_arguments(block: bytes) -> list[str]:
    """The block holds a count, the program's path, padding, the arguments, and then the environment."""
    (count,) = struct.unpack_from("i", block)
    return list(map(os.fsdecode, block[4:].partition(b"\0")[2].lstrip(b"\0").split(b"\0")[:count]))


def memory(pid: int) -> int:
    return int(struct.unpack_from("QQ", _information(pid, _PROC_PIDTASKINFO))[1])


def _information(pid: int, flavour: int) -> bytes:
    block = ctypes.create_string_buffer(256)
    if _system().proc_pidinfo(pid, flavour, ctypes.c_uint64(0), block, len(block)) <= 0:
        raise OSError(ctypes.get_errno(), "proc_pidinfo failed")
    return block.raw


@cache
def _system() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
