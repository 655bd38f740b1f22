"""The path patterns of both hosts' rules: a wildcard stays within one step of a path, and `**` spans any number."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase

Steps = tuple[str, ...]
ANY_DEPTH = "**"
WILD = frozenset("*?[\\")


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
