"""What `leadline clean` removes of the audit's files."""

from __future__ import annotations

from ..system import files, paths
from ..usage import store


def clean() -> int:
    cache = paths.cache()
    return sum(map(files.remove, [*cache.glob("audit.sqlite3*"), cache / "reports"]))


def forget_history() -> int:
    """Remove the usage index, which is all that is left of the transcripts that their agents have deleted."""
    path = store.path()
    if not path.parent.is_dir():
        return 0
    with store.locked():
        return sum(map(files.remove, path.parent.glob(f"{path.name}*")))
