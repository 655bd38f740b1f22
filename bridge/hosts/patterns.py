"""The path patterns of both hosts' rules: a wildcard stays within one step of a path, and `**` spans any number."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

Steps = tuple[str, ...]
ANY_DEPTH = "**"
WILD = frozenset("*?[\\")
_MOST_LINKS = 40
_MOST_CHOICES = 256


def spellings(path: Path) -> Iterator[str]:
    """The path, each link on the way to its file, and the file itself. A rule on any of them counts."""
    name = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        yield name
        if not os.path.islink(name):
            break
        name = os.path.abspath(os.path.join(os.path.realpath(os.path.dirname(name)), os.readlink(name)))
    if (real := os.path.realpath(path)) != name:
        yield real


def without_braces(pattern: str) -> list[str]:
    """The patterns that one with `{a,b}` stands for. If they are too many, braces stand for any text."""
    found = [pattern]
    for each in found:
        if choice := re.search(r"\{([^{}]*,[^{}]*)\}", each):
            words = choice[1].split(",") if len(found) < _MOST_CHOICES else ["*"]
            found += [each[: choice.start()] + word + each[choice.end() :] for word in words]
    return found


def steps(path: str) -> Steps:
    """An absolute path's steps. On Windows the drive's letter is the first, as Claude Code writes it."""
    if sys.platform == "win32":
        path = path.lower().removeprefix("\\\\?\\").replace("\\", "/").replace(":", "", 1)
    return tuple(filter(None, path.split("/")))


def below(folder: Steps, path: Steps) -> Steps | None:
    return path[len(folder) :] if path[: len(folder)] == folder else None


def is_inside(folder: str, path: str) -> bool:
    return below(steps(folder), steps(path)) is not None


def folded(path: Steps) -> Steps:
    """Without the differences of letter case and of Unicode form, which many file systems ignore."""
    if all(map(str.isascii, path)):
        return tuple(map(str.lower, path))
    import unicodedata

    return tuple(unicodedata.normalize("NFC", step).lower() for step in path)


def depths(pattern: Steps, path: Steps, *, widely: bool) -> set[int]:
    """How many of a path's leading steps the pattern can match. A folder that matches covers all that is in it."""
    reached = {0}
    for wanted in pattern:
        if wanted == ANY_DEPTH:
            reached = set(range(min(reached), len(path) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(path) and fits(path[n], wanted, widely=widely)}
        if not reached:
            break
    return reached


def rests(pattern: Steps, folder: Steps) -> set[str]:
    """What can be left of a pattern once it has passed through a folder: the same rule, relative to that folder."""
    return {
        "/".join(pattern[used - (pattern[:used][-1:] == (ANY_DEPTH,)) :])
        for used in range(len(pattern))
        if len(folder) in depths(pattern[:used], folder, widely=True)
    }


def covers(patterns: Sequence[str], name: str) -> bool:
    """Whether any of some relative patterns covers the name of a file in an archive."""
    path = folded(tuple(step for step in name.replace("\\", "/").split("/") if step not in ("", ".")))
    return any(depths(tuple(pattern.split("/")), path, widely=True) for pattern in patterns)


def fits(name: str, wanted: str, *, widely: bool) -> bool:
    if name == wanted or not WILD & set(wanted):
        return name == wanted
    if widely and ("[" in wanted or "\\" in wanted):
        # Claude Code reads `[!a]` as `[a!]`, and git as the opposite, so such a class stands for any character.
        # It also takes an escaped star for a wildcard.
        wanted = re.sub(r"\\(.)|\[(?:[!^]|[^]]*\\)[^]]*\]", _as_fnmatch, wanted)
    try:
        return fnmatchcase(name, wanted)
    except re.error:  # a range that runs backwards, before Python 3.10
        return False


def _as_fnmatch(found: re.Match[str]) -> str:
    return "[[]" if found[1] == "[" else found[1] or "?"
