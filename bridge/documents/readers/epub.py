"""E-books."""

from __future__ import annotations

import posixpath
from functools import partial
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from . import html
from .collector import Collector, Figure, share_by_bytes
from .containers.elements import attribute
from .containers.package import Package
from .markdown import markup
from .reading import RIGHTS, LockedError, Reading

_ENCRYPTION = "META-INF/encryption.xml"


def read(source: Path) -> Reading:
    collector = Collector()
    with Package(source) as package:
        listing = attribute(package.xml("META-INF/container.xml").find(".//rootfile"), "full-path")
        book = package.xml(listing)
        names = [_beside(listing, address) for address in _chapters(book)]
        if _ENCRYPTION in package:  # which books without DRM also use, for their fonts
            encrypted = {unquote(each.get("URI", "")) for each in package.xml(_ENCRYPTION).iter("CipherReference")}
            if encrypted.intersection(names):
                raise LockedError(RIGHTS)
        body = markup.join(_chapter(package, name, collector) for name in names)
    collector.weigh(body)
    facts = [
        markup.aside(label, markup.one_line("; ".join(each.text or "" for each in book.iterfind(f"metadata//{tag}"))))
        for tag, label in (("title", "Title"), ("creator", "Author"), ("description", "Description"))
    ]
    return collector.reading(markup.join([*facts, body]))


def _chapters(book: Element) -> list[str]:
    """In reading order, and then pages that are only linked to, such as notes."""
    items = {item.get("id"): item for item in book.iterfind("manifest/item")}
    ordered = [items.pop(entry.get("idref")) for entry in book.iter("itemref") if entry.get("idref") in items]
    rest = [item for item in items.values() if "html" in item.get("media-type", "") and item.get("properties") != "nav"]
    return [item.get("href", "") for item in (*ordered, *rest)]


def _chapter(package: Package, name: str, collector: Collector) -> str:
    if name not in package:
        collector.lose("A chapter is missing from the file.")
        return "[Missing chapter]"
    if name.lower().endswith((".jpg", ".jpeg", ".png", ".gif")):
        return collector.picture(Figure(name, package.later(name), 1))
    page = html.decode(package.read(name), collector)
    return html.markdown(page, collector, partial(_picture, package, name), partial(_style_sheet, package, name))


def _style_sheet(package: Package, chapter: str, address: str) -> str:
    name = _beside(chapter, address)
    return package.read(name).decode("utf-8-sig", "replace") if name in package else ""


def _picture(package: Package, chapter: str, address: str) -> Figure | None:
    name = _beside(chapter, address)
    return Figure(name, package.later(name), share_by_bytes(package.size(name))) if name in package else None


def _beside(part: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(address.partition("#")[0]))).lstrip("/")
