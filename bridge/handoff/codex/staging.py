"""The file that Codex's importer reads. It exists only while an import runs, even if that is killed."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from ...system import files
from .. import records

_LOCK_SECONDS = 180


def folder() -> Path:
    """The importer takes nothing outside ~/.claude/projects, whatever CLAUDE_CONFIG_DIR says.

    It takes HOME for the home on Windows too, where Python does not.
    """
    return Path(os.environ.get("HOME") or Path.home()) / ".claude" / "projects" / ".leadline"


def lock(wait: float = _LOCK_SECONDS) -> AbstractContextManager[int]:
    """Two imports at once make duplicate threads and lose ledger entries, so hand-offs take turns."""
    return files.locked(records.folder() / "turn.lock", wait=wait)


@contextmanager
def staged(path: Path, content: bytes) -> Iterator[None]:
    """The caller must hold `lock`."""
    made = [parent for parent in path.parents if not parent.exists()]
    guard = None
    if sys.platform != "win32":  # this shell waits for our end of its input to close, which a kill also does
        guard = subprocess.Popen(
            ["/bin/sh", "-c", 'read line; command -p rm -f -- "$0"; command -p rmdir -- "${0%/*}"', path],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    try:
        files.private_folder(path.parent)
        path.write_bytes(content)
        yield
    finally:
        sweep()
        with suppress(OSError):
            for parent in made[1:]:
                parent.rmdir()
        if guard:
            guard.kill()
            guard.communicate()


def sweep() -> int:
    """Remove whatever is staged, and return the bytes freed. The caller must hold `lock`."""
    freed = sum(files.remove(path) for path in list(folder().glob("*.jsonl")))
    with suppress(OSError):
        folder().rmdir()
    return freed
