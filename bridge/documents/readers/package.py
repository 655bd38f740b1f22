"""A zipped document: its parts, their XML, and the relationships between them."""

from __future__ import annotations

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

from ... import wording
from .reading import DamagedError, LockedError

MAX_EXPANDED = 2_000_000_000
MAX_RATIO = 250  # real XML packs up to about 100 to 1; a run of one byte packs 1,000 to 1
ANY_RATIO_UNDER = 20_000_000


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type: "image", "comments"
    target: str  # a part's name, or an address
    external: bool


def expands_hugely(entry: zipfile.ZipInfo) -> bool:
    return entry.file_size > max(ANY_RATIO_UNDER, MAX_RATIO * entry.compress_size)


class Package:
    def __init__(self, source: Path) -> None:
        try:
            self.archive = zipfile.ZipFile(source)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise DamagedError("The file is cut short or damaged. Download or save it again.") from error
        # Part names ignore case, and some writers use backslashes.
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self.archive.infolist()}
        self._links: dict[str, dict[str, Link]] = {}

    def __enter__(self) -> Package:
        return self

    def __exit__(self, *_: object) -> None:
        self.archive.close()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def size(self, name: str) -> int:
        return self._entries[name.lower()].file_size

    def check_expansion(self) -> None:
        entries = self.archive.infolist()
        expanded = sum(entry.file_size for entry in entries)
        packed = sum(entry.compress_size for entry in entries)
        if expanded > min(MAX_EXPANDED, max(ANY_RATIO_UNDER, MAX_RATIO * packed)) or any(map(expands_hugely, entries)):
            raise DamagedError(
                f"The file expands from {wording.size(packed)} to {wording.size(expanded)}, past the limit "
                f"({wording.size(MAX_EXPANDED)}, or {MAX_RATIO} times its size). If it is genuine, split it."
            )

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        entry = self._entries.get(name.lower())
        if entry is None:
            raise DamagedError("A part of the file is missing. Download or save it again.")
        if entry.flag_bits & 1:
            raise LockedError("The file is protected by a password. Save a copy without one, and convert that.")
        try:
            with self.archive.open(entry) as part:
                yield part
        except (zipfile.BadZipFile, zlib.error, EOFError, ParseError) as error:
            raise DamagedError("A part of the file is damaged. Download or save it again.") from error

    def read(self, name: str) -> bytes:
        if name in self and expands_hugely(self._entries[name.lower()]):
            self.check_expansion()
        with self.open(name) as part:
            return part.read()

    def xml(self, name: str) -> Element:
        """The part's tree, without namespaces in its tags: the strict and the usual formats then read alike."""
        try:
            return without_namespaces(fromstring(self.read(name).lstrip()))
        except ParseError as error:
            raise DamagedError("A part of the file is damaged. Download or save it again.") from error

    def links(self, part: str) -> dict[str, Link]:
        """The part's relationships by id."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", name + ".rels")
            found = self.xml(listing) if listing in self else ()
            self._links[part] = {link.get("Id", ""): self._link(folder, link) for link in found}
        return self._links[part]

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.target for link in self.links(part).values() if link.kind == kind and link.target in self]

    def main_part(self) -> str | None:
        for link in self.links("").values():
            if link.kind == "officeDocument":
                return link.target
        return next((name for name in ("word/document.xml", "xl/workbook.xml") if name in self), None)

    def _link(self, folder: str, element: Element) -> Link:
        kind, target = element.get("Type", "").rpartition("/")[2], element.get("Target", "")
        if element.get("TargetMode") == "External":
            return Link(kind, target, True)
        name = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
        return Link(kind, name if name in self else unquote(name), False)


def without_namespaces(root: Element) -> Element:
    local: dict[str, str] = {}
    for element in root.iter():
        tag = element.tag
        element.tag = local.get(tag) or local.setdefault(tag, tag.rpartition("}")[2])
    return root
