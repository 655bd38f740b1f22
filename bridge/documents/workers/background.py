"""Conversion for a hook: in a process that goes on, under the same limits, after the hook has had to answer."""

from __future__ import annotations

import json
import time
from collections.abc import Sequence
from pathlib import Path

from ...runtime import environment
from ...runtime.environment import Environment
from ...system import files
from ...system.errors import LeadlineError
from ..cache import entries
from ..model import (
    Document,
    Job,
    conversion_as_json,
    conversion_from_json,
    failure,
    file_names,
    job_as_json,
    job_from_json,
)
from . import pool
from .children import Child, failed_write, status_for


def collect(jobs: Sequence[Job], libraries: Environment, seconds: float) -> dict[str, Document]:
    """The results that are ready within some seconds, by key. The other jobs go on."""
    started = time.monotonic()
    ready: dict[str, Document] = {}
    converter: Child | None = None
    while True:
        # The locks are looked at before the results, since a process writes its result before it unlocks.
        is_idle = converter is None or converter.status() is not None
        free = [job for job in jobs if job.key not in ready and is_idle and not entries.is_locked(job.key)]
        ready |= {job.key: found for job in jobs if job.key not in ready and (found := _result(job))}
        free = [job for job in free if job.key not in ready]
        if converter and (status := converter.status()) and free:
            cause = failed_write(status) or "Leadline's converter was stopped before it finished. Ask for it again."
            ready |= {job.key: Document(job.source, failure(cause)) for job in free}
        elif free:
            converter = Child("background", libraries)
            converter.send(list(map(job_as_json, free)))
            converter.hang_up()
        if all(job.key in ready for job in jobs) or time.monotonic() - started >= seconds:
            return ready
        pool.pause(started)


def forget(job: Job) -> None:
    """Drop a verdict left over from an earlier try, so that a new mention gets a new one."""
    _verdict_file(job.key).unlink(missing_ok=True)


def main() -> int:
    with open(0, "rb", closefd=False) as order:
        jobs = list(map(job_from_json, json.loads(order.readline())))
    started = time.time()
    try:
        for job, document in pool.run(jobs, environment.ensure(wait=0)):
            if not file_names(document.conversion):
                files.write_record(_verdict_file(job.key), entries.FORMAT, conversion_as_json(document.conversion))
    except OSError as error:
        return status_for(error)
    from ..cache import cleanup

    cleanup.prune(spare_since=started)
    return 0


def _result(job: Job) -> Document | None:
    if found := entries.find(job):
        return found
    try:
        if not (record := files.read_record(_verdict_file(job.key), entries.FORMAT)):
            return None
        del record["version"]
        document = Document(job.source, conversion_from_json(record))
    except (LeadlineError, TypeError, ValueError):
        document = None
    forget(job)
    return document


def _verdict_file(key: str) -> Path:
    return entries.root() / f"{key}.verdict"
