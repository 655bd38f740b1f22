"""A slash command's arguments as a list of words. No shell has read them."""

from __future__ import annotations

import glob
import os
import re

# A quote counts only around whole words and a backslash is no escape: "don't" and C:\work arrive as typed.
_WORD = re.compile(r"""(--[\w-]+=|@)?(?:"([^"]*)"|'([^']*)')(?!\S)|((?:\\ |\S)+)""")
_MOST_SPACES = 12


def words(arguments: str) -> list[str]:
    return [
        flag + double + single + bare.replace("\\ ", " ") for flag, double, single, bare in _WORD.findall(arguments)
    ]


def with_files(given: list[str]) -> list[str]:
    """The words with files found as in a prompt or a shell: after `@` or `~`, with bare spaces, or by a pattern."""
    found, rest = [], list(given)
    while rest:
        files, used = _files_at(rest)
        found += files
        del rest[:used]
    return found


def _files_at(rest: list[str]) -> tuple[list[str], int]:
    for used in range(min(len(rest), _MOST_SPACES + 1), 0, -1):
        name = " ".join(rest[:used])
        for path in name, os.path.expanduser(name.removeprefix("@")):
            if os.path.lexists(path):
                return [path], used
    return sorted(glob.glob(os.path.expanduser(rest[0]), recursive=True)) or rest[:1], 1
