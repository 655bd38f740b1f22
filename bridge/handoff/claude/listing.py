"""Choosing, in a terminal, the conversation to hand off."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...hosts.claude import projects
from ...system import paths, terminal, wording
from ...system.errors import LeadlineError
from ..snapshot import messages
from ..snapshot.whole import Whole
from . import conversation

_OFFERED = 15
_GLANCE = 500_000  # characters from a conversation's end, among which Claude Code repeats its title


class Entry(NamedTuple):
    transcript: Path
    title: str
    modified: float
    folder: str


def latest() -> Path:
    for transcript in _nearby():
        if _is_begun(conversation.read(transcript, horizon=2_000)):
            return transcript
    raise LeadlineError(
        f"Claude Code has no conversation in {Path.cwd()}. "
        "Go to the project's folder, or choose among those of all folders with --pick."
    )


def offered() -> list[Entry]:
    """This folder's, latest first. If it has none, as after a move, those of all folders."""
    entries = list(islice(_entries(_nearby()), _OFFERED)) or list(islice(_entries(_anywhere()), _OFFERED))
    if not entries:
        raise LeadlineError("Claude Code has no conversations yet, so there is nothing to hand over.")
    return entries


def table(entries: list[Entry]) -> str:
    columns = 3 if {entry.folder for entry in entries} == {str(Path.cwd())} else 4
    rows = [
        (number, entry.title, wording.duration(time.time() - entry.modified), entry.folder)[:columns]
        for number, entry in enumerate(entries, 1)
    ]
    return terminal.table(("#", "Conversation", "Age", "Folder")[:columns], rows, right=(0,), shrink=1)


def ask() -> Path:
    entries = offered()
    return terminal.choose(entries, table(entries), "Hand off which?").transcript


def _nearby() -> list[Path]:
    return next(filter(None, map(projects.conversations, paths.nearby_folders())), [])


def _anywhere() -> list[Path]:
    found = [path for path in projects.root().glob("[!.]*/*.jsonl") if not path.name.startswith("agent-")]
    return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)


def _entries(transcripts: Iterable[Path]) -> Iterator[Entry]:
    for transcript in transcripts:
        if _is_begun(talk := conversation.read(transcript, _GLANCE)):
            title = messages.title(talk.title, Whole([], masking=True)) or transcript.stem
            yield Entry(transcript, title, transcript.stat().st_mtime, "".join(talk.folders[-1:]))


def _is_begun(talk: conversation.Conversation) -> bool:
    """Starting Claude Code for one slash command leaves a transcript with no messages."""
    return talk.has_messages() or not talk.whole
