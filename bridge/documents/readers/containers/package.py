"""A zipped document: its parts, their XML, and the relationships between them."""

from __future__ import annotations

import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser, fromstring

from ...formats import FORMATS
from ..reading import BROKEN_PART, CUT_SHORT, PASSWORD, DamagedError, LockedError
from .elements import without_namespaces
from .expansion import check_expansion

_CHUNK = 1 << 16


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type: "image", "comments"
    target: str  # a part's name, or an address
    external: bool


def open_archive(source: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise DamagedError(CUT_SHORT) from error


@contextmanager
def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    """No more is unpacked than the size that the entry declares, so that size can be trusted."""
    if entry.flag_bits & 1:
        raise LockedError(PASSWORD)
    check_expansion(entry.compress_size, entry.file_size)
    try:
        with archive.open(entry) as part:
            yield part
    except NotImplementedError as error:
        raise DamagedError("It is packed by an unusual method. Unpack it, or pack it again as a plain zip.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, UnicodeError) as error:
        raise DamagedError(BROKEN_PART) from error


class Package:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.archive = open_archive(source)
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
        check_expansion(sum(entry.compress_size for entry in entries), sum(entry.file_size for entry in entries))
        for entry in entries:
            check_expansion(entry.compress_size, entry.file_size)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self:
            raise DamagedError(BROKEN_PART)
        with open_entry(self.archive, self._entries[name.lower()]) as part:
            yield part

    def read(self, name: str) -> bytes:
        with self.open(name) as part:
            return part.read()

    def later(self, name: str) -> Callable[[], bytes]:
        """Reads the part when asked, even after the package is closed."""
        return partial(self._read_again, name)

    def xml(self, name: str) -> Element:
        """The part's tree, without namespaces in its tags: the strict and the usual formats then read alike."""
        try:
            return without_namespaces(fromstring(self.read(name).lstrip()))
        except ParseError as error:
            raise DamagedError(BROKEN_PART) from error

    def growing(self, name: str) -> Iterator[tuple[Element, bool]]:
        """The part's root as it is parsed, and whether it is whole. Take finished elements out to keep memory flat."""
        builder = TreeBuilder()
        holder = builder.start("holder", {})
        parser = XMLParser(target=builder)
        try:
            with self.open(name) as part:
                parser.feed(part.read(_CHUNK).lstrip())
                while chunk := part.read(_CHUNK):
                    if len(holder):
                        yield holder[0], False
                    parser.feed(chunk)
            parser.close()
        except ParseError as error:
            raise DamagedError(BROKEN_PART) from error
        yield holder[0], True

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

    def target(self, part: str, link_id: str) -> str:
        """The part that a relationship leads to, or "" if it is not in the package."""
        link = self.links(part).get(link_id)
        return link.target if link and not link.external and link.target in self else ""

    def address(self, part: str, link_id: str) -> str:
        link = self.links(part).get(link_id)
        return link.target if link and link.external else ""

    def main_part(self) -> str | None:
        for link in self.links("").values():
            if link.kind == "officeDocument":
                return link.target
        return next((each.main_part for each in FORMATS.values() if each.main_part in self), None)

    def _link(self, folder: str, element: Element) -> Link:
        kind, target = element.get("Type", "").rpartition("/")[2], element.get("Target", "")
        if element.get("TargetMode") == "External":
            return Link(kind, target, True)
        name = posixpath.normpath(posixpath.join(folder, target.replace("\\", "/"))).lstrip("/")
        return Link(kind, name if name in self else unquote(name), False)

    def _read_again(self, name: str) -> bytes:
        if self.archive.fp:
            return self.read(name)
        with Package(self.source) as reopened:
            return reopened.read(name)
