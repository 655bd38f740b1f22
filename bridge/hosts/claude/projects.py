"""Where Claude Code keeps the conversations of a working folder."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from .folders import claude_home

_LONGEST_NAME = 200


def root() -> Path:
    return claude_home() / "projects"


def folder_for(cwd: Path) -> Path:
    """The folder of transcripts for conversations started in `cwd`. It may not exist."""
    path = os.path.realpath(cwd)
    if sys.platform == "darwin" and not path.isascii():  # Finder stores an accent apart, and Claude Code joins it
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    return root() / folder_name(path)


def folder_name(path: str) -> str:
    """Claude Code's name for a resolved path. It counts UTF-16 units, so an emoji becomes two dashes."""
    name = re.sub("[^A-Za-z0-9]", lambda found: "--" if ord(found[0]) > 0xFFFF else "-", path)
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}-{_base36(abs(_java_hash(path)))}"


def conversations(cwd: Path) -> list[Path]:
    """The transcripts of a folder's conversations, without those of subagents, latest first."""
    found = []
    for path in folder_for(cwd).glob("*.jsonl"):
        with suppress(FileNotFoundError):  # Claude Code prunes old ones when it starts
            if not path.name.startswith(("agent-", ".")):
                found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True)]


def _java_hash(text: str) -> int:
    units, value = text.encode("utf-16-be", "surrogatepass"), 0
    for high, low in zip(units[::2], units[1::2]):
        value = (31 * value + (high << 8 | low)) % 2**32
    return value - 2**32 if value >= 2**31 else value


def _base36(number: int) -> str:
    rest, digit = divmod(number, 36)
    return (_base36(rest) if rest else "") + "0123456789abcdefghijklmnopqrstuvwxyz"[digit]
