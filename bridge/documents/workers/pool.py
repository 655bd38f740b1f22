"""Runs jobs in parallel workers under the limits, and turns a crash or a hang into a verdict."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from ...runtime.environment import Environment
from ...system import files, process_table, processes, wording
from .. import options
from ..cache import entries
from ..model import Conversion, Document, Job, failure, file_names, job_as_json
from .children import Child, failed_write

MOST_WORKERS = 8
_SECONDS_BETWEEN_MEMORY_CHECKS = 0.05
_RETRIED = "The fast reader crashed on it, so markitdown converted it."


class Limits(NamedTuple):
    seconds: int
    megabytes: int

    def exceeded(self, seconds: float, memory: int) -> str | None:
        if seconds > self.seconds:
            limit, setting = wording.count(self.seconds, "second"), options.CONVERT_SECONDS
        elif memory > self.megabytes * 1e6:
            limit, setting = f"{self.megabytes:,} MB of memory", options.CONVERT_MEMORY_MB
        else:
            return None
        return f"Converting it took more than the limit of {limit}. Split it, or raise {setting.variable}."


def run(
    jobs: Sequence[Job], environment: Environment, tick: Callable[[list[Job]], None] = lambda running: None
) -> Generator[tuple[Job, Document], None, None]:
    """Yield each job's result as it comes, leaving out the jobs that another process is at.

    A job's claim is held until the caller has taken its result. `tick` is told now and then which jobs are running.
    """
    limits = Limits(options.CONVERT_SECONDS.value(), options.CONVERT_MEMORY_MB.value())
    queue = deque(jobs)
    # Two even on one core, so that a hung document does not hold up the rest.
    lanes = [Worker(environment, limits) for _ in range(min(len(jobs), max(2, processes.cores()), MOST_WORKERS))]
    last_news = time.monotonic()
    try:
        while queue or any(lane.job for lane in lanes):
            for lane in lanes:
                while queue and not lane.job:
                    lane.take(queue.popleft())
                if lane.job and (document := lane.check()):
                    yield lane.job, document
                    lane.release()
                    last_news = time.monotonic()
            tick([lane.job for lane in lanes if lane.job])
            if any(lane.job for lane in lanes):
                pause(last_news)
    finally:
        for lane in lanes:
            lane.stop_worker()
            lane.release()


def pause(since: float) -> None:
    """Sleep for a fiftieth of the time waited so far: quick work is seen at once, and slow work costs nothing."""
    time.sleep(min(0.05, max(0.001, (time.monotonic() - since) / 50)))


class Worker:
    """One worker, and the job that it is at. The worker is kept for the next job, since engines are slow to load."""

    _found: Document | None  # in the cache, put there by another process while the job waited
    _draft: Path
    _started: float
    _memory_checked: float
    _retrying: bool

    def __init__(self, environment: Environment, limits: Limits) -> None:
        self.job: Job | None = None
        self._environment, self._limits = environment, limits
        self._worker: Child | None = None
        self._held = ExitStack()

    def take(self, job: Job) -> None:
        try:
            self._held.enter_context(entries.claim(job.key))
        except files.LockHeldError:
            return
        self.job, self._found = job, entries.find(job)
        if not self._found:
            self._start(job, retrying=False)

    def check(self) -> Document | None:
        """The job's result, once it has one."""
        assert self.job
        if self._found:
            return self._found
        if not (conversion := self._outcome(self.job)):
            return None
        if not file_names(conversion):
            return Document(self.job.source, conversion)
        return Document(self.job.source, conversion, entries.publish(self.job.key, self._draft))

    def release(self) -> None:
        self.job = None
        self._held.close()

    def stop_worker(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None

    def _start(self, job: Job, *, retrying: bool) -> None:
        if self._worker and (self._worker.status() is not None or self._is_bloated(self._worker)):
            self.stop_worker()
        if not self._worker:
            self._worker = Child("worker", self._environment)
        self._draft = self._held.enter_context(entries.draft(job.key))
        self._started = self._memory_checked = time.monotonic()
        self._retrying = retrying
        self._worker.send([job_as_json(job), str(self._draft), self._limits.seconds])

    def _outcome(self, job: Job) -> Conversion | None:
        assert self._worker
        status = self._worker.status()
        if (self._draft / entries.SEAL).exists():
            return self._sealed()
        if status is None:
            cause = self._limits.exceeded(time.monotonic() - self._started, self._memory(self._worker))
            if not cause:
                return None
        else:
            cause = failed_write(status)
        self.stop_worker()
        if not cause and job.wishes.engine != "markitdown" and not self._retrying:
            self._start(job._replace(wishes=job.wishes._replace(engine="markitdown")), retrying=True)
            return None
        return failure(cause or f"The converter crashed on it ({_ending(status or 0)}). Save or export it again.")

    def _sealed(self) -> Conversion:
        if not (conversion := entries.unseal(self._draft)):
            return failure(f"Its result was damaged in {entries.root()}. Check the free space there, then try again.")
        if self._retrying:
            note = _RETRIED if conversion.markdown else "The fast reader crashed on it."
            conversion = conversion._replace(notes=(*conversion.notes, note))
            entries.seal(self._draft, conversion)
        return conversion

    def _memory(self, worker: Child) -> int:
        if time.monotonic() - self._memory_checked < _SECONDS_BETWEEN_MEMORY_CHECKS:
            return 0
        self._memory_checked = time.monotonic()
        return _memory_of(worker)

    def _is_bloated(self, worker: Child) -> bool:
        """What an earlier document left behind must not count against the next."""
        return _memory_of(worker) > min(self._limits.megabytes / 2, 300) * 1e6


def _memory_of(worker: Child) -> int:
    try:
        return process_table.memory(worker.pid)
    except OSError:  # it has just ended
        return 0


def _ending(status: int) -> str:
    import signal

    return signal.strsignal(-status) or f"signal {-status}" if status < 0 else f"exit status {status}"
