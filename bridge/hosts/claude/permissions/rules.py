"""Permission rules for Read, whose paths are gitignore patterns with four kinds of anchor."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

Parts = tuple[str, ...]
ANY_DEPTH = "**"
_WILD = frozenset("*?[\\")


class Rule(NamedTuple):
    text: str  # as it was written
    anchor: str | None  # the folder that the pattern starts in, or None for each working folder
    pattern: Parts
    folders_only: bool = False
    negated: bool = False


class UnclearRuleError(ValueError):
    """The rule is meant for Read, but which files it covers cannot be told."""


def restrictions(text: object, base: str) -> list[Rule]:
    """Each reading of a deny or ask rule, or none if it is for another tool. `/x` starts in `base`."""
    if not isinstance(text, str):
        raise UnclearRuleError(text)
    tool, bracket, rest = text.strip().partition("(")
    tool = tool.strip().lower()
    if not _fits("read", tool, widely=False):
        return []
    if not bracket or rest == "*)":
        return [Rule(text, os.sep, ())]
    path = rest.removesuffix(")").rstrip()
    if not rest.endswith(")") or not path or any(mark in path for mark in (":*", "[:", "\0")):
        raise UnclearRuleError(text)
    if path.startswith("!"):
        return [rule._replace(negated=True) for rule in grants(f"Read({path[1:]})", base) if rule.anchor is None]
    path = path.replace("\\(", "(").replace("\\)", ")")
    spellings = {path, path.lstrip(), path.replace("\\\\", "\\"), path.replace("\\", "/")}
    return [_parse(text, spelling, base, widely=True) for spelling in sorted(spellings)]


def grants(text: object, base: str) -> list[Rule]:
    """An allow rule for Read, or none if it is for another tool or has any syntax that is in doubt."""
    if text == "Read":
        return [Rule("Read", os.sep, ())]
    if not (isinstance(text, str) and text.startswith("Read(") and text.endswith(")")):
        return []
    path = text[5:-1]
    plain = path.strip() == path and not path.startswith(("!", "#")) and not set(path) & set("[\\:\0")
    steps = path.removeprefix("./").removeprefix("~").removeprefix("/").removeprefix("/").removesuffix("/")
    if not plain or {"", ".", ".."} & set(steps.split("/")):
        return []
    return [_parse(text, path, base, widely=False)]


def restricts(rules: Sequence[Rule], path: str, folders: Sequence[str]) -> Rule | None:
    """The first of one list's rules that covers a path. A later `!` rule can spare a file, but not its folder."""
    for index, rule in enumerate(rules):
        for anchor, pattern in () if rule.negated else _starts(rule, folders):
            below = _below(_folded(parts(anchor)), _folded(parts(path)))
            if below is None or not (depths := _depths(rule, _folded(pattern), below, widely=True)):
                continue
            exceptions = [later for later in rules[index:] if later.negated and later not in rules[:index]]
            if rule.anchor or depths != {len(below)} or not any(_spares(later, anchor, path) for later in exceptions):
                return rule
    return None


def allows(rule: Rule, path: str, folder: str) -> bool:
    below = _below(parts(rule.anchor or folder), parts(path))
    return below is not None and bool(_depths(rule, rule.pattern, below, widely=False))


def is_inside(folder: str, path: str) -> bool:
    return _below(parts(folder), parts(path)) is not None


def parts(path: str) -> Parts:
    """An absolute path's steps. The host writes C:\\Users as /c/Users."""
    if sys.platform == "win32":
        path = path.lower().removeprefix("\\\\?\\").replace("\\", "/").replace(":", "", 1)
    return tuple(filter(None, path.split("/")))


def _parse(text: str, path: str, base: str, *, widely: bool) -> Rule:
    anchor: str | None = None
    if path.startswith("//") or path[1:3] == ":/":
        anchor, path = os.sep, path.replace(":/", "/", 1) if path[1] == ":" else path
    elif path.startswith("~/"):
        anchor, path = os.path.expanduser("~"), path[1:]
    elif path.startswith("/"):
        anchor = base
    path = path.removeprefix("./")
    # The host lets a restriction such as `secrets/**` match at any depth.
    floats = not anchor and "/" not in (path.removesuffix("/**") if widely else path).rstrip("/")
    steps = [step for step in path.split("/") if step not in ("", ".")]
    folders_only = path.endswith("/")
    if steps[-1:] == [ANY_DEPTH]:
        steps, folders_only = steps[:-1], not widely
    if sys.platform == "win32":
        steps = [step.lower() for step in steps]
    return Rule(text, anchor, (ANY_DEPTH,) * floats + tuple(steps), folders_only)


def _starts(rule: Rule, folders: Sequence[str]) -> set[tuple[str, Parts]]:
    """Where a pattern may start: as written, and wherever links in its leading steps go."""
    plain = next((n for n, step in enumerate(rule.pattern) if _WILD & set(step)), len(rule.pattern))
    starts = set()
    for anchor in [rule.anchor] if rule.anchor else folders:
        starts.add((anchor, rule.pattern))
        written = os.path.join(anchor, *rule.pattern[:plain])
        if sys.platform == "win32" and anchor == os.sep and plain:
            written = os.path.join(rule.pattern[0] + ":\\", *rule.pattern[1:plain])
        if (real := os.path.realpath(written)) != written:
            starts.add((real, rule.pattern[plain:]))
    return starts


def _spares(exception: Rule, folder: str, path: str) -> bool:
    below = _below(parts(folder), parts(path)) or ()
    return bool(below) and len(below) in _depths(exception, exception.pattern, below, widely=False)


def _depths(rule: Rule, pattern: Parts, steps: Parts, *, widely: bool) -> set[int]:
    """How many of a path's leading steps the pattern can match. A folder that matches covers all that is in it."""
    reached = {0}
    for wanted in pattern:
        if wanted == ANY_DEPTH:
            reached = set(range(min(reached), len(steps) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(steps) and _fits(steps[n], wanted, widely=widely)}
        if not reached:
            break
    return reached - {len(steps)} if rule.folders_only else reached


def _fits(name: str, wanted: str, *, widely: bool) -> bool:
    if name == wanted or not _WILD & set(wanted):
        return name == wanted
    if widely and ("[" in wanted or "\\" in wanted):
        # The host reads `[!a]` as `[a!]`, and git as the opposite, so such a class stands for any character.
        # It also takes an escaped star for a wildcard.
        wanted = re.sub(r"\\(.)|\[(?:[!^]|[^]]*\\)[^]]*\]", _as_fnmatch, wanted)
    try:
        return fnmatchcase(name, wanted)
    except re.error:  # a range that runs backwards, before Python 3.10
        return False


def _as_fnmatch(found: re.Match[str]) -> str:
    return "[[]" if found[1] == "[" else found[1] or "?"


def _below(folder: Parts, path: Parts) -> Parts | None:
    return path[len(folder) :] if path[: len(folder)] == folder else None


def _folded(steps: Parts) -> Parts:
    if all(map(str.isascii, steps)):
        return tuple(map(str.lower, steps))
    import unicodedata

    return tuple(unicodedata.normalize("NFC", step).lower() for step in steps)
