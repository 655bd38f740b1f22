"""Writing so that a kill, a full disk or a second writer leaves the old file or the new one."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from .errors import LeadlineError, NewerFormatError

_DRAFT = ".leadline-draft"
_LONGEST_WRITE = 60  # seconds


class LockHeldError(LeadlineError):
    """Another process kept a lock for longer than the caller would wait."""


def private_folder(path: Path) -> Path:
    """Create a folder, and its missing parents, for this user alone."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
    return path


def write(path: Path, content: str | bytes, *, durable: bool = False, mode: int = 0o600) -> None:
    """Replace a file atomically. A `durable` one, which cannot be made again, also survives a power cut."""
    draft = private_folder(path.parent) / f".{os.urandom(6).hex()}{_DRAFT}"
    _remove_abandoned_drafts(path.parent)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@cache  # once for each folder, which may be large
def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed writer leaves its draft, and that may be in the user's project."""
    with suppress(OSError):
        for draft in (folder / name for name in os.listdir(folder) if name.endswith(_DRAFT)):
            if draft.lstat().st_mtime < time.time() - _LONGEST_WRITE:
                draft.unlink()


def size(path: Path) -> int:
    """The bytes in a file, or in all the files under a folder. Links are not followed."""
    try:
        if path.is_dir() and not path.is_symlink():
            return sum(map(size, path.iterdir()))
        return path.lstat().st_size
    except OSError:
        return 0


def remove(path: Path) -> int:
    """Remove as much of a file or folder as can be, and return the bytes that this freed."""
    import shutil

    before = size(path)
    shutil.rmtree(path, ignore_errors=True)
    with suppress(OSError):
        path.unlink()
    return before - size(path)


def write_record(path: Path, version: int, fields: Mapping[str, object], *, durable: bool = False) -> None:
    write(path, json.dumps({"version": version, **fields}, indent=1) + "\n", durable=durable)


def read_record(path: Path, version: int) -> dict[str, Any] | None:
    """A JSON object in format `version` or an earlier one, or None if the file is absent or empty."""
    try:
        content = path.read_bytes()
        if not content.removeprefix(b"\xef\xbb\xbf").strip():
            return None
        record = json.loads(content)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError as error:
        raise LeadlineError(f"{path} is not valid JSON ({error}). Correct it or delete it.") from None
    if not isinstance(record, dict) or not (given := str(record.get("version", 1)).removesuffix(".0")).isdecimal():
        raise LeadlineError(f'{path} must hold one JSON object with a whole "version". Correct it or delete it.')
    record["version"] = int(given)  # people also type "1" and 1.0
    if record["version"] > version:
        raise NewerFormatError(f"{path} was written by a newer Leadline (format {given}). Upgrade Leadline.")
    return record


@contextmanager
def locked(path: Path, *, wait: float) -> Iterator[int]:
    """Hold a lock that the system releases if this process dies, and yield its descriptor."""
    private_folder(path.parent)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + wait
        while not _take_lock(descriptor):
            if time.monotonic() >= deadline:
                raise LockHeldError(f"Another Leadline process still holds {path}. Let it finish, then try again.")
            time.sleep(0.02)
        yield descriptor
    finally:
        os.close(descriptor)


def _take_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
