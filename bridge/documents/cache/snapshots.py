"""Copies of documents that Word or Excel holds open on Windows, which last until they are converted.

Such a program may hold the right to delete the file, and Python's `open` does not share that right. CopyFile does.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ...system import files
from . import entries


def root() -> Path:
    return entries.root() / "snapshots"


def is_in_use(source: Path) -> bool:
    if sys.platform == "win32" and os.path.isfile(source):
        try:
            os.close(os.open(source, os.O_RDONLY))
        except OSError as error:
            return isinstance(error, PermissionError)
    return False


def take(source: Path) -> Path | None:
    """None if the other program shares nothing, or the file's own permissions are the cause."""
    snapshot = files.private_folder(root()) / f"{os.urandom(8).hex()}{source.suffix}"
    if sys.platform == "win32":
        import ctypes

        if ctypes.WinDLL("kernel32").CopyFileW(str(source), str(snapshot), True):
            snapshot.chmod(0o600)  # a read-only copy could not be removed
            os.utime(snapshot)  # pruning goes by its age
    return snapshot if snapshot.exists() else None


def discard(path: Path) -> None:
    """Any other file is left alone."""
    if path.parent == root():
        files.remove(path)
