"""The source files under a folder, as far as git would track them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..system.errors import LeadlineError
from ..system.paths import repository_root
from . import kinds
from .kinds import Kind
from .syntax.languages import Language

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__"})


class Rules(NamedTuple):
    """The ignore files that apply in a folder, outermost first: each one's own folder, and its text."""

    files: tuple[tuple[str, str], ...] = ()

    def with_file(self, folder: str | Path, name: str) -> Rules:
        path = Path(folder, name)
        with suppress(OSError):
            if path.is_file():
                prefix = os.path.join(os.path.abspath(folder), "")
                return Rules((*self.files, (prefix, path.read_text("utf-8-sig", "replace"))))
        return self

    def ignore(self, path: str, ending: str = "") -> bool:
        absolute = os.path.abspath(path) if self.files else ""
        for folder, text in reversed(self.files):
            verdict = _patterns(text).check_file(absolute[len(folder) :] + ending).include
            if verdict is not None:
                return verdict
        return False


class File(NamedTuple):
    path: str
    kind: Language | Kind
    rules: Rules | None = None  # none for a file that was asked for by name
    in_project: str = ""  # its path below the folder that was asked for

    @property
    def size(self) -> int:
        """For sharing out the work, all files count alike: most are passed over after one look."""
        return 1

    def is_ignored(self) -> bool:
        """This costs more than reading the file, so it is left until the file is seen to matter."""
        # Git is told to ignore a .env for its secrets, but the program reads its model there.
        return self.rules is not None and not kinds.is_environment(self.path) and self.rules.ignore(self.path)


def files(given: str, excluded: Sequence[str], unreadable: Callable[[OSError], None]) -> Iterator[File]:
    """`excluded` are patterns as in a .gitignore, counted from the current folder and from the given one."""
    text = "\n".join(pattern.removeprefix("./") for pattern in excluded)

    def is_excluded(path: str, ending: str = "") -> bool:
        spellings = (path, os.path.relpath(path, given or ".")) if text else ()
        return any(_patterns(text).match_file(spelling + ending) for spelling in spellings)

    if os.path.isdir(given or "."):
        yield from _under(given, is_excluded, unreadable)
    elif not os.path.isfile(given):
        raise LeadlineError(f"{given} is not a file or folder. Check the path.")
    elif not (kind := kinds.of(given)):
        raise LeadlineError(f"{given} is in no language that scan reads: it passes over prose, logs and media.")
    elif not is_excluded(given):
        yield File(given, kind)


def _under(top: str, is_excluded: Callable[[str, str], bool], unreadable: Callable[[OSError], None]) -> Iterator[File]:
    pending = [(top, _rules_above(top))]
    while pending:
        folder, rules = pending.pop()
        try:
            with os.scandir(folder or ".") as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            unreadable(error)
            continue
        if "pyvenv.cfg" in entries and folder != top:
            continue
        if ".git" in entries:
            rules = Rules().with_file(folder, ".git/info/exclude")
        if ".gitignore" in entries:
            rules = rules.with_file(folder, ".gitignore")
        inner, prefix = [], os.path.join(folder, "")
        for name, entry in sorted(entries.items()):
            path = prefix + name
            if entry.is_dir(follow_symlinks=False):
                if name not in _NEVER_SOURCE and not rules.ignore(path, "/") and not is_excluded(path, "/"):
                    inner.append((path, rules))
            elif (kind := kinds.of(name)) and entry.is_file(follow_symlinks=False) and not is_excluded(path, ""):
                yield File(path, kind, rules, path[len(top) :].lstrip(os.sep))
        pending += reversed(inner)


def _rules_above(top: str) -> Rules:
    """Those of the folders from the repository's root down. A folder that they ignore whole was asked for by name."""
    above = list(Path(os.path.abspath(top)).parents)
    if not above or not (root := repository_root(above[0])):
        return Rules()
    rules = Rules().with_file(root, ".git/info/exclude")
    for folder in above[above.index(root) :: -1]:
        rules = rules.with_file(folder, ".gitignore")
    return Rules() if rules.ignore(top, "/") else rules


@lru_cache(maxsize=256)
def _patterns(text: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in text.splitlines():
        with suppress(ValueError, re.error):  # git passes over a malformed line too
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
