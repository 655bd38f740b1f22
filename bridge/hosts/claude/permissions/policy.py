"""All the rules of one conversation, and what they make of a path."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ... import patterns
from ...patterns import spellings
from . import rules, scopes
from .command_line import Flags, rules_in
from .rules import Rule
from .scopes import Scope


class Policy:
    def __init__(self, project: str, cwd: str, flags: Flags, mode: str = "default", doubt: str = "") -> None:
        self._project, self._cwd, self._flags, self._mode = project, cwd, flags, mode
        self._scopes = scopes.everywhere(project, flags)
        self._restrictions = [
            (kind, scope, listed)
            for kind in ("deny", "ask")
            for scope in self._scopes
            if (listed := _rules(scope, kind))
        ]
        self._confined = "--restricted" in flags or any(
            scope.permissions().get("blockReadsOutsideWorkingDirectories") for scope in self._scopes
        )
        self.sources = [scope.origin for scope in self._scopes if os.path.isabs(scope.origin)]
        unseen = (f"Leadline cannot read the rules in {scope.origin}." for scope in self._scopes if scope.is_unseen)
        self.doubt = doubt or next(unseen, "")

    def refusal(self, path: Path) -> str | None:
        """Why a document must not be converted, if it must not."""
        if "--tools" in self._flags and not {"Read", "default"} & set(rules_in(self._flags["--tools"])):
            return "Claude Code was started without the Read tool (--tools)."
        if self._confined and not self._in_working_folder(path):
            return "It is outside the working folders, to which Claude Code is confined. Add its folder with --add-dir."
        # /add-dir can make any folder a working one without a trace, and relative rules then apply in it.
        return self.rule_against(path, self._above(path))

    def rule_against(self, path: Path, more_folders: Sequence[str] = ()) -> str | None:
        if not self._restrictions:
            return None
        folders = [*self._rule_folders(), *more_folders]
        for name in spellings(path):
            for kind, scope, listed in self._restrictions:
                if rule := rules.restricts(listed, name, folders):
                    return f"It is under the {kind} rule {rule.text} in {scope.origin}."
        return None

    def refused_inside(self, archive: Path) -> tuple[str, ...]:
        found = set()
        for _, _, listed in self._restrictions:
            for name in spellings(archive):
                found |= rules.relative_to(listed, os.path.dirname(name), self._rule_folders() + self._above(archive))
        return tuple(sorted(found))

    def exclusion(self, path: Path) -> str | None:
        """Why Claude Code does not load a file of instructions, if its settings exclude it."""
        names = [patterns.steps(name) for name in spellings(path)]
        for scope in self._scopes:
            for written in map(str, scopes.as_list(scope.settings.get("claudeMdExcludes"))):
                readings = patterns.without_braces(written)
                readings += [os.path.realpath(each) for each in readings if os.path.isabs(each)]
                for pattern in map(patterns.steps, readings):
                    if any(len(name) in patterns.depths(pattern, name, widely=False) for name in names):
                        return f"It is under {written} in claudeMdExcludes, in {scope.origin}."
        return None

    def skill_refusal(self, names: Sequence[str]) -> str | None:
        """Why the model may not start a skill, if it may not. A skill goes by its own name and by its folder's."""
        for scope in self._scopes:
            for text in map(str, scope.entries("deny")):
                tool, _, wanted = text.strip().removesuffix(")").partition("(")
                wanted = wanted.removeprefix("/").removesuffix(" *").replace(":*", "*") or "*"
                if tool == "Skill" and any(patterns.fits(name, wanted, widely=True) for name in names):
                    return f"It is under the deny rule {text} in {scope.origin}."
        for scope in self._scopes:
            overrides = scope.settings.get("skillOverrides")
            for state in (overrides[name] for name in names if isinstance(overrides, dict) and name in overrides):
                return None if state in ("on", "name-only") else f"It is {state} in skillOverrides, in {scope.origin}."
        return None

    def needs_no_prompt(self, path: Path) -> bool:
        """Whether Read would open a path, which no rule restricts, without asking."""
        if self._in_working_folder(path):
            return True
        if self._confined:
            return False
        granted = [
            rule
            for scope in self._granting_scopes()
            for text in scope.entries("allow")
            for rule in rules.grants(text, scope.base)
            if rule.anchor or self._cwd == self._project
        ]
        return self._mode == "bypassPermissions" or all(
            any(rules.allows(rule, name, self._cwd) for rule in granted) for name in spellings(path)
        )

    def _rule_folders(self) -> list[str]:
        """Where a relative rule may start."""
        return [*_folders(self._project, self._scopes), self._cwd, os.path.realpath(self._cwd)]

    def _above(self, path: Path) -> list[str]:
        """Every folder above a path that is outside the working folders."""
        if self._in_working_folder(path):
            return []
        return [str(folder) for name in spellings(path) for folder in Path(name).parents]

    def _in_working_folder(self, path: Path) -> bool:
        def within(folders: list[str]) -> bool:
            return all(any(patterns.is_inside(folder, name) for folder in folders) for name in spellings(path))

        return within(_folders(self._project, [])) or within(_folders(self._project, self._granting_scopes()))

    def _granting_scopes(self) -> list[Scope]:
        kinds = {"managed"}
        if not any(scope.settings.get("allowManagedPermissionRulesOnly") for scope in self._scopes):
            kinds |= {"flag", "user", "project", "local"} if scopes.is_trusted(self._project) else {"flag", "user"}
        return [scope for scope in self._scopes if scope.kind in kinds]


def _rules(scope: Scope, kind: str) -> list[Rule]:
    return [rule for text in scope.entries(kind) for rule in rules.restrictions(text, scope.base)]


def _folders(project: str, granting: Sequence[Scope]) -> list[str]:
    """The working folders, each as written and with its links resolved."""
    added = [name for scope in granting for name in scope.entries("additionalDirectories") if isinstance(name, str)]
    written = [os.path.abspath(os.path.join(project, os.path.expanduser(name))) for name in ("", *added)]
    return list(dict.fromkeys([*written, *map(os.path.realpath, written)]))
