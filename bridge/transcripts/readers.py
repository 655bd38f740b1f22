"""Finding and reading the transcripts of any agent. Reading needs the private environment."""

from __future__ import annotations

import importlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol, cast

from ..hosts.claude import projects
from ..system.errors import LeadlineError
from . import finding, options
from .agents import AGENTS, CLAUDE
from .conversation import Details, Event, Request, Transcript
from .opencode import database

UNREADABLE = (OSError, sqlite3.Error)  # what reading raises when a transcript is gone, locked or broken as a whole
_TELLING_LINES = 200  # within which a transcript shows which agent wrote it


class Found(NamedTuple):
    transcripts: list[Transcript]  # of every agent, oldest first
    unreadable: list[str]  # folders, files and databases


class Reader(Protocol):
    def requests(self, transcript: Transcript, details: Details) -> Iterator[Request]: ...
    def events(self, transcript: Transcript, details: Details) -> Iterator[Event]: ...


def reader_of(agent: str) -> Reader:
    return cast(Reader, importlib.import_module(f"..{agent}.reader", __name__))


def requests(transcript: Transcript, details: Details) -> Iterator[Request]:
    """The requests that `events` yields, without the cost of decoding what was said."""
    return reader_of(transcript.agent).requests(transcript, details)


def events(transcript: Transcript, details: Details) -> Iterator[Event]:
    return reader_of(transcript.agent).events(transcript, details)


def everything(notes: list[str] | None = None) -> Found:
    """`notes` gains a sentence for each source that may hold more transcripts than were found."""
    found, notes = Found([], []), [] if notes is None else notes
    known: dict[tuple[str, str], Transcript] = {}  # a file that two sources name belongs to the first

    def add(transcripts: Iterable[Transcript], source: str) -> None:
        for each in transcripts:
            known.setdefault((each.path, each.session), Transcript(*each[:-1], source))

    for agent in AGENTS.values():
        for source in agent.sources():
            notes.extend(filter(None, [source.note]))
            for folder in source.folders:
                add(agent.find(agent.name, folder, found.unreadable), str(source.name))
    for folder in options.SOURCES.value():
        add(further := list(_in_further_source(folder, found.unreadable)), str(folder))
        if not further:
            notes.append(f"No transcripts are in {folder}, which `sources` names, so the total may be short.")
    found.transcripts.extend(sorted(known.values(), key=lambda each: (each.modified, each.path, each.session)))
    return found


def _in_further_source(folder: Path, unreadable: list[str]) -> Iterator[Transcript]:
    """It may be a user's home, an agent's own folder, or any folder of transcripts."""
    usual = [(agent, folder / agent.home / name) for agent in AGENTS.values() for name in agent.inside]
    if any(os.path.isdir(own) for _, own in usual):
        for agent, own in usual:
            yield from agent.find(agent.name, own, unreadable)
        return
    for agent in AGENTS.values():
        if agent.find is not finding.json_lines:
            yield from agent.find(agent.name, folder, unreadable)
    names = {name for agent in AGENTS.values() for name in agent.inside if name and os.path.isdir(folder / name)}
    for name in sorted(names) or [""]:
        writer = None
        for transcript in finding.json_lines("", folder / name, unreadable):
            try:
                writer = (writer if name else None) or _agent_of(transcript.path)  # an agent's folder has one writer
            except OSError:
                unreadable.append(transcript.path)
                continue
            if writer:
                yield transcript._replace(agent=writer)


def find() -> list[Transcript]:
    return everything().transcripts


def at(path: Path) -> list[Transcript]:
    """The conversation in a file of any agent, and then its subagents; or every session of an OpenCode database."""
    path = Path(os.path.abspath(path))
    if path.is_dir():
        raise LeadlineError(f"{path} is a folder. Name a transcript in it.")
    with open(path, "rb") as file:
        status, is_database = os.fstat(file.fileno()), file.read(15) == b"SQLite format 3"
    if is_database:
        with suppress(sqlite3.Error):
            if sessions := database.sessions(str(path)):
                return sessions
    elif agent := _agent_of(str(path)):
        return with_subagents(Transcript(agent, str(path), "", status.st_size, status.st_mtime_ns))
    *others, last = (agent.title for agent in AGENTS.values())
    raise LeadlineError(
        f"{path} holds no conversation of {', '.join(others)} or {last}. Name a transcript as the agent wrote it."
    )


def latest(folder: Path) -> list[Transcript]:
    """The newest conversation that any agent had in a folder, and then its subagents."""
    names = {str(folder), os.path.realpath(folder)}
    own = {str(path) for path in projects.conversations(folder)}
    for transcript in reversed(known := find()):
        if transcript.agent != CLAUDE.name or transcript.path in own:
            details, has_requests = _beginning(transcript)
            if has_requests and not details.parent and (details.project in names or transcript.path in own):
                return with_subagents(transcript, known)
    return []


def _agent_of(path: str) -> str | None:
    from . import decoding

    record: dict[str, Any]
    for record in islice(decoding.lines(path, dict, Details()), _TELLING_LINES):
        for agent in reversed(AGENTS.values()):  # Claude Code's test is the loosest, so it comes last
            if agent.wrote(record):
                return agent.name
    return None


def _beginning(transcript: Transcript) -> tuple[Details, bool]:
    details = Details()
    try:
        return details, next(requests(transcript, details), None) is not None
    except UNREADABLE:
        return details, False


def with_subagents(main: Transcript, known: list[Transcript] | None = None) -> list[Transcript]:
    if AGENTS[main.agent].subagents == "in a folder":
        return [main, *sorted(finding.json_lines(main.agent, Path(main.path).with_suffix("") / "subagents", []))]
    if AGENTS[main.agent].subagents == "none":
        return [main]
    details = Details()
    first = next(requests(main, details), None)
    started = first.time * 10**9 if first else main.modified
    others = [other for other in known or find() if other.agent == main.agent and other.modified >= started]
    children: dict[str, list[tuple[str, Transcript]]] = {}
    for other in others:
        about, _ = _beginning(other)
        children.setdefault(about.parent, []).append((about.thread, other))
    family = [(details.thread, main)]
    for thread, _ in family:  # the list grows while it is walked
        family += children.pop(thread, ())
    return [transcript for _, transcript in family]
