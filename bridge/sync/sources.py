"""Gathers a scope's instruction files and what they import, in the order in which Claude Code reads them."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from ..masking import credentials
from ..system import wording
from . import markdown
from .plan import shown
from .privacy import Destination
from .scopes import Scope

_HOPS = 4  # Claude Code follows no longer chain of imports
LARGEST = 1_000_000


class Source(NamedTuple):
    path: Path
    text: str
    paths: str = ""  # for a rule, the files that it is limited to


class Gatherer:
    def __init__(self, scope: Scope, own_text: str) -> None:
        """`own_text` is what AGENTS.md holds besides our block."""
        self.sources: list[Source] = []
        self.notes: list[str] = []
        self.imports_agents_file = False
        self._scope, self._own_text = scope, own_text
        self._destination = Destination(scope.agents_file, scope.project, scope.rules)
        self._seen: set[str] = set()
        for path in scope.claude / "CLAUDE.md", scope.dot_claude / "CLAUDE.md":
            self._add(path)
        for path in _rules(scope.dot_claude / "rules"):
            self._add(path, is_rule=True)
        if scope.project:
            self._add(scope.claude / "CLAUDE.local.md")

    def _add(self, path: Path, hops: int = 0, *, is_rule: bool = False) -> None:
        real = os.path.realpath(path)
        if real in self._seen or not os.path.isfile(real):
            return
        self._seen.add(real)
        if real == os.path.realpath(self._scope.agents_file):
            self.imports_agents_file = True
            document = markdown.read(self._own_text)
        elif (
            reason := self._destination.objection(path)
            or self._scope.rules.against_instructions(path)
            or _unreadable(path)
        ):
            self.notes.append(f"Left out {shown(path)}: {reason}.")
            return
        else:
            document = markdown.read(path.read_text("utf-8-sig", "replace"))
            self._keep(path, document, document.setting("paths") if is_rule else "")
            if is_rule and document.setting("paths"):
                return
        for written in document.imports if hops < _HOPS else ():
            self._import(Path(real).parent, written, hops + 1, path)

    def _keep(self, path: Path, document: markdown.Document, paths: str) -> None:
        is_only_imports = all(word[1:] in document.imports for word in document.text.split())
        if is_only_imports or f"\n{document.text.strip()}\n" in f"\n{self._own_text}\n":
            return
        masked = credentials.mask(document.text, str(path))
        if masked.secrets and not paths:
            self.notes.append(f"Masked {wording.count(len(masked.secrets), 'credential')} from {shown(path)}.")
        self.sources.append(Source(path, masked.text, paths))

    def _import(self, folder: Path, written: str, hops: int, importer: Path) -> None:
        if written.startswith("//") or "\0" in written:  # on Windows, looking would contact that host
            return
        for spelling in written, written.rstrip(".,;:!?)_"):
            path = Path(os.path.normpath(folder / os.path.expanduser(spelling)))
            if os.path.isfile(path):
                self._add(path, hops)
                return
        if spelling.endswith(".md"):  # anything else may be a handle or a package
            self.notes.append(f"{shown(importer)} imports {spelling}, which does not exist.")


def _rules(folder: Path) -> list[Path]:
    found, seen = [], set()
    for parent, inner, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            inner.clear()
        else:
            seen.add(real)
            found += [Path(parent, name) for name in names if name.endswith(".md")]
    return sorted(found)


def _unreadable(path: Path) -> str:
    if path.stat().st_size > LARGEST:
        return f"it is over {wording.size(LARGEST)}"
    return "it is not UTF-8 text" if b"\0" in path.read_bytes() else ""
