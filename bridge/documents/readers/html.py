"""HTML: a book's chapter, a message's body, or a page that was saved under an Office ending."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from ..formats import SUFFIXES
from . import css, plain
from .collector import Collector, Figure, share_by_bytes
from .containers.elements import integer, outermost
from .markdown import markup, tables
from .markdown.blocks import Blocks
from .markdown.markup import Look
from .markdown.numbering import numeral
from .markdown.tables import Cell
from .reading import Reading

Find = Callable[[str], "Figure | None"]  # a picture by its address

_MARKS = dict.fromkeys(["b", "strong"], markup.BOLD) | dict.fromkeys(["i", "em"], markup.ITALIC)
_MARKS |= {"s": markup.STRUCK, "strike": markup.STRUCK}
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
    text = markdown(decode(source.read_bytes(), collector), collector, lambda _: None)
    collector.weigh(text)
    if source.suffix.lower() in SUFFIXES:
        collector.note(
            "It is a web page, despite its ending. If a download went wrong, this may be a log-in or error page."
        )
    return collector.reading(text)


def decode(content: bytes, collector: Collector, label: str | None = None) -> str:
    # A page whose label can be read as ASCII is not in UTF-16, whatever the label says.
    named = re.search(rb"""(?i)(?:charset|encoding)=["']?(?!utf-16|unicode)([\w-]+)""", content[:2048])
    return plain.decode(content, label or (named[1].decode() if named else None), collector)


def markdown(html: str, collector: Collector, find: Find, linked_styles: Callable[[str], str] | None = None) -> str:
    """`linked_styles` gives a style sheet by its address."""
    parser = _Parser()
    parser.feed(re.sub(r"<!\[(?!CDATA)[^>]*>", "", html))  # Word's conditions, at some of which the parser stops
    parser.close()
    root = parser.open[0]
    links = [each.get("href", "") for each in root.iter("link") if each.get("rel", "").lower() == "stylesheet"]
    sheets = list(map(linked_styles, links)) if linked_styles else []
    styles = css.StyleSheet("".join([*sheets, *(text for each in root.iter("style") for text in each.itertext())]))
    return _Page(collector, find, styles).story(root, Look(page=styles.page))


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
    def __init__(self, collector: Collector, find: Find, styles: css.StyleSheet) -> None:
        self._collector, self._find, self._styles = collector, find, styles
        self._blocks = Blocks(collector)
        self._labels: list[Iterator[str]] = []  # of each open list
        self._label: str | None = None
        self._heading = 0

    def story(self, element: Element, look: Look) -> str:
        page = _Page(self._collector, self._find, self._styles)
        page._walk(element, look)
        page._end_block()
        return page._blocks.finish()

    def _walk(self, parent: Element, look: Look, keep_spaces: bool = False) -> None:
        for element in parent:
            tag = element.tag
            if tag == "#text":
                self._add_text(element.text or "", look, keep_spaces)
            elif tag in ("br", "img", "image", "input"):
                shown = "\n" if tag == "br" else _form_value(element) if tag == "input" else self._picture(element)
                self._blocks.runs.append((shown, look.for_marker()))
            elif not keep_spaces and (tag in _BLOCKS or tag in ("ul", "ol", "table", "pre", "blockquote")):
                self._end_block()
                self._block(element, self._look(element, look, is_block=True))
                self._end_block()
            elif tag not in _UNSEEN:
                self._walk(element, self._look(element, look, is_block=tag in ("html", "body")), keep_spaces)

    def _look(self, element: Element, look: Look, is_block: bool) -> Look:
        tag, address = element.tag, element.get("href", "")
        look = look.plus(_MARKS.get(tag, 0) | markup.HIDDEN * ("hidden" in element.attrib))
        if tag in ("ins", "del"):
            look = look.changed(tag, element.get("data-author", ""), element.get("datetime", ""))
        if address:  # a link has a colour of its own
            look = look._replace(colour="").linked(address if re.match(r"https?:|mailto:", address) else "")
        return css.styled(look, self._styles.of(element), is_block)

    def _add_text(self, text: str, look: Look, keep_spaces: bool) -> None:
        runs = self._blocks.runs
        if not keep_spaces:
            text = re.sub(r"[ \t\n\r\xa0]+", " ", text)
            text = text if runs and not runs[-1][0].endswith((" ", "\n")) else text.lstrip()
        runs.append((text, look))

    def _block(self, element: Element, look: Look) -> None:
        tag = element.tag
        if tag == "pre":
            self._walk(element, look, keep_spaces=True)
            raw = "".join(text for text, _ in self._blocks.runs).lstrip("\n")
            text = raw[: len(raw) - len(raw.lstrip())] + markup.inline(self._blocks.runs)
            self._blocks.runs.clear()
            self._blocks.due.append("    " + text.strip("\n").replace("\n", "\n    ") if text.strip() else "")
        elif tag == "blockquote":
            self._blocks.due.append(re.sub(r"(?m)^(?=.|\n)", "> ", self.story(element, look)))
        elif tag == "table" and _holds_data(element):
            self._blocks.due += self._table(element, look)
        elif tag in ("ul", "ol"):
            self._labels.append(_labels(element))
            self._walk(element, look)
            self._end_block()
            self._labels.pop()
        else:
            if tag == "li":
                self._label = next(self._labels[-1]) if self._labels else ""
            outer, self._heading = self._heading, _HEADINGS.get(tag, self._heading)
            self._walk(element, look)
            self._end_block()
            self._heading, self._label = outer, None if tag == "li" else self._label

    def _end_block(self) -> None:
        worded = any(text.strip() for text, _ in self._blocks.runs)
        self._blocks.end_paragraph(self._heading, self._label, max(len(self._labels) - 1, 0))
        if worded:
            self._label = None

    def _table(self, table: Element, look: Look) -> list[str]:
        rows = []
        spanned: dict[int, int] = {}  # the row that a cell from above reaches down to, by column
        for number, (row, row_look) in enumerate(self._rows(table, look)):
            cells: list[Cell] = []
            for cell in outermost(row, ("td", "th")):
                while spanned.get(len(cells), 0) > number:
                    cells.append(tables.SPANNED)
                columns = range(len(cells), len(cells) + min(max(integer(cell, "colspan"), 1), _MAX_SPAN))
                height = integer(cell, "rowspan", 1)
                spanned |= dict.fromkeys(columns, number + height)
                text = self.story(cell, self._look(cell, row_look, is_block=True))
                cells += [
                    Cell(text, css.fill_of(self._styles.of(cell)), height),
                    *[tables.SPANNED] * (len(columns) - 1),
                ]
                cell.clear()
            last = max((column for column, end in spanned.items() if end > number), default=-1)
            rows.append(cells + [tables.SPANNED] * (last + 1 - len(cells)))
        return [self.story(table, look), tables.table(rows)]  # first what is outside the cells, such as a caption

    def _rows(self, parent: Element, look: Look) -> Iterator[tuple[Element, Look]]:
        for element in parent:
            own = self._look(element, look, is_block=True)
            yield from [(element, own)] if element.tag == "tr" else self._rows(element, own)

    def _picture(self, element: Element) -> str:
        address = element.get("src") or element.get("xlink:href") or element.get("href", "")
        described = element.get("alt", "")
        figure = _inline_picture(address) if address.startswith("data:") else self._find(address)
        return self._collector.picture(figure, described) if figure else self._collector.missing_picture(0, described)


def _form_value(field: Element) -> str:
    kind = field.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return markup.box("checked" in field.attrib)
    return "" if kind in ("hidden", "password") else field.get("value", "")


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
