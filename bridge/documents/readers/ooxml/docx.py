"""Word documents. An element that is not known is looked into, so that no text inside it is lost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector
from ..containers.elements import attribute, integer, outermost, take_finished, without_namespaces
from ..containers.package import Package
from ..lengths import points
from ..markdown import markup
from ..markdown.fields import Fields, linked_address
from ..markdown.markup import Run
from ..markdown.symbols import symbol
from ..reading import Reading
from . import drawings
from .drawings import Part
from .equations import equation
from .word_notes import Notes
from .word_styles import Styles, numbering

_CHANGES = {"ins": markup.INSERTED, "moveTo": markup.INSERTED, "del": markup.DELETED, "moveFrom": markup.DELETED}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SETTINGS = frozenset(["pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "rubyPr"])
_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_DRAWN = frozenset(
    ["txbxContent", "textpath", "txBody", "blip", "imagedata", "chart", "relIds", "OLEObject", "contentPart"]
)
_MAX_SPAN = 63


def read(source: Path) -> Reading:
    with Package(source) as package:
        main = Part(package, package.main_part() or "", Collector())
        document = _Document(main)
        body = markup.join(document.body())
        main.collector.weigh(body)
        headers, footers = (document.margins(kind) for kind in ("header", "footer"))
        return main.collector.reading(markup.join([*headers, body, *footers, *document.notes.leftovers()]))


class _Document:
    def __init__(self, main: Part) -> None:
        self.notes = Notes(main, self._story)
        self._part = main
        self._styles = Styles(main)
        self._numbering = numbering(main)
        self._fields = Fields()

    def body(self) -> Iterator[str]:
        for root, whole in self._part.package.growing(self._part.name):
            for element in take_finished(root.find("{*}body"), whole):
                for block in self._blocks([without_namespaces(element)]):
                    yield block
                    yield from self.notes.take_due()

    def margins(self, kind: str) -> list[str]:
        texts = [self._story(part, part.xml()) for part in self._part.linked(kind)]
        return markup.margins(kind.title(), texts) + self.notes.take_due()

    def _story(self, part: Part, root: Element) -> str:
        outer = self._part, self._fields
        self._part, self._fields = part, Fields()
        text = markup.join(self._blocks(root))
        self._part, self._fields = outer
        return text

    def _blocks(self, elements: Iterable[Element], marks: int = 0) -> Iterator[str]:
        for element in elements:
            tag = element.tag
            if tag == "p":
                yield self._paragraph(element, marks)
            elif tag == "tbl":
                yield markup.table([self._row(row, marks) for row in outermost(element, ("tr",))])
            elif tag == "altChunk":
                yield drawings.embedded_file(self._part, self._part.target(element))
            elif tag in ("r", "oMath", "commentRangeStart", "commentRangeEnd"):
                yield markup.paragraph(markup.inline(self._runs([element], marks, "")))
            elif tag not in _SETTINGS:
                inside = element[:1] if tag == "AlternateContent" else element
                yield from self._blocks(inside, marks | _CHANGES.get(tag, 0))

    def _row(self, row: Element, marks: int) -> list[str]:
        marks |= sum({_CHANGES.get(setting.tag, 0) for setting in row.iterfind("trPr/*")})
        cells = [""] * min(integer(row.find("trPr/gridBefore"), "val"), _MAX_SPAN)
        for cell in outermost(row, ("tc",)):
            cells.append(markup.join(self._blocks(cell, marks)))
            cells += [""] * min(integer(cell.find("tcPr/gridSpan"), "val") - 1, _MAX_SPAN)
        return cells

    def _paragraph(self, paragraph: Element, marks: int) -> str:
        settings = paragraph.find("pPr")
        style = self._styles.of_paragraph(settings)
        runs = list(self._runs(paragraph, marks | style.marks & markup.HIDDEN, ""))
        if self.notes.commented:
            self.notes.extend_passages(" ")
        label = None
        if style.numbering:
            label = self._numbering.next_label(
                style.numbering, style.depth, counts_on=paragraph.find("pPr/rPr/del") is None
            )
        return markup.block(runs, style.heading, label, style.depth)

    def _runs(self, elements: Iterable[Element], marks: int, address: str) -> Iterator[Run]:
        for element in elements:
            tag = element.tag
            if tag in ("t", "delText"):
                if self.notes.commented:
                    self.notes.extend_passages(element.text or "")
                yield element.text or "", marks, address or self._fields.address
            elif tag == "r":
                settings = element.find("rPr")
                yield from self._runs(
                    element, marks if settings is None else self._styles.marks(settings, marks), address
                )
            elif tag in _SETTINGS:
                continue
            elif (text := self._special(element)) is not None:
                if text:
                    yield text, marks & ~(markup.RAISED | markup.LOWERED), address
            elif tag == "rt":  # a reading aid above its word
                yield f"({markup.inline(self._runs(element, 0, ''))})", marks, address
            else:
                linked = (
                    self._part.address(element) if tag == "hyperlink" else linked_address(attribute(element, "instr"))
                )
                inside = element[:1] if tag == "AlternateContent" else element[::-1] if tag == "ruby" else element
                yield from self._runs(inside, marks | _CHANGES.get(tag, 0), linked or address)

    def _special(self, element: Element) -> str | None:
        """The text of an element that is more than the runs in it. None for any other."""
        tag = element.tag
        if tag in _CHARACTERS:
            return _CHARACTERS[tag]
        if tag == "fldChar":
            return _form_value(element) + self._fields.step(attribute(element, "fldCharType"))
        if tag in ("drawing", "pict", "object"):
            return self._drawing(element)
        if tag in _REFERENCES:
            return self.notes.refer(_REFERENCES[tag], attribute(element, "id"))
        if tag == "instrText":
            self._fields.instruct(element.text or "")
        elif tag == "commentRangeStart":
            self.notes.commented.add(attribute(element, "id"))
        elif tag == "commentRangeEnd":
            self.notes.commented.discard(attribute(element, "id"))
        elif tag == "sym":
            return symbol(attribute(element, "font"), int(attribute(element, "char", "20"), 16))
        elif tag in ("p", "tbl"):  # some writers put these inside a paragraph
            return f"\n{markup.join(self._blocks([element]))}\n"
        return equation(element) if tag == "oMath" else None

    def _drawing(self, drawing: Element) -> str:
        """Pictures are marked in place. What has paragraphs of its own follows the paragraph."""
        self._part.collector.has_shapes = True
        markers = []
        described = drawings.description(drawing) or attribute(drawing.find("shape"), "alt")
        pictures = sum(1 for _ in outermost(drawing, ("blip", "imagedata")))
        share = _drawn_area(drawing) / PAGE_AREA / max(pictures, 1)
        for element in outermost(drawing, _DRAWN):
            if element.tag == "txbxContent":
                self.notes.due.append(markup.aside("Text box", self._story(self._part, element)))
            elif element.tag == "txBody":
                self.notes.due.append(markup.aside("Text box", markup.join(drawings.paragraphs(self._part, element))))
            elif element.tag == "textpath":
                markers.append(element.get("string", ""))
            else:
                content = drawings.content(self._part, element, share, described)
                (self.notes.due if element.tag in ("chart", "relIds") else markers).append(content)
        return " ".join(filter(None, markers))


def _drawn_area(drawing: Element) -> float:
    if drawing.tag == "drawing":
        return drawings.area(drawing.find("*/extent"))
    style = next((each.get("style", "") for each in drawing if each.get("style")), "")
    sides = dict(re.findall(r"(?:^|;)\s*(width|height):([^;]*)", style))
    return points(sides.get("width", "")) * points(sides.get("height", ""))


def _form_value(field: Element) -> str:
    """Tick boxes and drop-down lists of the older forms keep their value in the field, not in the text."""
    if (box := field.find("ffData/checkBox")) is not None:
        state = box.find("checked")
        ticked = attribute(box.find("default"), "val", "0") if state is None else attribute(state, "val", "1")
        return "☐" if ticked in ("0", "false", "off") else "☒"
    choices = field.findall("ffData/ddList/listEntry")
    chosen = integer(field.find("ffData/ddList/result"), "val")
    return attribute(choices[chosen], "val") if 0 <= chosen < len(choices) else ""
