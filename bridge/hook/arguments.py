"""A slash command's arguments as a list of words. No shell has read them."""

from __future__ import annotations

import glob
import os
import re

from ..cli import parsing

# A quote counts only around whole words and a backslash is no escape: "don't" and C:\work arrive as typed.
_WORD = re.compile(r"""(--[\w-]+=|@)?(?:"([^"]*)"|'([^']*)')(?!\S)|((?:\\ |\S)+)""")
_MOST_SPACES = 12  # in the name of one file
_TAKE_FILES = ("audit", "convert", "scan", "tokens")


def for_verb(verb: str, typed: str) -> list[str]:
    """A note is one word, exactly as it was typed."""
    given = words(typed)
    if verb in _TAKE_FILES:
        return given if any(word.startswith("--text") for word in given) else with_files(given)
    start = parsing.note_start(parsing.parser_for(verb), given)
    if start is None or start == len(given):
        return given
    first = list(_WORD.finditer(typed))[start]
    return [*given[:start], "--", typed[first.end() if first[0] == "--" else first.start() :].strip()]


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
