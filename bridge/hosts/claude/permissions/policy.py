"""All the rules of one conversation, and what they make of a path."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ... import patterns
from . import rules, scopes
from .command_line import Flags, rules_in
from .rules import Rule
from .scopes import Scope, UnreadableSettingsError

_MOST_LINKS = 40


class Policy:
    """Making one raises `UnreadableSettingsError` if any rule that may restrict Read cannot be understood."""

    def __init__(self, project: str, cwd: str, flags: Flags, mode: str = "default") -> None:
        self._project, self._cwd, self._flags, self._mode = project, cwd, flags, mode
        self._scopes = scopes.everywhere(project, flags)
        self._restrictions = [
            (kind, scope, _restrictions(scope, kind)) for kind in ("deny", "ask") for scope in self._scopes
        ]
        self._confined = "--restricted" in flags or any(
            scope.permissions().get("blockReadsOutsideWorkingDirectories") for scope in self._scopes
        )

    def refusal(self, path: Path) -> str | None:
        """Why a document must not be converted, if it must not."""
        if "--tools" in self._flags and not {"Read", "default"} & set(rules_in(self._flags["--tools"])):
            return "Claude Code was started without the Read tool (--tools)."
        outside = not self._in_working_folder(path)
        if outside and self._confined:
            return "It is outside the working folders, to which Claude Code is confined. Add its folder with --add-dir."
        # /add-dir can make any folder a working one without a trace, and relative rules then apply in it.
        above = [str(folder) for name in _spellings(path) for folder in Path(name).parents] if outside else []
        return self.rule_against(path, above)

    def rule_against(self, path: Path, more_folders: Sequence[str] = ()) -> str | None:
        restrictions = [restriction for restriction in self._restrictions if restriction[2]]
        if not restrictions:
            return None
        folders = [*_folders(self._project, self._scopes), self._cwd, os.path.realpath(self._cwd), *more_folders]
        for name in _spellings(path):
            for kind, scope, listed in restrictions:
                if rule := rules.restricts(listed, name, folders):
                    return f"It is under the {kind} rule {rule.text} in {scope.origin}."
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
            any(rules.allows(rule, name, self._cwd) for rule in granted) for name in _spellings(path)
        )

    def _in_working_folder(self, path: Path) -> bool:
        def within(folders: list[str]) -> bool:
            return all(any(patterns.is_inside(folder, name) for folder in folders) for name in _spellings(path))

        return within(_folders(self._project, [])) or within(_folders(self._project, self._granting_scopes()))

    def _granting_scopes(self) -> list[Scope]:
        kinds = {"managed"}
        if not any(scope.settings.get("allowManagedPermissionRulesOnly") for scope in self._scopes):
            kinds.add("flag")
            if not {"--setting-sources", "--restricted"} & set(self._flags):
                kinds |= {"user", "project"} if scopes.is_trusted(self._project) else {"user"}
        return [scope for scope in self._scopes if scope.kind in kinds]


def _restrictions(scope: Scope, kind: str) -> list[Rule]:
    try:
        return [rule for text in scope.entries(kind) for rule in rules.restrictions(text, scope.base)]
    except rules.UnclearRuleError as error:
        raise UnreadableSettingsError(scope.origin, f"the {kind} rule {error} is malformed") from None


def _folders(project: str, granting: Sequence[Scope]) -> list[str]:
    """The working folders, each as written and with its links resolved."""
    added = [name for scope in granting for name in scope.entries("additionalDirectories") if isinstance(name, str)]
    written = [os.path.abspath(os.path.join(project, os.path.expanduser(name))) for name in ("", *added)]
    return list(dict.fromkeys([*written, *map(os.path.realpath, written)]))


def _spellings(path: Path) -> Iterator[str]:
    """The path, each link on the way to its file, and the file itself. The host checks them all."""
    name = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        yield name
        if not os.path.islink(name):
            break
        name = os.path.abspath(os.path.join(os.path.realpath(os.path.dirname(name)), os.readlink(name)))
    if (real := os.path.realpath(path)) != name:
        yield real
