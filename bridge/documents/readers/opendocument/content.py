"""The paragraphs, lists, tables and frames that all three kinds of OpenDocument file are made of."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import reduce
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector, Figure, is_metafile
from ..containers.elements import attribute, integer, is_set, outermost
from ..containers.package import Package
from ..css import points
from ..markdown import colours, markup, tables
from ..markdown.black_boxes import BlackBox, Flow
from ..markdown.markup import Look, Run
from ..reading import PASSWORD, LockedError
from .styles import OUTLINE, Styles

CONTENT = "content.xml"
SHAPES = frozenset(["frame", "custom-shape", "g", "rect", "ellipse", "circle", "line", "connector", "polygon", "path"])
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n", "page-number": "", "page-count": ""}
_UNSEEN = frozenset(["tracked-changes", "forms", "creator", "date", "creator-initials", "date-string", "title", "desc"])
_RECTANGLES = ("rectangle", "round-rectangle", "ooxml-rect", "ooxml-roundRect")
_MAX_REPEATS = 64


def shared_styles(package: Package) -> Element:
    if "META-INF/manifest.xml" in package and b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise LockedError(PASSWORD)
    return package.xml("styles.xml") if "styles.xml" in package else Element("styles")


def is_watermark(shape: Element) -> bool:
    return "watermark" in attribute(shape, "name").lower()


def is_lettering(shape: Element) -> bool:
    """Its text is stretched to fill it, whatever size and colour the text has."""
    return is_set(shape.find("enhanced-geometry"), "text-path")


def has_text(shape: Element) -> bool:
    return any("".join(each.itertext()).strip() for each in outermost(shape, ("p", "h")))


def is_rectangle(shape: Element) -> bool:
    return shape.tag == "rect" or attribute(shape.find("enhanced-geometry"), "type") in _RECTANGLES


def _changed(look: Look, change: Element) -> Look:
    tag = {"insertion": "ins", "deletion": "del"}.get(change.tag)
    return look.changed(tag, change.findtext("*/creator", ""), change.findtext("*/date", "")) if tag else look


class Content:
    def __init__(self, package: Package, collector: Collector, styles: Styles, page_area: float = PAGE_AREA) -> None:
        self.styles = styles
        self.changes: dict[str, Element] = {}  # tracked, by id
        self.controls: dict[str, Element] = {}  # of forms, by id
        self._package, self._collector, self._page_area = package, collector, page_area
        self._due: list[str] = []
        self._changing: dict[str, Element] = {}  # the tracked changes that are open
        self.watermarks: dict[str, None] = {}
        self._footnotes = 0
        self._flow = Flow(collector)
        self._in_margin = False

    def story(self, elements: Iterable[Element], look: Look = markup.ON_UNKNOWN) -> str:
        outer = self._due, self._flow
        self._due, self._flow = [], Flow(self._collector)
        text = markup.join(each for block in self.blocks(elements, look) for each in (block, *self.take_due()))
        self._due, self._flow = outer
        return text

    def take_due(self) -> list[str]:
        due, self._due = self._due, []
        return due

    def margins(self, masters: Iterable[Element], kind: str) -> list[str]:
        self._in_margin = True
        found = (each for master in masters for each in master if each.tag.startswith(kind))
        return markup.margins(
            kind.title(), (self.story(each) for each in found if attribute(each, "display") != "false")
        )

    def blocks(self, elements: Iterable[Element], look: Look = markup.ON_UNKNOWN) -> Iterator[str]:
        for element in elements:
            tag = element.tag
            if tag in ("p", "h"):
                yield self._paragraph(element, look)
            elif tag == "list":
                yield from self._list(element, look, "", 0)
            elif tag == "table":
                yield self._table(element, look)
            elif tag == "frame":
                yield from self._frame(element, look)
            elif tag in ("annotation", "control"):
                yield self.comment(element) if tag == "annotation" else self.tick_box(element)
            elif tag.startswith("change"):
                yield markup.inline(self._change(element, look))
            elif tag not in _UNSEEN and not tag.endswith("-source"):  # a source is the pattern of an index
                yield from self.blocks(element, look.plus(markup.HIDDEN * (attribute(element, "display") == "none")))

    def is_black_box(self, shape: Element) -> bool:
        return is_rectangle(shape) and colours.alike(self.styles.fill(shape), colours.BLACK)

    def comment(self, annotation: Element) -> str:
        kind = "Resolved comment" if attribute(annotation, "resolved") == "true" else "Comment"
        return markup.comment(annotation.findtext("creator", ""), self.story(annotation), kind=kind)

    def _paragraph(self, paragraph: Element, look: Look, label: str | None = None, depth: int = 0) -> str:
        if self.styles.setting(paragraph, "break-before") == "page":
            self._flow.turn_page()
        self._flow.add(self._black_boxes(paragraph))
        runs = self._flow.covered(list(self._runs(paragraph, self.styles.look(paragraph, look))))
        level = max(integer(paragraph, "outline-level"), 1) if paragraph.tag == "h" else 0
        if level and label is None and attribute(paragraph, "is-list-header") != "true":
            label = self.styles.numbering.next_label(OUTLINE, level - 1)
        return markup.block(runs, level, label, depth)

    def _black_boxes(self, paragraph: Element) -> Iterator[BlackBox]:
        for shape in filter(self.is_black_box, outermost(paragraph, SHAPES)):
            wrap, layer, origin = (self.styles.setting(shape, name) for name in ("wrap", "run-through", "vertical-rel"))
            is_in_front = (
                wrap == "run-through" and layer != "background" and attribute(shape, "anchor-type") != "as-char"
            )
            if is_in_front:
                top, width, height = (points(attribute(shape, name)) for name in ("y", "width", "height"))
                yield BlackBox(None if origin.startswith("page") else top, width, height, has_text(shape))

    def _list(self, listing: Element, look: Look, style: str, depth: int) -> Iterator[str]:
        style, numbering = attribute(listing, "style-name") or style, self.styles.numbering
        if not depth and attribute(listing, "continue-numbering") != "true" and not attribute(listing, "continue-list"):
            numbering.restart(style, 0)
        for item in listing:
            if attribute(item, "start-value"):
                numbering.restart(style, depth, integer(item, "start-value"))
            for place, element in enumerate(item):
                if element.tag == "list":
                    yield from self._list(element, look, style, depth + 1)
                elif element.tag in ("p", "h") and item.tag == "list-item" and not place:
                    yield self._paragraph(element, look, numbering.next_label(style, depth) or "", depth)
                else:
                    yield from self.blocks([element], look)

    def _table(self, table: Element, look: Look) -> str:
        if attribute(table, "template-name"):  # a template colours the cells
            look = look._replace(page=colours.UNKNOWN, fill="")
        look = look.filled(colours.parse(self.styles.setting(table, "background-color")))
        return tables.table([self._row(row, look) for row in outermost(table, ("table-row",))])

    def _row(self, row: Element, look: Look) -> list[tables.Cell]:
        cells = []
        look = look.filled(colours.parse(self.styles.setting(row, "background-color")))
        for cell in row:
            is_solid = self.styles.setting(cell, "fill") == "solid"  # on a slide a cell is filled as a shape is
            fill = colours.parse(self.styles.setting(cell, "fill-color" if is_solid else "background-color"))
            text = markup.join(self.blocks(cell, look.filled(fill)))
            own = tables.Cell(text, fill, integer(cell, "number-rows-spanned", 1))
            repeats = min(integer(cell, "number-columns-repeated", 1), _MAX_REPEATS)
            cells += [own if text or cell.tag == "table-cell" else tables.SPANNED] * repeats
        return cells

    def _runs(self, parent: Element, look: Look) -> Iterator[Run]:
        yield self._run(parent.text, look)
        for element in parent:
            tag = element.tag
            if tag in _CHARACTERS:
                yield _CHARACTERS[tag] * min(integer(element, "c", 1), _MAX_REPEATS), self._run("", look)[1]
            elif tag in ("change", "change-start", "change-end"):
                yield from self._change(element, look)
            elif tag in ("note", "annotation") or tag in SHAPES:
                yield self._aside(element), markup.PLAIN
            elif tag in ("control", "fieldmark"):
                yield self.tick_box(element), look.for_marker()
            elif tag == "ruby-text":
                yield f"({element.text})", look
            else:
                linked = attribute(element, "href") if tag == "a" else ""
                yield from self._runs(element, self.styles.look(element, look).linked(linked if ":" in linked else ""))
            yield self._run(element.tail, look)

    def _run(self, text: str | None, look: Look) -> Run:
        return re.sub(r"\s*\n\s*", " ", text or ""), reduce(_changed, self._changing.values(), look)

    def tick_box(self, element: Element) -> str:
        """A form's control, or a field that came from Word."""
        if attribute(element, "type").endswith("FORMCHECKBOX"):
            return markup.box(
                any(attribute(each, "name") == "Checkbox_Checked" and is_set(each, "value") for each in element)
            )
        control = self.controls.get(attribute(element, "control"), Element("none"))
        if control.tag in ("checkbox", "radio"):
            ticked = attribute(control, "current-state") == "checked" or is_set(control, "current-selected")
            return f"{markup.box(ticked)} {attribute(control, 'label')}".strip()
        return attribute(control, "current-value")

    def _change(self, mark: Element, look: Look) -> Iterator[Run]:
        name = attribute(mark, "change-id")
        change = self.changes.get(name, Element("none"))
        if mark.tag == "change-start":
            self._changing[name] = change
        elif mark.tag == "change-end":
            self._changing.pop(name, None)
        elif change.tag == "deletion":
            del self.changes[name]
            for place, paragraph in enumerate(outermost(change, ("p", "h", "change-info"))):
                if paragraph.tag != "change-info":
                    yield "\n" * (place > 1), markup.PLAIN
                    yield from self._runs(paragraph, _changed(Look(page=look.page, fill=look.fill), change))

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
            text = self.story([element], Look(page=self.styles.fill(element) or colours.UNKNOWN))
            if is_lettering(element):
                text = " ".join("".join(each.itertext()) for each in element.iterfind("p"))
            if self._in_margin and (is_watermark(element) or is_lettering(element)):
                self.watermarks[text] = None
                return ""
            if element.tag == "frame" and element.find("text-box") is None and "\n" not in text:
                return text
            text = markup.aside("Text box", text) if element.find("object") is None else text
        self._due.append(text)
        return ""

    def _frame(self, frame: Element, look: Look) -> Iterator[str]:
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
            yield from self.blocks([shown], look)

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
