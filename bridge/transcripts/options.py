"""The settings for finding transcripts."""

from __future__ import annotations

from pathlib import Path

from ..system.settings import Setting
from .finding import listed_folders


def _whole_paths(text: str) -> tuple[Path, ...]:
    """A relative path would mean another folder in each project."""
    folders = tuple(listed_folders(text))
    if not all(folder.is_absolute() for folder in folders):
        raise ValueError("folders given in full or from ~, as a list or with commas between them")
    return folders


SOURCES: Setting[tuple[Path, ...]] = Setting(
    "sources",
    (),
    _whole_paths,
    "further folders of transcripts for `usage` and `audit`, such as a second account's or another machine's copy",
)
SETTINGS = (SOURCES,)
