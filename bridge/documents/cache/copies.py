"""A conversation's own copies of conversions, which can be taken back when a document or a rule changes."""

from __future__ import annotations

import os
import re
import zlib
from pathlib import Path

from ...system import files
from ..model import Document, file_names
from . import entries

FORMAT = 1
FOLDER = "leadline"
PATTERN = "[0-9a-f]" * 8 + "-" + "[0-9a-f]" * 8  # a checksum of the source's path, then the start of its key
ANY_PATTERN = "[0-9a-f]" * 8 + "-" + "[0-9a-f]" * 4 + "*"  # the first release kept four digits of the key


def register() -> Path:
    """Holds a record for each conversation that has copies, so that pruning finds them."""
    return entries.root() / "copies"


def destination(document: Document, conversation: Path) -> Path:
    return conversation / FOLDER / f"{tag(document.source)}-{document.folder.name[:8]}"


def make(document: Document, conversation: Path) -> Document:
    """What is there already is not written again, so this also works in a sandbox that allows no writing."""
    record = register() / f"{tag(conversation)}.json"
    if not record.exists():
        files.write_record(record, FORMAT, {"folder": str(conversation / FOLDER)})
    copy = destination(document, conversation)
    for name in file_names(document.conversion):
        content = (document.folder / name).read_bytes()
        if not ((copy / name).is_file() and (copy / name).read_bytes() == content):
            files.write(copy / name, content)
    return document._replace(folder=copy)


def withdraw(source: Path, conversation: Path, *, keep: Path | None = None) -> None:
    for copy in (conversation / FOLDER).glob(f"{tag(source)}-*"):
        if copy != keep:
            files.remove(copy)


def named_in(text: str) -> list[tuple[str, str, str]]:
    """The conversation, the copy's folder and the file's name, for each path of a copy in a text."""
    return re.findall(rf"(?<![\w-])([\w-]+)[/\\]+{FOLDER}[/\\]+({PATTERN})(?:[/\\]+([\w.-]*))?", text)


def tag(path: Path) -> str:
    return f"{zlib.crc32(os.fsencode(path)):08x}"
