"""Converts a list of files through the cache, and waits for them all."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from ..hosts.conversation import Conversation
from ..runtime import environment
from . import intake
from .model import Document, Job, Options, Outcome, failure
from .options import configured


def convert_all(
    paths: Sequence[Path],
    options: Options | None = None,
    conversation: Conversation | None = None,
    *,
    hand_over: bool = True,
) -> list[Document]:
    """Each file's result, in the order given. A file that cannot be converted gets a verdict, and raises nothing.

    In a conversation, its rules apply, and the results that are handed over are its own copies.
    """
    options, sources = options or configured(), [path.absolute() for path in paths]
    if not conversation:
        return _convert([(source, options) for source in sources])
    from .conversations import access, tracking

    known = tracking.load(conversation.id)
    requests = [access.request(conversation, path, options, known.get(path)) for path in sources]
    made = iter(_convert([(each.source, each.options) for each in requests if not each.refusal], may_be_sandboxed=True))
    outcomes: list[Outcome] = [each.refusal or next(made) for each in requests]
    if hand_over:
        handed = [access.hand_over(conversation, *pair) for pair in zip(requests, outcomes)]
        outcomes = [outcome for outcome, _ in handed]
        with suppress(OSError):  # a sandbox
            tracking.update(conversation.id, {path: entry for path, (_, entry) in zip(sources, handed)})
    return [
        outcome if isinstance(outcome, Document) else Document(path, failure(outcome[0]))
        for path, outcome in zip(sources, outcomes)
    ]


def _convert(wanted: Sequence[tuple[Path, Options]], *, may_be_sandboxed: bool = False) -> list[Document]:
    started, admitted = time.time(), [intake.admit(*pair) for pair in wanted]
    jobs = {job.key: job for job in admitted if isinstance(job, Job)}
    made: dict[str, Document] = {}
    if jobs:
        from .cache import cleanup, entries

        with entries.temporary_if_read_only() if may_be_sandboxed else nullcontext():
            made = _run(list(jobs.values()), total=len(admitted))
        cleanup.prune(spare_since=started)
    documents = (made[item.key] if isinstance(item, Job) else item for item in admitted)
    return [document._replace(source=source) for document, (source, _) in zip(documents, wanted)]


def _run(jobs: list[Job], total: int) -> dict[str, Document]:
    from ..system import terminal
    from .workers import pool

    libraries = environment.ensure()
    made: dict[str, Document] = {}
    started, shown = time.monotonic(), ""

    def show(running: list[Job]) -> None:
        nonlocal shown
        names = ", ".join(job.source.name for job in running) or "waiting for another Leadline"
        line = f"{total - len(jobs) + len(made)} of {total} done, {time.monotonic() - started:.0f} s: {names}"
        if line != shown:
            terminal.progress(shown := line)

    try:
        while waiting := [job for job in jobs if job.key not in made]:
            if shown:
                pool.pause(started)
            with closing(pool.run(waiting, libraries, show)) as results:
                for job, document in results:
                    made[job.key] = document
    finally:
        terminal.progress()
    return made
