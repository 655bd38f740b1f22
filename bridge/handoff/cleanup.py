"""Removes what a hand-off can make again. The records of hand-offs stay."""

from __future__ import annotations

from contextlib import suppress

from ..hosts.codex import models
from ..system import files
from .codex import staging
from .snapshot import saved_files


def clean() -> int:
    freed = files.remove(saved_files.folder()) + files.remove(models.cache_file())
    if staging.folder().exists():
        with suppress(files.LockHeldError), staging.lock(wait=0):
            freed += staging.sweep()
    return freed
