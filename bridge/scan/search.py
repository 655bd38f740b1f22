"""Scans files and folders, on several processors where there are many files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial

from ..system import pool
from . import walk
from .scanner import Scanned, Scanner, unreadable
from .walk import File

_FEWEST_FOR_WORKERS = 1500  # files; fewer are done before the workers would have started


def scan(paths: Sequence[str], *, excluded: Sequence[str] = (), run_time_models: bool = False) -> list[Scanned]:
    """Each file that was parsed or could not be read. "" is the current folder."""
    errors: list[OSError] = []
    files = [file for path in paths for file in walk.files(path, excluded, errors.append)]
    work = partial(_scan_file, Scanner(run_time_models=run_time_models))
    results = dict(pool.spread(work, files, "Searching files", worth_spreading=_FEWEST_FOR_WORKERS))
    found: dict[str, Scanned] = {}
    for scanned in filter(None, map(results.get, files)):
        found.setdefault(os.path.realpath(scanned.path) if len(paths) > 1 else scanned.path, scanned)
    return [*found.values(), *map(unreadable, errors)]


def _scan_file(scanner: Scanner, file: File) -> list[Scanned | None]:
    return [scanner.scan_file(file)]
