"""Plans a link in Codex's root for each of Claude Code's skills, and finds the skills that Codex lists twice."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from . import markdown
from .installed_skills import InstalledSkills, contents_of, digest
from .plan import Action, Step, shown
from .privacy import Destination
from .scopes import Scope


class Listed(NamedTuple):
    """A skill that Codex has."""

    name: str
    folder: Path
    is_enabled: bool = True


def listed_twice(listed: Sequence[Listed]) -> dict[str, list[Path]]:
    folders: dict[str, list[Path]] = {}
    for skill in listed:
        if skill.is_enabled:
            folders.setdefault(skill.name, []).append(skill.folder)
    return {name: found for name, found in folders.items() if len(found) > 1}


def plan(scopes: Sequence[Scope], listed: Sequence[Listed], installed: InstalledSkills) -> Iterator[Step]:
    known = list(listed)
    for scope in scopes:
        sources = sorted(path.parent for path in (scope.dot_claude / "skills").glob("*/SKILL.md") if path.is_file())
        for target in installed.placed_in(scope.skills_root):
            if target.name not in (source.name for source in sources):
                known = [skill for skill in known if not _same(skill.folder, target)]
                yield _removal(target, installed, "Claude Code no longer has it.")
        for source in sources:
            step = _plan_one(source, scope, known, installed)
            if step.action is Action.LINK:
                known.append(Listed(step.skill, source))
            yield step


def _plan_one(source: Path, scope: Scope, known: Sequence[Listed], installed: InstalledSkills) -> Step:
    target = scope.skills_root / source.name
    document = markdown.read((source / "SKILL.md").read_text("utf-8-sig", "replace"))
    step = Step(Action.LINK, target, (source,), skill=document.setting("name") or source.name)
    destination = Destination(target, scope.project, scope.rules)
    switched_off = scope.rules.against_skill(step.skill, source.name)
    reason = f"Left out: {switched_off}." if switched_off else _reason_to_skip(source, document, destination)
    if reason and installed.is_ours(target):
        return _removal(target, installed, reason)
    if seen := next((skill for skill in known if _same(skill.folder, source)), None):
        kept = step._replace(action=Action.KEEP, skill=seen.name)
        return kept if seen.is_enabled else _skipped(kept, "It is turned off in Codex.")
    if reason:
        return _skipped(step, reason)
    if installed.is_ours(target) and not target.is_symlink():
        contents = _shareable(source, destination)
        if digest(source, contents) == digest(target, contents_of(target)):
            return step._replace(action=Action.KEEP)
        return step._replace(action=Action.COPY, perform=partial(installed.copy, source, target, contents))
    if other := next((skill.folder for skill in known if skill.name == step.skill), None):
        is_same = (other / "SKILL.md").read_bytes() == (source / "SKILL.md").read_bytes()
        if is_same:
            return _skipped(step, f"Codex has the same SKILL.md in {shown(other)}, and would list it twice.")
        return _skipped(step, f"Codex has another skill of that name in {shown(other)}. Rename one to share both.")
    if obstacle := _obstacle(source, target, scope):
        return step.blocked(obstacle)
    relative = scope.project is not None
    return step._replace(
        perform=lambda: installed.link(source, target, _shareable(source, destination), relative=relative)
    )


def _reason_to_skip(source: Path, document: markdown.Document, destination: Destination) -> str:
    if objection := destination.objection(source / "SKILL.md"):
        return f"Left out: {objection}."
    if not document.setting("description"):
        return "Codex needs a description in the front matter of its SKILL.md. Add one."
    if document.setting("disable-model-invocation").lower().startswith(("true", "yes")):
        return "Only you may start it (disable-model-invocation), and Codex would let the model."
    return ""


def _obstacle(source: Path, target: Path, scope: Scope) -> str:
    if _same(source, target):
        return "It is linked, but Codex does not load it. Check the front matter of its SKILL.md."
    if os.path.lexists(target):
        return "Something else is already there. Move it away to get a link."
    without_links = Path(os.path.realpath(scope.claude), ".agents/skills")
    if scope.project and Path(os.path.realpath(target.parent)) != without_links:
        return f"{shown(target.parent)} leads elsewhere through a link. Make it a plain folder."
    return ""


def _shareable(source: Path, destination: Destination) -> list[Path]:
    return [path for path in contents_of(source) if not destination.objection(path)]


def _removal(target: Path, installed: InstalledSkills, reason: str) -> Step:
    return Step(Action.REMOVE, target, notes=(reason,), skill=target.name, perform=partial(installed.remove, target))


def _skipped(step: Step, reason: str) -> Step:
    return step._replace(action=Action.SKIP, notes=(reason,))


def _same(one: Path, other: Path) -> bool:
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
