"""The source files under a folder, as far as git would track them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from .languages import language_of

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__"})
_GENERATED = re.compile(r"\.min\.js$|^(?:package-lock\.json|pnpm-lock\.yaml)$")


class Rules(NamedTuple):
    """The ignore files that apply in a folder, outermost first, each with the absolute path of its own folder."""

    files: tuple[tuple[str, GitIgnoreSpec], ...] = ()

    def with_file(self, folder: str, name: str) -> Rules:
        try:
            lines = Path(folder, name).read_text("utf-8-sig", "replace").splitlines()
        except OSError:
            return self
        patterns = GitIgnoreSpec.from_lines([])
        for line in lines:
            with suppress(ValueError):  # git passes over a malformed line too
                patterns += GitIgnoreSpec.from_lines([line])
        return Rules((*self.files, (os.path.join(folder, ""), patterns)))

    def ignore(self, path: str, ending: str = "") -> bool:
        absolute = os.path.abspath(path) if self.files else ""
        for folder, patterns in reversed(self.files):
            verdict = patterns.check_file(absolute[len(folder) :] + ending).include
            if verdict is not None:
                return verdict
        return False


def sources(top: str, unreadable: Callable[[OSError], None]) -> Iterator[tuple[str, Rules]]:
    """Each file in a scanned language, with its rules. Asking those costs more than reading, so ask last."""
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
            rules = Rules().with_file(os.path.abspath(folder), ".git/info/exclude")
        if ".gitignore" in entries:
            rules = rules.with_file(os.path.abspath(folder), ".gitignore")
        inner = []
        for name, entry in sorted(entries.items()):
            path = os.path.join(folder, name)
            if entry.is_dir(follow_symlinks=False):
                if name not in _NEVER_SOURCE and not rules.ignore(path, "/"):
                    inner.append((path, rules))
            elif language_of(name) and entry.is_file(follow_symlinks=False) and not _GENERATED.search(name):
                yield path, rules
        pending += reversed(inner)


def _rules_above(top: str) -> Rules:
    """Those of the folders from the repository's root down. A folder that they ignore whole was asked for by name."""
    above = list(Path(os.path.abspath(top)).parents)
    depth = next((index for index, folder in enumerate(above) if os.path.exists(folder / ".git")), None)
    if depth is None:
        return Rules()
    rules = Rules().with_file(str(above[depth]), ".git/info/exclude")
    for folder in above[depth::-1]:
        rules = rules.with_file(str(folder), ".gitignore")
    return Rules() if rules.ignore(top, "/") else rules
