"""Copies of a conversion inside a conversation's own folder, where Read needs no permission, as it does for a link."""

from __future__ import annotations

import os
import zlib
from pathlib import Path

from ...system import files
from ..model import Document, file_names
from . import entries

FORMAT = 1
FOLDER = "leadline"
PATTERN = "[0-9a-f]" * 8 + "-" + "[0-9a-f]" * 4  # a checksum of the source's path, then the start of its key


def register() -> Path:
    """Holds a record for each conversation that has copies, so that pruning finds them."""
    return entries.root() / "copies"


def destination(document: Document, conversation: Path) -> Path:
    return conversation / FOLDER / f"{_tag(document.source)}-{document.folder.name[:4]}"


def make(document: Document, conversation: Path) -> Document:
    record = register() / f"{_tag(conversation)}.json"
    if not record.exists():
        files.write_record(record, FORMAT, {"folder": str(conversation / FOLDER)})
    copy = destination(document, conversation)
    for name in file_names(document.conversion):
        files.write(copy / name, (document.folder / name).read_bytes())
    return document._replace(folder=copy)


def withdraw(source: Path, conversation: Path) -> None:
    """Remove the copies of a document that has come under a rule."""
    for copy in (conversation / FOLDER).glob(f"{_tag(source)}-*"):
        files.remove(copy)


def _tag(path: Path) -> str:
    return f"{zlib.crc32(os.fsencode(path)):08x}"
