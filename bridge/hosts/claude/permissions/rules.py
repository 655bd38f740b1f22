"""Permission rules for Read, whose paths are gitignore patterns with four kinds of anchor."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from ...patterns import ANY_DEPTH, WILD, Steps, below, depths, fits, folded, rests, steps


class Rule(NamedTuple):
    text: str  # as it was written
    anchor: str | None  # the folder that the pattern starts in, or None for each working folder
    pattern: Steps
    folders_only: bool = False
    negated: bool = False


def restrictions(text: object, base: str) -> list[Rule]:
    """Each reading of a deny or ask rule, or none if it is for another tool. `/x` starts in `base`.

    The host skips a malformed rule, such as `Read(.env:*)`. Here it covers the files that its author could mean.
    """
    if not isinstance(text, str):
        return []
    tool, bracket, rest = text.strip().partition("(")
    if not fits("read", tool.strip().lower(), widely=False):
        return []
    if not bracket or rest == "*)":
        return [Rule(text, os.sep, ())]
    path = re.sub(r"\[[^[]*\[:.*:\][^]]*\]", "?", rest.removesuffix(")").rstrip().replace(":*", "*"))
    if not path or "\0" in path:
        return []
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
    names = path.removeprefix("./").removeprefix("~").removeprefix("/").removeprefix("/").removesuffix("/")
    if not plain or {"", ".", ".."} & set(names.split("/")):
        return []
    return [_parse(text, path, base, widely=False)]


def restricts(rules: Sequence[Rule], path: str, folders: Sequence[str]) -> Rule | None:
    """The first of one list's rules that covers a path. A later `!` rule can spare a file, but not its folder."""
    for index, rule in enumerate(rules):
        for anchor, pattern in () if rule.negated else _starts(rule, folders):
            inner = below(folded(steps(anchor)), folded(steps(path)))
            if inner is None or not (reached := _depths(rule, folded(pattern), inner, widely=True)):
                continue
            exceptions = [later for later in rules[index:] if later.negated and later not in rules[:index]]
            if rule.anchor or reached != {len(inner)} or not any(_spares(later, anchor, path) for later in exceptions):
                return rule
    return None


def relative_to(rules: Sequence[Rule], folder: str, folders: Sequence[str]) -> set[str]:
    """One list's rules as patterns from a folder. Exceptions are left out, so the patterns may cover more."""
    found = set()
    for rule in rules:
        for anchor, pattern in () if rule.negated else _starts(rule, folders):
            whole = (*(re.sub(r"[*?[]", "?", name) for name in steps(anchor)), *pattern, *"*" * rule.folders_only)
            found |= rests(folded(whole), folded(steps(folder)))
    return found


def allows(rule: Rule, path: str, folder: str) -> bool:
    inner = below(steps(rule.anchor or folder), steps(path))
    return inner is not None and bool(_depths(rule, rule.pattern, inner, widely=False))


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
    names = [step for step in path.split("/") if step not in ("", ".")]
    folders_only = path.endswith("/")
    if names[-1:] == [ANY_DEPTH]:
        names, folders_only = names[:-1], not widely
    if sys.platform == "win32":
        names = [step.lower() for step in names]
    return Rule(text, anchor, (ANY_DEPTH,) * floats + tuple(names), folders_only)


def _starts(rule: Rule, folders: Sequence[str]) -> set[tuple[str, Steps]]:
    """Where a pattern may start: as written, and wherever links in its leading steps go."""
    plain = next((n for n, step in enumerate(rule.pattern) if WILD & set(step)), len(rule.pattern))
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
    inner = below(steps(folder), steps(path)) or ()
    return bool(inner) and len(inner) in _depths(exception, exception.pattern, inner, widely=False)


def _depths(rule: Rule, pattern: Steps, path: Steps, *, widely: bool) -> set[int]:
    reached = depths(pattern, path, widely=widely)
    return reached - {len(path)} if rule.folders_only else reached
