"""HTML: a book's chapter, a message's body, or a page that was saved under an Office ending."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ..formats import SUFFIXES
from . import plain
from .collector import Collector, Figure, share_by_bytes
from .containers.elements import integer, outermost
from .markdown import markup
from .markdown.blocks import Blocks
from .markdown.numbering import numeral
from .reading import Reading

Find = Callable[[str], "Figure | None"]  # a picture by its address

_MARKS = dict.fromkeys(["b", "strong"], markup.BOLD) | dict.fromkeys(["i", "em"], markup.ITALIC)
_MARKS |= {"s": markup.STRUCK, "strike": markup.STRUCK, "del": markup.DELETED, "ins": markup.INSERTED}
_MARKS |= {"sup": markup.RAISED, "sub": markup.LOWERED}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "dt", "dd", "section", "article", "aside", "header", "footer", "nav", "figure", "hr"}
_BLOCKS |= {"figcaption", "caption", "address", "center", "main", "form", "details", "summary", "option", *_HEADINGS}
_BLOCKS |= {"tr", "td", "th"}
_EMPTY = {"br", "hr", "img", "meta", "link", "input", "col", "area", "base", "wbr", "source", "embed"}
_UNSEEN = {"script", "style", "title", "template", "rp", "xml"}
# Each of these ends the open elements named first, up to the one that holds them.
_IMPLIED_ENDS = {
    **dict.fromkeys(["td", "th"], (("td", "th"), ("tr", "table"))),
    **dict.fromkeys(["dt", "dd"], (("dt", "dd"), ("dl",))),
    "tr": (("tr",), ("table",)),
    "li": (("li",), ("ul", "ol")),
    "p": (("p",), ("td", "th", "li", "div", "blockquote")),
}
_MAX_DEPTH = 150  # unclosed tags can nest without end
_MAX_SPAN = 100


def read(source: Path) -> Reading:
    collector = Collector()
    text = markdown(decode(source.read_bytes()), collector, lambda _: None)
    collector.weigh(text)
    if source.suffix.lower() in SUFFIXES:
        collector.note(
            "It is a web page, despite its ending. If a download went wrong, this may be a log-in or error page."
        )
    return collector.reading(text)


def decode(content: bytes, declared: str | None = None) -> str:
    named = re.search(rb"""(?i)(?:charset|encoding)=["']?([\w-]+)""", content[:2048])
    return plain.decode(content, declared or (named[1].decode() if named else None))


def markdown(html: str, collector: Collector, find: Find) -> str:
    parser = _Parser()
    parser.feed(re.sub(r"<!\[(?!CDATA)[^>]*>", "", html))  # Word's conditions, at some of which the parser stops
    parser.close()
    return _Page(collector, find).story(parser.open[0])


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("html")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _IMPLIED_ENDS:
            self._end(*_IMPLIED_ENDS[tag])
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _EMPTY and len(self.open) < _MAX_DEPTH:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self._end((tag,), () if tag == "table" else ("table",))

    def handle_data(self, data: str) -> None:
        SubElement(self.open[-1], "#text").text = data

    def _end(self, tags: tuple[str, ...], holders: tuple[str, ...]) -> None:
        for at in range(len(self.open) - 1, 0, -1):
            if self.open[at].tag in tags:
                del self.open[at:]
            if at >= len(self.open) or self.open[at].tag in holders:
                return


class _Page:
    def __init__(self, collector: Collector, find: Find) -> None:
        self._collector, self._find = collector, find
        self._blocks = Blocks()
        self._labels: list[Iterator[str]] = []  # of each open list
        self._label: str | None = None
        self._heading = 0

    def story(self, element: Element, marks: int = 0) -> str:
        page = _Page(self._collector, self._find)
        page._walk(element, marks, "")
        page._end_block()
        return page._blocks.finish()

    def _walk(self, parent: Element, marks: int, address: str) -> None:
        for element in parent:
            tag = element.tag
            if tag == "#text":
                self._add_text(element.text or "", marks, address)
            elif tag in ("br", "img", "image"):
                self._blocks.runs.append(("\n", 0, "") if tag == "br" else (self._picture(element), 0, address))
            elif tag in _BLOCKS or tag in ("ul", "ol", "table", "pre", "blockquote"):
                self._end_block()
                self._block(element, marks | _hidden(element), address)
                self._end_block()
            elif tag not in _UNSEEN:
                linked = element.get("href", "") if re.match(r"https?:|mailto:", element.get("href", "")) else address
                self._walk(element, marks | _MARKS.get(tag, 0) | _hidden(element), linked)

    def _add_text(self, text: str, marks: int, address: str) -> None:
        text, runs = re.sub(r"[ \t\n\r\xa0]+", " ", text), self._blocks.runs
        runs.append((text if runs and not runs[-1][0].endswith((" ", "\n")) else text.lstrip(), marks, address))

    def _block(self, element: Element, marks: int, address: str) -> None:
        tag = element.tag
        if tag == "pre":
            text = "".join("\n" if each.tag == "br" else each.text or "" for each in element.iter())
            self._blocks.due.append("    " + text.strip("\n").replace("\n", "\n    ") if text.strip() else "")
        elif tag == "blockquote":
            self._blocks.due.append(re.sub(r"(?m)^(?=.|\n)", "> ", self.story(element, marks)))
        elif tag == "table" and _holds_data(element):
            self._blocks.due += self._table(element, marks)
        elif tag in ("ul", "ol"):
            self._labels.append(_labels(element))
            self._walk(element, marks, address)
            self._end_block()
            self._labels.pop()
        else:
            if tag == "li":
                self._label = next(self._labels[-1]) if self._labels else ""
            outer, self._heading = self._heading, _HEADINGS.get(tag, self._heading)
            self._walk(element, marks, address)
            self._end_block()
            self._heading, self._label = outer, None if tag == "li" else self._label

    def _end_block(self) -> None:
        worded = any(text.strip() for text, _, _ in self._blocks.runs)
        self._blocks.end_paragraph(self._heading, self._label, max(len(self._labels) - 1, 0))
        if worded:
            self._label = None

    def _table(self, table: Element, marks: int) -> list[str]:
        rows = []
        spanned: dict[int, int] = {}  # the row that a cell from above reaches down to, by column
        for number, row in enumerate(outermost(table, ("tr",))):
            cells: list[str] = []
            for cell in outermost(row, ("td", "th")):
                while spanned.get(len(cells), 0) > number:
                    cells.append("")
                columns = range(len(cells), len(cells) + min(max(integer(cell, "colspan"), 1), _MAX_SPAN))
                spanned |= dict.fromkeys(columns, number + integer(cell, "rowspan", 1))
                cells += [self.story(cell, marks | _hidden(row)), *[""] * (len(columns) - 1)]
                cell.clear()
            rows.append(cells)
        return [self.story(table, marks), markup.table(rows)]  # first what is outside the cells, such as a caption

    def _picture(self, element: Element) -> str:
        address = element.get("src") or element.get("xlink:href") or element.get("href", "")
        described = element.get("alt", "")
        figure = _inline_picture(address) if address.startswith("data:") else self._find(address)
        return self._collector.picture(figure, described) if figure else self._collector.missing_picture(0, described)


def _hidden(element: Element) -> int:
    return markup.HIDDEN if "hidden" in element.attrib or re.search(r"display:\s*none", element.get("style", "")) else 0


def _holds_data(table: Element) -> bool:
    """Messages lay out their whole body in tables: nested ones, or of one row or column."""
    widths = [sum(1 for _ in outermost(row, ("td", "th"))) for row in outermost(table, ("tr",))]
    return (
        len(widths) > 1 and max(widths) > 1 and table.find(".//table") is None and table.get("role") != "presentation"
    )


def _labels(listing: Element) -> Iterator[str]:
    number = integer(listing, "start", 1)
    while True:
        yield f"{numeral(number, listing.get('type') or '1')}." if listing.tag == "ol" else ""
        number += 1


def _inline_picture(address: str) -> Figure | None:
    from binascii import Error, a2b_base64

    try:
        content = a2b_base64(address.partition(",")[2])
    except (Error, ValueError):
        return None
    return Figure(hash(content), lambda: content, share_by_bytes(len(content)))
