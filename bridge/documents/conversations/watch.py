"""Tells whether any file of a conversation has changed. Every prompt asks, so this module imports `os` alone.

A conversation's watch list holds paths, each followed by its stamp, with a null byte between any two.
"""

import os

from ...system.folders import folder

ABSENT = "absent"


def conversation_folder(session: str) -> str:
    return os.path.join(folder("cache"), "documents", "conversations", session)


def list_of(session: str) -> str:
    return os.path.join(conversation_folder(session), "watch")


def stamp(path: "str | bytes | os.PathLike[str]") -> str:
    """What any edit changes, even one that keeps the file's size and date."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ABSENT
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def has_changed(session: str) -> bool:
    """An empty list counts as changed. A conversation with no documents has no list."""
    try:
        with open(list_of(session), "rb", buffering=0) as file:
            fields = file.read().split(b"\0")
    except (OSError, ValueError):
        return False
    return [stamp(path).encode() for path in fields[::2]] != fields[1::2]
