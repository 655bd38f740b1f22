"""A whole sync: ask Codex what it has, plan, change if asked to, and look at what Codex then sees."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from ..hosts.codex import models, prefix, program
from ..hosts.codex.server import Server
from ..system import files, paths
from ..system.errors import LeadlineError, explain
from . import instructions, prompt, scopes, skills
from .installed_skills import InstalledSkills
from .plan import Action, Step


class Report(NamedTuple):
    steps: list[Step]
    listed_twice: dict[str, list[Path]]


def sync(folder: Path, *, apply: bool, only: str | None = None) -> Report:
    """`only` is "user" or "project"."""
    codex = program.require()
    # Held from before Codex is asked, whose answer another sync would make stale.
    with files.locked(paths.data() / "sync.lock", wait=60) if apply else nullcontext():
        with Server(codex) as server:
            settings = models.config(server, folder)
            listed = _listed(server, folder)
        chosen = [scopes.of_user()] if only != "project" else []
        if only != "user":
            chosen += scopes.of_project(folder, settings.get("project_root_markers", [".git"]) or ())
        cut = settings.get("project_doc_max_bytes")
        fallbacks = settings.get("project_doc_fallback_filenames") or ()
        blocks = instructions.plan(chosen, instructions.USUAL_CUT if cut is None else cut, fallbacks)
        steps = [*blocks, *skills.plan(chosen, listed, InstalledSkills())]
        if apply:
            steps = list(map(_performed, steps))
    if any(map(_is_in_place, steps)):
        steps = _confirmed(steps, codex, folder)
    return Report(steps, skills.listed_twice(listed))


def _listed(server: Server, folder: Path) -> list[skills.Listed]:
    return [
        skills.Listed(skill["name"], Path(skill["path"]).parent, skill.get("enabled", True))
        for entry in server.call("skills/list", cwds=[str(folder)])["data"]
        for skill in entry["skills"]
    ]


def _performed(step: Step) -> Step:
    try:
        return step._replace(action=step.perform(), perform=None) if step.perform else step
    except (OSError, LeadlineError) as error:
        return step.blocked(explain(error))


def _is_in_place(step: Step) -> bool:
    return step.perform is None and step.action not in (Action.SKIP, Action.BLOCKED, Action.REMOVE)


def _confirmed(steps: list[Step], codex: program.Codex, folder: Path) -> list[Step]:
    try:
        seen = prompt.read(codex, folder)
    except LeadlineError as error:
        return [_unconfirmed(step, str(error)) if _is_in_place(step) else step for step in steps]
    return [_checked(step, seen) if _is_in_place(step) else step for step in steps]


def _checked(step: Step, seen: prompt.Prompt) -> Step:
    is_seen = step.skill in seen.skills if step.skill else seen.holds(step.text)
    if is_seen:
        return step._replace(confirmed=True)
    if step.skill:
        advice = "Check the front matter of its SKILL.md, and that Codex has room to list it."
    else:
        advice = "Check that Codex trusts this folder, and that the file is under its cut."
    return _unconfirmed(step, f"`{prefix.COMMAND}` does not show it whole. {advice}")


def _unconfirmed(step: Step, reason: str) -> Step:
    return step._replace(confirmed=False, notes=(*step.notes, reason))
