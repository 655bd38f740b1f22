"""Doing the same work on many files, on every core."""

from __future__ import annotations

import gc
import signal
import sys
import time
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from . import processes, terminal
from .errors import LeadlineError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

WORTH_SPREADING = 20_000_000  # bytes: less is read before the workers have started
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_WORKERS = 8  # more would wait for the one process that takes in their results
_BUNDLE_SECONDS = 0.01


class Sized(Protocol):
    """A file, or a part of one."""

    @property
    def size(self) -> int: ...


S = TypeVar("S", bound=Sized)
T = TypeVar("T")
Work = Callable[[S], Iterable[T]]


def spread(
    work: Work[S, T], items: Sequence[S], label: str, *, worth_spreading: int = WORTH_SPREADING
) -> Iterator[tuple[S, T]]:
    """Each value that `work` yields for each item, with progress. Only one item's values keep their order.

    `work` and its values must be picklable: a module's function, or a `functools.partial` of one.
    """
    total = sum(item.size for item in items)
    results = _in_workers(work, items) if total > worth_spreading else _results(work, items, range(len(items)))
    begun: set[int] = set()
    next_report = time.monotonic() + 0.3
    try:
        for index, value in results:
            begun.add(index)
            if time.monotonic() > next_report:
                terminal.progress(f"{label}: {len(begun):,} of {len(items):,}")
                next_report = time.monotonic() + 0.1
            yield items[index], value
    finally:
        results.close()
        terminal.progress()


def _results(work: Work[S, T], items: Sequence[S], share: Iterable[int]) -> Generator[tuple[int, T], None, None]:
    return ((index, value) for index in share for value in work(items[index]))


def _shares(items: Sequence[Sized]) -> list[list[int]]:
    shares: list[list[int]] = [[] for _ in range(min(processes.cores(), _MOST_WORKERS, len(items)))]
    loads = [0] * len(shares)
    # Items of one size are shuffled, since dealing them in turn would give one worker every tenth file, say.
    for index in sorted(range(len(items)), key=lambda index: (-items[index].size, zlib.crc32(b"%d" % index))):
        lightest = loads.index(min(loads))
        shares[lightest].append(index)
        loads[lightest] += items[index].size + 1
    return [sorted(share) for share in shares]


def _in_workers(work: Work[S, T], items: Sequence[S]) -> Generator[tuple[int, T], None, None]:
    import multiprocessing
    from multiprocessing.connection import wait

    context: Any = multiprocessing.get_context(START_METHOD)
    workers, pipes = [], []
    try:
        for share in _shares(items):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(ours)
            worker = context.Process(target=_serve, args=(work, items, share, theirs, pipes), daemon=True)
            with _ctrl_c_held():
                worker.start()
                workers.append(worker)
            theirs.close()
        while pipes:
            for pipe in wait(pipes):
                if (bundle := _receive(pipe)) is None:
                    pipes.remove(pipe)
                else:
                    yield from bundle
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A new worker would print a traceback for a Ctrl-C that comes before it has begun to ignore them."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _receive(pipe: Any) -> Any:
    try:
        bundle = pipe.recv()
    except (EOFError, OSError):
        raise LeadlineError(
            "One of Leadline's worker processes was killed. Check the free memory, then try again."
        ) from None
    if isinstance(bundle, Exception):
        raise bundle
    return bundle


def _serve(
    work: Work[S, T], items: Sequence[S], share: list[int], pipe: Connection, inherited: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    for other in inherited:  # or a killed parent would leave this process waiting to write
        other.close()
    gc.freeze()
    gc.set_threshold(100_000)  # records are many and have no cycles to look for
    with suppress(BrokenPipeError):
        try:
            bundle, due = [], time.monotonic() + _BUNDLE_SECONDS
            for result in _results(work, items, share):
                bundle.append(result)
                if time.monotonic() > due:
                    pipe.send(bundle)
                    bundle, due = [], time.monotonic() + _BUNDLE_SECONDS
            pipe.send(bundle)
            pipe.send(None)
        except Exception as error:
            pipe.send(error)
