"""Whether a file's content may go to a place, which it may not if that could get it committed."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..hosts import conversation
from ..hosts.claude.folders import claude_home
from ..hosts.claude.permissions.policy import Policy
from ..hosts.codex.program import NO_WINDOW
from ..system import processes
from ..system.errors import LeadlineError
from ..system.paths import repository_root

_CREDENTIALS = re.compile(
    r"\.env(?!.*\.(?:example|sample|template)$).*|.*\.(?:env|pem|key)|id_\w+|\.(?:net|npm|pypi)rc"
)


class Rules:
    """What Claude Code keeps from its own model, when it is started in any of some folders or, with none, anywhere."""

    def __init__(self, folders: Sequence[Path]) -> None:
        everywhere = [Policy(str(claude_home()), str(claude_home()), {"--setting-sources": ["user"]})]
        self._policies = [Policy(str(folder), str(folder), {}) for folder in folders] or everywhere
        self._current = conversation.of_command()

    def against_file(self, path: Path) -> str:
        own = [self._current.permissions] if self._current else []
        return _first(permissions.rule_against(path) for permissions in (*self._policies, *own))

    def against_instructions(self, path: Path) -> str:
        return _first(policy.exclusion(path) for policy in self._policies)

    def against_skill(self, *names: str) -> str:
        return _first(policy.skill_refusal(names) for policy in self._policies)


class Destination:
    def __init__(self, target: Path, project: Path | None, rules: Rules) -> None:
        self._rules = rules
        self.project = project and _real(project)
        self.target = _real(target.parent) / target.name
        self.repository = repository_root(self.target.parent)
        self._is_ignored: bool | None = None

    def objection(self, source: Path) -> str:
        """Why the source must not be copied here, or nothing."""
        real = _real(source)
        if any(_CREDENTIALS.fullmatch(name.lower()) for name in (source.name, real.name)):
            return "such a file holds credentials"
        if rule := self._rules.against_file(source):
            return rule
        if self.project and not real.is_relative_to(self.project):
            return "it is outside the project"
        if not (self.project or self.repository) or self._stays_uncommitted():
            return ""
        if any(".local." in name.lower() for name in (source.name, real.name)):
            return f"it is personal, and {self.target.name} may be committed"
        if self.repository and (not real.is_relative_to(self.repository) or self._ignores(real)):
            return f"git does not track it, and {self.target.name} may be committed"
        return ""

    def _stays_uncommitted(self) -> bool:
        if self._is_ignored is None:
            self._is_ignored = self.repository is not None and self._ignores(self.target)
        return self._is_ignored

    def _ignores(self, path: Path) -> bool:
        """Asks git, which alone knows the user's own excludes, from the file's folder, which may be a submodule's."""
        if ".git" in path.parts:
            return True
        git = processes.find_program("git")
        if git is None:
            raise LeadlineError("git is needed to tell private files from shared ones. Install it, then try again.")
        folder = next(above for above in path.parents if above.is_dir())
        command = [git, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", f"./{path.relative_to(folder)}"]
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=60, creationflags=NO_WINDOW)
        if done.returncode > 1:
            complaint = done.stderr.decode("utf-8", "replace").strip().partition("\n")[0]
            raise LeadlineError(f"git could not say whether {path} is private ({complaint}). Check `git status`.")
        if done.returncode == 0:
            return True
        inner = repository_root(path.parent) or self.repository
        return inner is not None and inner != self.repository and self._ignores(inner)


def _first(reasons: Iterable[str | None]) -> str:
    """The first reason, as a clause."""
    reason = next(filter(None, reasons), "")
    return re.sub("^It ", "it ", reason).removesuffix(".")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
