"""Where the records of hand-offs are. It is asked before Codex is started, so it imports next to nothing."""

from __future__ import annotations

import os
import zlib
from pathlib import Path

from ..hosts.codex.folders import codex_home
from ..system import paths


def records_folder() -> Path:
    return paths.data() / "handoffs"


def record_path(transcript: Path) -> Path:
    """By the session's id, which stays when its project moves, and by Codex's home."""
    session = transcript.stem.lower()
    check = zlib.crc32(os.fsencode(session + os.path.normcase(codex_home())))
    return records_folder() / f"{session[:40]}-{check:08x}.json"
