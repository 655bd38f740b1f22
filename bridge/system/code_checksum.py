"""A checksum of our own code, by which a cache knows that other code made an entry. Nobody must raise a version."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator

from .paths import PACKAGE


def of(*parts: str) -> int:
    """Each part is a file in the package, or a folder there that stands for all of its modules."""
    checksum = 0
    for path in sorted(path for part in parts for path in _files(f"{PACKAGE}/{part}")):
        with open(path, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
        return
    for entry in os.scandir(path):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _files(entry.path)
