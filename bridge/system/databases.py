"""Opening a SQLite file that must not be changed."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import quote


def read_only(path: Path, *, wait: float = 10, immutable: bool = False) -> closing[sqlite3.Connection]:
    """An `immutable` file is one that nobody has open: SQLite then takes no lock and creates no log beside it."""
    path = path.absolute()
    # Unquoted, `#`, `?` and `%` in a folder's name would end the path. A UNC path needs an empty authority.
    address = "file://" + quote(os.fsencode(("/" if path.drive.endswith(":") else "") + path.as_posix()))
    return closing(sqlite3.connect(f"{address}?{'immutable=1' if immutable else 'mode=ro'}", uri=True, timeout=wait))
