"""Zip archives. Nothing is unpacked here, and never under the name that the archive gives it."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from ..collector import ENGINE
from ..reading import Member, Reading
from .package import open_archive, open_entry

_NAMED_IN_UTF8 = 0x800


def read(source: Path) -> Reading:
    archive = open_archive(source)  # closed when the last member is let go
    entries = [entry for entry in archive.infolist() if not entry.is_dir() and not _is_litter(entry)]
    return Reading(
        ENGINE, members=[Member(_name(each), each.file_size, partial(_content, archive, each)) for each in entries]
    )


def _is_litter(entry: ZipInfo) -> bool:
    """What the Finder adds to each archive, with the endings of the real files."""
    return entry.filename.startswith("__MACOSX/") or entry.filename.rpartition("/")[2] == ".DS_Store"


def _name(entry: ZipInfo) -> str:
    """Many programs write names in UTF-8 without saying so."""
    if entry.flag_bits & _NAMED_IN_UTF8:
        return entry.filename
    name = entry.filename.encode("cp437", "replace").decode("utf-8", "replace")
    return entry.filename if "\ufffd" in name else name


def _content(archive: ZipFile, entry: ZipInfo) -> bytes:
    with open_entry(archive, entry) as member:
        return member.read()
