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
from ..cache import entries, snapshots
from ..model import Conversion, Document, Job, failure, file_names, job_as_json
from .children import Child, failed_write

MOST_WORKERS = 8
_MOST_IDLE_MEGABYTES = 300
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
    """Yield each job's result as it comes, leaving out the jobs that another process is converting.

    A job's lock is held until the caller has taken its result. `tick` is told now and then which jobs are running.
    """
    limits = Limits(options.CONVERT_SECONDS.value(), options.CONVERT_MEMORY_MB.value())
    queue = deque(jobs)
    # Two even on one core, so that a hung document does not hold up the rest.
    workers = [Worker(environment, limits) for _ in range(min(len(jobs), max(2, processes.cores()), MOST_WORKERS))]
    last_news = time.monotonic()
    try:
        while queue or any(worker.job for worker in workers):
            for worker in workers:
                while queue and not worker.job:
                    worker.take(queue.popleft())
                if worker.job and (document := worker.check()):
                    yield worker.job, document
                    worker.release()
                    last_news = time.monotonic()
            tick([worker.job for worker in workers if worker.job])
            if any(worker.job for worker in workers):
                pause(last_news)
    finally:
        for worker in workers:
            worker.stop_child()
            worker.release()


def pause(since: float) -> None:
    """Sleep for a fiftieth of the time waited so far: quick work is seen at once, and slow work costs nothing."""
    time.sleep(min(0.05, max(0.001, (time.monotonic() - since) / 50)))


class Worker:
    """A child process and its current job. The child is kept for the next job, since engines are slow to load."""

    _found: Document | None  # in the cache, put there by another process while the job waited
    _draft: Path
    _started: float
    _memory_checked: float
    _retrying: bool

    def __init__(self, environment: Environment, limits: Limits) -> None:
        self.job: Job | None = None
        self._environment, self._limits = environment, limits
        self._child: Child | None = None
        self._held = ExitStack()

    def take(self, job: Job) -> None:
        try:
            self._held.enter_context(entries.lock(job.key))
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
        if self.job:
            snapshots.discard(self.job.source)
        self.job = None
        self._held.close()

    def stop_child(self) -> None:
        if self._child:
            self._child.kill()
        self._child = None

    def _start(self, job: Job, *, retrying: bool) -> None:
        if self._child and (self._child.status() is not None or self._is_bloated(self._child)):
            self.stop_child()
        if not self._child:
            self._child = Child("worker", self._environment)
        self._draft = self._held.enter_context(entries.draft(job.key))
        self._started = self._memory_checked = time.monotonic()
        self._retrying = retrying
        engine = "markitdown" if retrying else job.options.engine
        self._child.send([job_as_json(job), engine, str(self._draft), self._limits.seconds])

    def _outcome(self, job: Job) -> Conversion | None:
        assert self._child
        status = self._child.status()
        if (self._draft / entries.MANIFEST).exists():
            return self._finished()
        if status is None:
            cause = self._limits.exceeded(time.monotonic() - self._started, self._memory(self._child))
            if not cause:
                return None
        else:
            cause = failed_write(status)
        self.stop_child()
        if not cause and job.options.engine != "markitdown" and not self._retrying:
            self._start(job, retrying=True)
            return None
        return failure(cause or f"The converter crashed on it ({_ending(status or 0)}). Save or export it again.")

    def _finished(self) -> Conversion:
        if not (conversion := entries.read_manifest(self._draft)):
            return failure(f"Its result was damaged in {entries.root()}. Check the free space there, then try again.")
        if self._retrying:
            note = _RETRIED if conversion.markdown else "The fast reader crashed on it."
            conversion = conversion._replace(notes=(*conversion.notes, note))
            entries.write_manifest(self._draft, conversion)
        return conversion

    def _memory(self, child: Child) -> int:
        if time.monotonic() - self._memory_checked < _SECONDS_BETWEEN_MEMORY_CHECKS:
            return 0
        self._memory_checked = time.monotonic()
        return _memory_of(child)

    def _is_bloated(self, child: Child) -> bool:
        """What an earlier document left behind must not count against the next."""
        return _memory_of(child) > min(self._limits.megabytes / 2, _MOST_IDLE_MEGABYTES) * 1e6


def _memory_of(child: Child) -> int:
    try:
        return process_table.memory(child.pid)
    except OSError:  # it has just ended
        return 0


def _ending(status: int) -> str:
    import signal

    return signal.strsignal(-status) or f"signal {-status}" if status < 0 else f"exit status {status}"
