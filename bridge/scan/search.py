"""Scans files and folders, on several processors where there are many files."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..system import processes
from ..system.errors import LeadlineError
from . import walk
from .scanner import Scanned, Scanner, unreadable
from .walk import File

_BATCH = 100
_FEWEST_FOR_WORKERS = 1500  # files; fewer are done before the workers would have started
_MOST_WORKERS = 4
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def scan(
    paths: Sequence[str], *, run_time_models: bool = False, progress: Callable[[int, int], None] | None = None
) -> list[Scanned]:
    """Each file that was parsed or could not be read. "" is the current folder."""
    errors: list[OSError] = []
    files = [file for path in paths for file in walk.files(path, errors.append)]
    batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
    workers = min(processes.cores(), _MOST_WORKERS) if len(files) >= _FEWEST_FOR_WORKERS else 1
    work = partial(_scan_batch, run_time_models=run_time_models)
    found: dict[str, Scanned] = {}
    for done, batch in enumerate(_in_workers(work, batches, workers) if workers > 1 else map(work, batches), 1):
        for scanned in batch:
            found.setdefault(os.path.realpath(scanned.path) if len(paths) > 1 else scanned.path, scanned)
        if progress:
            progress(min(done * _BATCH, len(files)), len(files))
    return [*found.values(), *map(unreadable, errors)]


def _scan_batch(files: list[File], run_time_models: bool) -> list[Scanned]:
    return list(filter(None, map(Scanner(run_time_models=run_time_models).scan_file, files)))


def _in_workers(
    work: Callable[[list[File]], list[Scanned]], batches: list[list[File]], workers: int
) -> Iterator[list[Scanned]]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_START_METHOD), _start_worker)
    except (OSError, NotImplementedError):  # a sandbox without semaphores
        yield from map(work, batches)
        return
    try:
        yield from pool.map(work, batches)
    except BrokenProcessPool:
        raise LeadlineError("A process of the scan was killed, perhaps for memory. Scan fewer folders.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Ctrl-C is the parent's to answer, and a worker never outlives it."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
