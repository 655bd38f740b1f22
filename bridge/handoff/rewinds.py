"""Replaces a thread that holds a turn which the user had taken back.

Claude Code records a rewind only with its next record. After Esc Esc and /to-codex, that record is the command's own
reply, so the hook that makes the thread cannot know. A process of ours waits for it, and only then opens the thread.
"""

from __future__ import annotations

import json
import os
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple, cast

from ..system import inbox, processes
from ..system.errors import LeadlineError, explain
from ..transcripts.claude import live
from . import launching, to_codex
from .codex import opening

_WAIT, _POLL = 10, 0.02  # seconds; the record comes some 50 ms after the hook ends
_LOOKED_AT = 200  # records from the end of the transcript


class End(NamedTuple):
    """Where a transcript ended."""

    record: str
    message: str


def may_be_unrecorded() -> bool:
    """Nobody can press Esc in `claude -p`."""
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "sdk-cli") != "sdk-cli"


def end_of(transcript: Path) -> End:
    records = _latest(transcript)
    return End(
        next(iter(records), ""), next((uuid for uuid, kind in records.items() if kind in ("user", "assistant")), "")
    )


def watch(request: to_codex.Request, end: End, delivery: to_codex.Delivery, place: str) -> None:
    """`end` is from before the hand-off. The thread is opened in `place` once it is known to be right."""
    watcher = processes.start_detached(processes.own_command("handoff.rewinds"), with_input=True)
    with cast(IO[bytes], watcher.stdin) as pipe:
        pipe.write(json.dumps([request, end, delivery.sent.thread_id, delivery.ways, place], default=str).encode())


def main() -> None:
    (transcript, *options), end, thread_id, (*links, (agent, argv, folder, variables)), place = json.load(sys.stdin)
    request = to_codex.Request(Path(transcript), *options)
    ways = opening.Ways._make([*links, launching.Command(agent, argv, Path(folder), variables)])
    told = []
    try:
        if _was_rewound(request.transcript, End(*end)):
            told = ["That thread held a turn that you had taken back."]
            replaced = to_codex.replace(request, thread_id)
            ways = replaced.ways
            told = (
                []
                if replaced.sent.thread_id == thread_id
                else [*told, *replaced.remarks, f"Go on here instead: {ways.resume_command}"]
            )
        if place != "none":
            opening.open_in(place, ways)
    except (LeadlineError, OSError) as error:
        told.append(f"Nothing was opened. {explain(error)}")
    if told:
        inbox.leave(request.transcript.stem, {"to_user": " ".join(["Leadline, about /to-codex:", *told])}, "rewind")


def _was_rewound(transcript: Path, end: End) -> bool:
    deadline, size = time.monotonic() + _WAIT, -1
    while time.monotonic() < deadline:
        if size != (size := transcript.stat().st_size) and next(iter(records := _latest(transcript)), "") != end.record:
            return end.message not in records
        time.sleep(_POLL)
    return False


def _latest(transcript: Path) -> dict[str, str]:
    """The kinds of the last live records by their ids, latest first."""
    with suppress(FileNotFoundError):
        records = islice(live.Branch(transcript), _LOOKED_AT)
        return {record["uuid"]: str(record.get("type")) for record in records if "uuid" in record}
    return {}
