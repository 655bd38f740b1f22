"""The paragraphs, lists, tables and frames that all three kinds of OpenDocument file are made of."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector, Figure, is_metafile
from ..containers.elements import attribute, integer, outermost
from ..containers.package import Package
from ..lengths import points
from ..markdown import markup
from ..markdown.markup import Run
from ..reading import PASSWORD, LockedError
from .styles import OUTLINE, Styles

CONTENT = "content.xml"
SHAPES = frozenset(["frame", "custom-shape", "g", "rect", "ellipse", "circle", "line", "connector", "polygon", "path"])
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n", "page-number": "", "page-count": ""}
_UNSEEN = frozenset(["tracked-changes", "forms", "creator", "date", "creator-initials", "date-string", "title", "desc"])
_MAX_REPEATS = 64


def shared_styles(package: Package) -> Element:
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise LockedError(PASSWORD)
    return package.xml("styles.xml") if "styles.xml" in package else Element("styles")


class Content:
    def __init__(self, package: Package, collector: Collector, styles: Styles, page_area: float = PAGE_AREA) -> None:
        self.styles = styles
        self.changes: dict[str, Element] = {}  # tracked, by id
        self._package, self._collector, self._page_area = package, collector, page_area
        self._due: list[str] = []
        self._changing: dict[str, int] = {}  # the marks of each tracked change that is open
        self._footnotes = 0

    def story(self, elements: Iterable[Element], marks: int = 0) -> str:
        outer, self._due = self._due, []
        text = markup.join(each for block in self.blocks(elements, marks) for each in (block, *self.take_due()))
        self._due = outer
        return text

    def take_due(self) -> list[str]:
        due, self._due = self._due, []
        return due

    def margins(self, masters: Iterable[Element], kind: str) -> list[str]:
        found = (each for master in masters for each in master if each.tag.startswith(kind))
        return markup.margins(
            kind.title(), (self.story(each) for each in found if attribute(each, "display") != "false")
        )

    def blocks(self, elements: Iterable[Element], marks: int = 0) -> Iterator[str]:
        for element in elements:
            tag = element.tag
            if tag in ("p", "h"):
                yield self._paragraph(element, marks)
            elif tag == "list":
                yield from self._list(element, marks, "", 0)
            elif tag == "table":
                yield markup.table([self._row(row, marks) for row in outermost(element, ("table-row",))])
            elif tag == "frame":
                yield from self._frame(element, marks)
            elif tag == "annotation":
                yield self.comment(element)
            elif tag.startswith("change"):
                yield markup.inline(self._change(element))
            elif tag not in _UNSEEN and not tag.endswith("-source"):  # a source is the pattern of an index
                yield from self.blocks(element, marks | markup.HIDDEN * (attribute(element, "display") == "none"))

    def comment(self, annotation: Element) -> str:
        kind = "Resolved comment" if attribute(annotation, "resolved") == "true" else "Comment"
        return markup.comment(annotation.findtext("creator", ""), self.story(annotation), kind=kind)

    def _paragraph(self, paragraph: Element, marks: int, label: str | None = None, depth: int = 0) -> str:
        runs = list(self._runs(paragraph, marks | self.styles.marks(paragraph), ""))
        level = max(integer(paragraph, "outline-level"), 1) if paragraph.tag == "h" else 0
        if level and label is None and attribute(paragraph, "is-list-header") != "true":
            label = self.styles.numbering.next_label(OUTLINE, level - 1)
        return markup.block(runs, level, label, depth)

    def _list(self, listing: Element, marks: int, style: str, depth: int) -> Iterator[str]:
        style, numbering = attribute(listing, "style-name") or style, self.styles.numbering
        if not depth and attribute(listing, "continue-numbering") != "true" and not attribute(listing, "continue-list"):
            numbering.restart(style, 0)
        for item in listing:
            if attribute(item, "start-value"):
                numbering.restart(style, depth, integer(item, "start-value"))
            for place, element in enumerate(item):
                if element.tag == "list":
                    yield from self._list(element, marks, style, depth + 1)
                elif element.tag in ("p", "h") and item.tag == "list-item" and not place:
                    yield self._paragraph(element, marks, numbering.next_label(style, depth) or "", depth)
                else:
                    yield from self.blocks([element], marks)

    def _row(self, row: Element, marks: int) -> list[str]:
        cells = []
        for cell in row:
            repeats = min(integer(cell, "number-columns-repeated", 1), _MAX_REPEATS)
            cells += [markup.join(self.blocks(cell, marks))] * repeats
        return cells

    def _runs(self, parent: Element, marks: int, address: str) -> Iterator[Run]:
        yield self._run(parent.text, marks, address)
        for element in parent:
            tag = element.tag
            if tag in _CHARACTERS:
                yield _CHARACTERS[tag] * min(integer(element, "c", 1), _MAX_REPEATS), marks, address
            elif tag in ("change", "change-start", "change-end"):
                yield from self._change(element)
            elif tag in ("note", "annotation") or tag in SHAPES:
                yield self._aside(element), 0, ""
            elif tag == "ruby-text":
                yield f"({element.text})", marks, address
            else:
                linked = attribute(element, "href") if tag == "a" else ""
                yield from self._runs(element, marks | self.styles.marks(element), linked if ":" in linked else address)
            yield self._run(element.tail, marks, address)

    def _run(self, text: str | None, marks: int, address: str) -> Run:
        return re.sub(r"\s*\n\s*", " ", text or ""), marks | sum(set(self._changing.values())), address

    def _change(self, mark: Element) -> Iterator[Run]:
        name = attribute(mark, "change-id")
        change = self.changes.get(name, Element("none"))
        if mark.tag == "change-start":
            self._changing[name] = {"insertion": markup.INSERTED, "deletion": markup.DELETED}.get(change.tag, 0)
        elif mark.tag == "change-end":
            self._changing.pop(name, None)
        elif change.tag == "deletion":
            del self.changes[name]
            for place, paragraph in enumerate(outermost(change, ("p", "h", "change-info"))):
                if paragraph.tag != "change-info":
                    yield "\n" * (place > 1), 0, ""
                    yield from self._runs(paragraph, markup.DELETED, "")

    def _aside(self, element: Element) -> str:
        """Makes it due after the paragraph, and gives what stands for it in the text."""
        if element.tag == "annotation":
            text = self.comment(element)
        elif element.tag == "note":
            self._footnotes += 1
            label = str(self._footnotes)
            text = markup.footnote(label, self.story(element.iterfind("note-body")))
            self._due.append(text)
            return f"[^{label}]"
        else:
            text = self.story([element])
            if element.tag == "frame" and element.find("text-box") is None and "\n" not in text:
                return text
            text = markup.aside("Text box", text) if element.find("object") is None else text
        self._due.append(text)
        return ""

    def _frame(self, frame: Element, marks: int) -> Iterator[str]:
        """A frame's first child is its content, and the others stand in for it."""
        share = points(attribute(frame, "width")) * points(attribute(frame, "height")) / self._page_area
        shown = next((each for each in frame if each.tag not in _UNSEEN), frame)
        name = posixpath.normpath(attribute(shown, "href"))
        if shown.tag == "image":
            name = next((at for each in frame if (at := attribute(each, "href")).endswith(".png")), name)
            yield self.picture(name, share, frame.findtext("desc") or frame.findtext("title", ""))
        elif f"{name}/{CONTENT}" in self._package:
            yield self._object(self._package.xml(f"{name}/{CONTENT}"))
        elif shown.tag == "object-ole" and name in self._package:
            from ..containers.embedded import embed

            yield embed(self._collector, name, self._package.read(name))
        elif shown.tag == "plugin":
            self._collector.note("Sound and video are not in the Markdown.")
        if shown is not frame:
            yield from self.blocks([shown], marks)

    def picture(self, name: str, share: float, described: str = "") -> str:
        if name in self._package:
            return self._collector.picture(Figure(name, self._package.later(name), share, is_metafile(name)), described)
        return self._collector.missing_picture(share, described)

    def _object(self, root: Element) -> str:
        """A chart with its own table of data, a formula, or a whole document."""
        if root.tag == "math":
            return f"${markup.one_line(root.findtext('.//annotation') or ' '.join(root.itertext()))}$"
        chart = root.find("body/chart/chart")
        if chart is None:
            return self.story(root.iterfind("body"))
        for cell in chart.iter("table-cell"):
            del cell[1:]  # after the value comes the address that it was taken from
        titles = [markup.one_line(self.story(each)) for each in chart.iter() if each.tag in ("title", "subtitle")]
        label = f"**Chart ({attribute(chart, 'class').partition(':')[2]}){': ' * bool(titles)}{'; '.join(titles)}**"
        return markup.join([label, self.story(chart.iterfind("table"))])
