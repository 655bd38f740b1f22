"""Processes, from ntdll. Asking PowerShell takes half a second."""

from __future__ import annotations

import ctypes
import struct
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_QUERY_LIMITED_INFORMATION = 0x1000
_BASIC_INFORMATION, _VM_COUNTERS, _COMMAND_LINE = 0, 3, 60
_BASIC_LAYOUT = "lPPlPP"  # ends with the parent's id
_COUNTERS_LAYOUT = "NNLNNNNNNNN"  # the fifth is the working set

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.OpenProcess.restype = wintypes.HANDLE


def parent(pid: int) -> int:
    return int(_fields(pid, _BASIC_INFORMATION, _BASIC_LAYOUT)[-1])


def arguments(pid: int) -> list[str]:
    block = _query(pid, _COMMAND_LINE, 1 << 17)
    length, _, address = struct.unpack_from("HHP", block)
    split = ctypes.WinDLL("shell32").CommandLineToArgvW
    split.restype = ctypes.POINTER(wintypes.LPWSTR)
    count = ctypes.c_int()
    words = split(ctypes.wstring_at(address, length // 2), ctypes.byref(count))
    try:
        return list(words[: count.value])
    finally:
        _kernel.LocalFree(words)


def memory(pid: int) -> int:
    return int(_fields(pid, _VM_COUNTERS, _COUNTERS_LAYOUT)[4])


def _fields(pid: int, kind: int, layout: str) -> tuple[int, ...]:
    return struct.unpack_from(layout, _query(pid, kind, struct.calcsize(layout)))


def _query(pid: int, kind: int, size: int) -> ctypes.Array[ctypes.c_char]:
    handle = wintypes.HANDLE(_kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, pid))
    if not handle:
        raise ctypes.WinError(ctypes.get_last_error())
    block = ctypes.create_string_buffer(size)
    try:
        if status := ctypes.WinDLL("ntdll").NtQueryInformationProcess(handle, kind, block, size, None):
            raise OSError(f"NtQueryInformationProcess gave {status & 0xFFFFFFFF:#x}")
    finally:
        _kernel.CloseHandle(handle)
    return block
