"""leadline sync: shares Claude Code's instructions and skills with Codex."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...hosts.codex import prefix
from ...sync.plan import Action, Step, shown
from ...sync.run import sync
from ...system import terminal, wording
from ..answer import Answer

_DONE = {
    Action.CREATE: "created",
    Action.UPDATE: "updated",
    Action.REMOVE: "removed",
    Action.LINK: "linked",
    Action.COPY: "copied",
    Action.KEEP: "in sync",
    Action.SKIP: "skipped",
    Action.BLOCKED: "blocked",
}
_CHANGES = (Action.CREATE, Action.UPDATE, Action.REMOVE, Action.LINK, Action.COPY)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="make the changes (default: only show the plan)")
    parser.add_argument("--only", choices=("user", "project"), help="your own files alone, or this project's alone")
    parser.add_argument("--diff", action="store_true", help="show the lines that change in each AGENTS.md")


def run(args: argparse.Namespace) -> Answer:
    terminal.progress("Asking Codex what it has")
    steps, twice = sync(Path.cwd(), apply=args.apply, only=args.only)
    terminal.progress()
    failures = sum(step.action is Action.BLOCKED or step.confirmed is False for step in steps)
    changes = sum(step.action in _CHANGES for step in steps)
    outcome = "incomplete" if failures else "unchanged" if not changes else "applied" if args.apply else "planned"
    lines = [line for step in steps for line in _lines(step, args.diff)]
    for name, folders in twice.items():
        places = ", ".join(map(shown, folders))
        lines.append(terminal.wrap(f"Codex lists the skill {name} {len(folders)} times: {places}. Keep one of them."))
    summary = terminal.wrap(_summary(steps, changes, failures, args.apply))
    data = {"outcome": outcome, "applied": args.apply, "steps": list(map(_data, steps)), "listed_twice": twice}
    return Answer(data, "\n".join([*lines, *[""] * bool(lines), summary]), int(bool(failures)))


def _data(step: Step) -> dict[str, object]:
    return {
        "kind": "skill" if step.skill else "instructions",
        "action": step.action.value,
        "name": step.skill or step.target.name,
        "target": step.target,
        "sources": step.sources,
        "confirmed": step.confirmed,
        "notes": step.notes,
    }


def _lines(step: Step, with_diff: bool) -> Iterator[str]:
    word = "not seen" if step.confirmed is False else step.action.value if step.perform else _DONE[step.action]
    colour = "red" if word in ("not seen", "blocked") else "green" if step.confirmed else "yellow"
    sources = ", ".join(map(shown, step.sources[:4])) + f" and {len(step.sources) - 4} more" * (len(step.sources) > 4)
    what = "the block in " * (step.action is Action.REMOVE and not step.skill) + shown(step.target)
    indent = " " * 10
    yield terminal.paint(word.ljust(10), colour) + terminal.wrap(what + f" from {sources}" * bool(sources), indent)[10:]
    yield from (terminal.wrap(note, indent) for note in step.notes)
    if with_diff and step.before != step.after:
        import difflib

        old, new = (content.decode("utf-8", "replace").splitlines() for content in (step.before, step.after))
        yield from map(terminal.printable, list(difflib.unified_diff(old, new, lineterm="", n=1))[2:])


def _summary(steps: Sequence[Step], changes: int, failures: int, applied: bool) -> str:
    if not steps:
        return "There is nothing to share: no CLAUDE.md, rules or skills were found."
    confirmed = sum(bool(step.confirmed) for step in steps)
    if not changes:
        sentences = ["Nothing was changed."]
    elif applied:
        sentences = [f"Made {wording.count(changes, 'change')}."]
    else:
        sentences = [f"This is a plan of {wording.count(changes, 'change')}. Add --apply to make it."]
    if confirmed:
        sentences.append(f"`{prefix.COMMAND}` shows that Codex has {wording.count(confirmed, 'item')}.")
    if failures:
        sentences.append(f"{wording.count(failures, 'item')} did not reach Codex: see above.")
    return " ".join(sentences)
