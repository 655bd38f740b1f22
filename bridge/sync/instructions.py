"""Plans the block of each AGENTS.md, within what Codex reads of it."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ..system import files, wording
from ..system.errors import LeadlineError
from . import block
from .plan import Action, Step, shown
from .scopes import Scope
from .sources import Gatherer, Source

USUAL_CUT = 32 * 1024
_POINTED = "does not fit under Codex's cut, so Codex is told to read it. Raise project_doc_max_bytes to include it."


def plan(scopes: Sequence[Scope], cut: int, fallbacks: Sequence[str]) -> Iterator[Step]:
    """Codex's cut is shared by a project's files from its root down. The user's own file has none."""
    room = cut - sum(_own_size(scope.agents_file) for scope in scopes if scope.project)
    for scope in scopes:
        step = _plan_one(scope, room if scope.project else sys.maxsize, fallbacks if scope.project else ())
        if step is None:
            continue
        if scope.project:
            after = step.after if step.perform else _content(step.target)
            room -= len(after) - _own_size(scope.agents_file)
        yield step


def _plan_one(scope: Scope, room: int, fallbacks: Sequence[str]) -> Step | None:
    target = scope.agents_file
    content = _content(target)
    try:
        parts = block.split(content)
    except LeadlineError as error:
        return Step(Action.BLOCKED, target, notes=(str(error),))
    own_text = parts.own.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    gathered = Gatherer(scope, own_text)
    step = Step(Action.SKIP, target, tuple(source.path for source in gathered.sources), tuple(gathered.notes))
    if not gathered.sources and not parts.block:
        if own_text.strip() and (gathered.imports_agents_file or (scope.claude / "CLAUDE.md").exists()):
            return step._replace(action=Action.KEEP, text=own_text.strip()) if not step.notes else step
        return step if step.notes else None
    if obstacle := _obstacle(target, fallbacks):
        return step.blocked(obstacle)
    text, pointed = _fitted(gathered.sources, scope, parts, len(parts.own) + room)
    after = parts.with_text(text)
    if text and len(after) > len(parts.own) + room:
        return step.blocked("Codex's cut leaves no room for a block. Shorten it, or raise project_doc_max_bytes.")
    notes = [f"{shown(each.path)} ({wording.size(len(each.text.encode()))}) {_POINTED}" for each in pointed]
    if text and gathered.imports_agents_file:
        notes.append("Claude Code reads this file too, so it will read the block's text twice.")
    step = step._replace(notes=(*step.notes, *notes), text=text, before=content, after=after)
    if after == content:
        return step._replace(action=Action.KEEP)
    action = Action.REMOVE if not text else Action.UPDATE if target.exists() else Action.CREATE
    return step._replace(action=action, perform=partial(_write, target, content, after, action, bool(scope.project)))


def _fitted(sources: Sequence[Source], scope: Scope, parts: block.Parts, most: int) -> tuple[str, list[Source]]:
    """The block's text, in which a file is either whole or pointed to, and the files that are only pointed to."""
    sections = [_pointer(source, scope) for source in sources]
    size, pointed = len(parts.with_text("\n\n".join(sections))), []
    for index, source in enumerate(sources):
        whole = block.without_markers(f"## From {_name(source, scope)}\n\n{source.text}")
        more = len(whole.encode().replace(b"\n", parts.newline)) - len(sections[index].encode())
        if not source.paths and size + more <= most:
            sections[index], size = whole, size + more
        elif not source.paths:
            pointed.append(source)
    return "\n\n".join(sections), pointed


def _pointer(source: Source, scope: Scope) -> str:
    when = f"Before you work on files that match {source.paths}" if source.paths else "Before you start"
    return block.without_markers(f"{when}, read and follow `{_name(source, scope)}`.")


def _name(source: Source, scope: Scope) -> str:
    """In a project, from its root, so that the block is the same in every clone."""
    if scope.project is None:
        return shown(source.path, Path.home())
    return Path(os.path.relpath(source.path, scope.project)).as_posix()


def _obstacle(target: Path, fallbacks: Sequence[str]) -> str:
    if target.is_symlink():
        return (
            f"It is a link to {os.readlink(target)}, which is not Leadline's to change. Delete the link to get a file."
        )
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        return "It is not a file that may be written. Check its permissions."
    if _content(override := target.with_name("AGENTS.override.md")).strip():
        return f"Codex reads {shown(override)} instead. Move that file's text here, and delete it."
    for name in () if target.exists() else fallbacks:
        if name != "CLAUDE.md" and (target.parent / name).is_file():
            return f"Codex would read it instead of {name}. Rename {name} to AGENTS.md first."
    return ""


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _own_size(path: Path) -> int:
    try:
        return len(block.split(_content(path)).own)
    except LeadlineError:
        return len(_content(path))


def _write(target: Path, before: bytes, after: bytes, action: Action, is_shared: bool) -> Action:
    if _content(target) != before:
        raise LeadlineError("It changed while Leadline was reading it. Run the command again.")
    if not after:
        target.unlink()
        return action
    mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    files.write(target, after, durable=True, mode=mode or (0o666 if is_shared else 0o600))
    if mode:
        target.chmod(mode)  # which the umask narrowed
    return action
