"""Folders of transcripts, and walking them. A folder that cannot be listed is added to `unreadable`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .conversation import Transcript

_ENDINGS = (".jsonl", ".jsonl.zst", ".jsonl.record")
XCODE = "Library/Developer/Xcode/CodingAssistant"  # in the user's home: where Xcode keeps the homes of its agents


class Source(NamedTuple):
    """One account, app or machine."""

    name: Path
    folders: list[Path]
    note: str = ""  # why it may hold more transcripts than these folders do


def listed_folders(text: str) -> list[Path]:
    """The folders on the lines of a text. A line that names no folder may list some, as PATH does or with commas."""
    names: list[str] = []
    for line in text.splitlines():
        names += [line] if os.path.isdir(os.path.expanduser(line)) else re.split(f"[,{os.pathsep}]", line)
    return [Path(os.path.expanduser(name.strip())) for name in names if name.strip()]


def json_lines(agent: str, root: Path, unreadable: list[str]) -> Iterator[Transcript]:
    pending, followed = [str(root)], {os.path.realpath(root)}
    while pending:
        for entry in entries(pending.pop(), unreadable):
            try:
                if entry.name.endswith(_ENDINGS) and entry.is_file():
                    status = entry.stat()
                    yield Transcript(agent, entry.path, "", status.st_size, status.st_mtime_ns)
                # Hidden folders hold what is staged for a hand-off, and a link may lead in a circle.
                elif entry.is_dir() and not entry.name.startswith(".") and _is_new(entry, followed):
                    pending.append(entry.path)
            except OSError:
                continue  # deleted meanwhile


def _is_new(folder: os.DirEntry[str], followed: set[str]) -> bool:
    if not folder.is_symlink():
        return True
    target = os.path.realpath(folder.path)
    if any(Path(target).is_relative_to(other) or Path(other).is_relative_to(target) for other in followed):
        return False
    followed.add(target)
    return True


def entries(folder: str, unreadable: list[str]) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return list(found)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        unreadable.append(folder)
        return []
