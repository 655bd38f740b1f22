"""Converts a list of files through the cache, and waits for them all."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from ..runtime import environment
from . import intake
from .model import Document, Job, Options
from .options import configured


def convert_all(paths: Sequence[Path], options: Options | None = None) -> list[Document]:
    """Each file's result, in the order given. A file that cannot be converted gets a verdict, and raises nothing."""
    options, started = options or configured(), time.time()
    admitted = [intake.admit(path.absolute(), options) for path in paths]
    jobs = {job.key: job for job in admitted if isinstance(job, Job)}
    made = _run(list(jobs.values()), total=len(paths)) if jobs else {}
    if jobs:
        from .cache import cleanup

        cleanup.prune(spare_since=started)
    return [made[item.key]._replace(source=item.source) if isinstance(item, Job) else item for item in admitted]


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
