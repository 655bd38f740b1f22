"""The documents in a folder."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from .formats import AUDIO, SUFFIXES


def documents_in(
    top: Path, *, audio: bool = False, deepest: int | None = None, most: int | None = None
) -> Iterator[Path]:
    """Nearest first, among at most `most` names. A folder that cannot be listed is given too, to be reported."""
    folders, seen = deque([(top, 1)]), 0
    while folders and (most is None or seen < most):
        folder, depth = folders.popleft()
        try:
            found = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            yield folder
            continue
        seen += len(found)
        for entry in found:
            name = entry.name.lower()
            if name.startswith((".", "~$")) or name == "node_modules":  # ~$ marks a document that Office has open
                continue
            if entry.is_dir(follow_symlinks=False) and depth != deepest:
                folders.append((folder / entry.name, depth + 1))
            elif name.endswith(SUFFIXES) and (audio or not name.endswith(AUDIO)) and not entry.is_dir():
                yield folder / entry.name
