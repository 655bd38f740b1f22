"""Word documents. An element that is not known is looked into, so that no text inside it is lost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector
from ..containers.elements import attribute, integer, outermost, take_finished, without_namespaces
from ..containers.package import Package
from ..css import points
from ..markdown import colours, markup, tables
from ..markdown.black_boxes import Flow
from ..markdown.fields import Fields, linked_address
from ..markdown.markup import Look, Run
from ..markdown.symbols import shown, symbol
from ..reading import Reading
from . import black_boxes, drawings, themes
from .drawings import Part
from .equations import equation
from .word_notes import Notes
from .word_styles import Styles, numbering, shading

_CHANGES = {"ins": "ins", "moveTo": "ins", "cellIns": "ins", "del": "del", "moveFrom": "del", "cellDel": "del"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SETTINGS = frozenset(["pPr", "rPr", "sdtPr", "sdtEndPr", "sectPr", "rubyPr"])
_REFERENCES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_DRAWN = frozenset(
    ["txbxContent", "textpath", "txBody", "blip", "imagedata", "chart", "relIds", "OLEObject", "contentPart"]
)
_MAX_SPAN = 63
_WATERMARK = re.compile("(?i)watermark")  # Word names their shapes PowerPlusWaterMarkObject and WordPictureWatermark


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
        self._fields, self._flow = Fields(), Flow(main.collector)
        self._watermarks: dict[str, None] = {}
        self._in_margin = self._page_has_backdrop = False
        self._margins = {kind: [(part, part.xml()) for part in main.linked(kind)] for kind in ("header", "footer")}
        has_backdrop = any(_has_backdrop(root) for parts in self._margins.values() for _, root in parts)
        self._page = colours.UNKNOWN if has_backdrop else colours.WHITE

    def body(self) -> Iterator[str]:
        for root, whole in self._part.package.growing(self._part.name):
            if (background := root.find("{*}background")) is not None and self._page == colours.WHITE:
                self._page = (
                    colours.UNKNOWN if len(background) else colours.parse(attribute(background, "color")) or self._page
                )
            for element in map(without_namespaces, take_finished(root.find("{*}body"), whole)):
                for block in self._blocks([element], Look(page=self._page_under(element))):
                    yield block
                    yield from self.notes.take_due()

    def margins(self, kind: str) -> list[str]:
        self._in_margin, self._watermarks = True, {}
        texts = [self._story(part, root, Look(page=self._page)) for part, root in self._margins[kind]]
        return [*map(markup.watermark, self._watermarks), *markup.margins(kind.title(), texts), *self.notes.take_due()]

    def _page_under(self, block: Element) -> str:
        """A picture or shape behind the text, as on a cover, leaves the colour of the rest of its page unknown."""
        is_unknown = self._page_has_backdrop = self._page_has_backdrop or _has_backdrop(block)
        if is_unknown and not _has_backdrop(block):
            breaks = (each for each in block.iter() if each.tag in ("lastRenderedPageBreak", "br", "sectPr"))
            self._page_has_backdrop = not any(each.tag != "br" or attribute(each, "type") == "page" for each in breaks)
        return colours.UNKNOWN if is_unknown else self._page

    def _story(self, part: Part, root: Element, look: Look | None = None) -> str:
        outer = self._part, self._fields, self._flow
        self._part, self._fields, self._flow = part, Fields(), Flow(part.collector)
        text = markup.join(self._blocks(root, look or Look(page=self._page)))
        self._part, self._fields, self._flow = outer
        return text

    def _blocks(self, elements: Iterable[Element], look: Look) -> Iterator[str]:
        for element in elements:
            tag = element.tag
            if tag == "p":
                yield self._paragraph(element, look)
            elif tag == "tbl":
                styled = (
                    look._replace(page=colours.UNKNOWN, fill="")
                    if self._styles.of_table(element).shades_cells
                    else look
                )
                inside = styled.filled(shading(element.find("tblPr/shd")))
                yield tables.table([self._row(row, inside) for row in outermost(element, ("tr",))])
            elif tag == "altChunk":
                yield drawings.embedded_file(self._part, self._part.target(element))
            elif tag in ("r", "oMath", "commentRangeStart", "commentRangeEnd"):
                yield markup.paragraph(markup.inline(self._runs([element], look)))
            elif tag not in _SETTINGS:
                yield from self._blocks(element[:1] if tag == "AlternateContent" else element, _changed(look, element))

    def _row(self, row: Element, look: Look) -> list[tables.Cell]:
        look = reduce(_changed, row.iterfind("trPr/*"), look).filled(shading(row.find("tblPrEx/shd")))
        cells = [tables.SPANNED] * min(integer(row.find("trPr/gridBefore"), "val"), _MAX_SPAN)
        for cell in outermost(row, ("tc",)):
            fill, merged = shading(cell.find("tcPr/shd")), cell.find("tcPr/vMerge")
            text = markup.join(self._blocks(cell, reduce(_changed, cell.iterfind("tcPr/*"), look).filled(fill)))
            cells.append(
                tables.Cell(text, fill, continues=merged is not None and attribute(merged, "val") != "restart")
            )
            cells += [tables.SPANNED] * min(integer(cell.find("tcPr/gridSpan"), "val") - 1, _MAX_SPAN)
        return cells

    def _paragraph(self, paragraph: Element, look: Look) -> str:
        settings = paragraph.find("pPr")
        style = self._styles.of_paragraph(settings)
        self._flow.add(black_boxes.in_paragraph(paragraph))
        look = look.plus(markup.COVERED * self._flow.is_covering)  # already here, for the passages that comments quote
        runs = self._flow.covered(list(self._runs(paragraph, self._styles.in_paragraph(style, look))))
        if self._flow.is_covering and any(attribute(each, "type") == "page" for each in paragraph.iter("br")):
            self._flow.turn_page()
        if self.notes.commented:
            self.notes.extend_passages(" ")
        label = None
        if style.numbering:
            label = self._numbering.next_label(
                style.numbering, style.depth, counts_on=paragraph.find("pPr/rPr/del") is None
            )
        return markup.block(runs, style.heading, label, style.depth)

    def _runs(self, elements: Iterable[Element], look: Look) -> Iterator[Run]:
        for element in elements:
            tag = element.tag
            if tag in ("t", "delText"):
                if self.notes.commented:
                    is_covered = markup.marks_of(look) & markup.COVERED
                    self.notes.extend_passages(
                        markup.COVERED_MARK if is_covered else shown(look.font, element.text or "")
                    )
                yield element.text or "", look if look.address else look.linked(self._fields.address)
            elif tag == "r":
                settings = element.find("rPr")
                yield from self._runs(element, look if settings is None else self._styles.of_run(look, settings))
            elif tag in _SETTINGS:
                continue
            elif tag == "sym":
                yield (
                    symbol(attribute(element, "font"), int(attribute(element, "char", "20"), 16)),
                    look._replace(font=""),
                )
            elif (text := self._special(element, look)) is not None:
                yield text, look._replace(font="") if tag in _CHARACTERS else look.for_marker()
            elif tag == "rt":  # a reading aid above its word
                yield f"({markup.inline(self._runs(element, markup.ON_UNKNOWN))})", look
            else:
                linked = (
                    self._part.address(element) if tag == "hyperlink" else linked_address(attribute(element, "instr"))
                )
                inside = element[:1] if tag == "AlternateContent" else element[::-1] if tag == "ruby" else element
                yield from self._runs(inside, _changed(look, element).linked(linked))

    def _special(self, element: Element, look: Look) -> str | None:
        """The text of an element that is more than the runs in it. None for any other."""
        tag = element.tag
        if tag in _CHARACTERS:
            return _CHARACTERS[tag]
        if tag == "fldChar":
            return _form_value(element) + self._fields.step(attribute(element, "fldCharType"))
        if tag in ("drawing", "pict", "object"):
            return self._drawing(element, look)
        if tag in _REFERENCES:
            return self.notes.refer(_REFERENCES[tag], attribute(element, "id"))
        if tag == "instrText":
            self._fields.instruct(element.text or "")
        elif tag == "commentRangeStart":
            self.notes.commented.add(attribute(element, "id"))
        elif tag == "commentRangeEnd":
            self.notes.commented.discard(attribute(element, "id"))
        elif tag in ("p", "tbl"):  # some writers put these inside a paragraph
            return f"\n{markup.join(self._blocks([element], look))}\n"
        return equation(element) if tag == "oMath" else None

    def _drawing(self, drawing: Element, look: Look) -> str:
        """Pictures are marked in place. What has paragraphs of its own follows the paragraph."""
        self._part.collector.has_shapes = True
        markers = []
        described = drawings.description(drawing) or attribute(drawing.find("shape"), "alt")
        pictures = sum(1 for _ in outermost(drawing, ("blip", "imagedata")))
        share = _drawn_area(drawing) / PAGE_AREA / max(pictures, 1)
        is_watermark = self._in_margin and _is_watermark(drawing)
        for element in outermost(drawing, _DRAWN):
            if element.tag == "txbxContent":
                text = self._story(self._part, element, Look(page=_box_fill(drawing), changes=look.changes))
                if is_watermark:
                    self._watermarks[text] = None
                else:
                    self.notes.due.append(markup.aside("Text box", text))
            elif element.tag == "txBody":
                self.notes.due.append(markup.aside("Text box", markup.join(drawings.paragraphs(self._part, element))))
            elif element.tag == "textpath":
                markers.append(element.get("string", ""))
            else:
                content = drawings.content(self._part, element, share, described)
                (self.notes.due if element.tag in ("chart", "relIds") else markers).append(content)
        text = " ".join(filter(None, markers))
        if is_watermark:
            self._watermarks[text] = None
        return "" if is_watermark else text


def _changed(look: Look, element: Element) -> Look:
    if element.tag not in _CHANGES:
        return look
    return look.changed(_CHANGES[element.tag], attribute(element, "author"), attribute(element, "date"))


def _is_watermark(drawing: Element) -> bool:
    names = (each.get("name") or each.get("id", "") for each in outermost(drawing, ("docPr", "shape")))
    return any(map(_WATERMARK.search, names)) or drawing.find("shape/textpath") is not None


def _has_backdrop(root: Element) -> bool:
    newer = any(each.get("behindDoc") in ("1", "true") and not _is_watermark(each) for each in root.iter("anchor"))
    older = (each for each in root.iter("pict") if not _is_watermark(each))
    return newer or any("z-index:-" in shape.get("style", "") for each in older for shape in each)


def _box_fill(drawing: Element) -> str:
    """The colour behind a text box's text, where the drawing is that one box."""
    shape = drawing.find("*/graphic/graphicData/wsp")
    return colours.UNKNOWN if shape is None else themes.shape_fill(shape, {"lt1": colours.WHITE}) or colours.UNKNOWN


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
