"""What all three applications draw alike: shapes with text, tables, pictures, charts, diagrams, embedded files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from types import MappingProxyType
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..collector import Collector, Figure, is_metafile
from ..containers.elements import attribute, integer, is_set, outermost
from ..containers.package import Package
from ..markdown import colours, markup, symbols, tables
from ..markdown.markup import Look
from ..markdown.numbering import numeral
from . import themes
from .equations import equation

UNITS_PER_POINT = 12_700
_CONTENT = frozenset(["txBody", "tbl", "blip", "imagedata", "chart", "relIds", "oleObj", "OLEObject", "contentPart"])
_NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


class Part(NamedTuple):
    """A part of a package that is being read."""

    package: Package
    name: str
    collector: Collector
    palette: themes.Palette = MappingProxyType({})

    def other(self, name: str) -> Part:
        return self._replace(name=name)

    def themed(self) -> Part:
        return self._replace(palette=themes.palette(next((theme.xml() for theme in self.linked("theme")), None)))

    def linked(self, kind: str) -> list[Part]:
        return [self.other(name) for name in self.package.linked(self.name, kind)]

    def target(self, element: Element | None, key: str = "id") -> str:
        return self.package.target(self.name, attribute(element, key))

    def address(self, element: Element | None) -> str:
        return "" if element is None else self.package.address(self.name, attribute(element, "id"))

    def xml(self) -> Element:
        return self.package.xml(self.name)


def area(extent: Element | None) -> float:
    """In square points."""
    return integer(extent, "cx") * integer(extent, "cy") / UNITS_PER_POINT**2


def contents(
    part: Part, shape: Element, share: float, bullets: bool = False, look: Look = markup.ON_UNKNOWN
) -> Iterator[str]:
    """All that a shape holds. `share` is how much of the page it covers."""
    for element in outermost(shape, _CONTENT):
        if element.tag == "txBody":
            yield from paragraphs(part, element, bullets, look)
        else:
            yield (
                _table(part, element, look)
                if element.tag == "tbl"
                else content(part, element, share, description(shape))
            )
        if element.tag == "oleObj":  # what the slide shows of it is a picture, if the file has one
            preview = shape.find(".//blip")
            yield part.collector.missing_picture(share) if preview is None else picture(part, preview, share)


def description(shape: Element) -> str:
    named = next(outermost(shape, ("docPr", "cNvPr")), None)
    return attribute(named, "descr") or attribute(named, "title")


def content(part: Part, element: Element, share: float, described: str) -> str:
    if element.tag in ("blip", "imagedata"):
        return picture(part, element, share, described)
    if element.tag in ("oleObj", "OLEObject"):
        return embedded_file(part, part.target(element))
    if element.tag == "contentPart":
        part.collector.note("Handwriting or drawing in ink is not in the Markdown.")
        return "[Ink]"
    target = part.target(element, "id" if element.tag == "chart" else "dm")
    if not target:
        part.collector.lose("A chart or diagram is missing from the file.")
        return ""
    return _chart(part.other(target)) if element.tag == "chart" else _diagram(part.other(target))


def picture(part: Part, element: Element, share: float, described: str = "") -> str:
    target = part.target(element, "embed") or part.target(element)
    if target:
        return part.collector.picture(Figure(target, part.package.later(target), share, is_metafile(target)), described)
    if not any(attribute(element, key) for key in ("embed", "id", "link")):
        return ""
    return part.collector.missing_picture(share, described)


def embedded_file(part: Part, target: str) -> str:
    from ..containers.embedded import embed

    if not target:
        return ""
    return embed(part.collector, target.rpartition("/")[2], part.package.read(target))


def paragraphs(part: Part, body: Element, bullets: bool = False, look: Look = markup.ON_UNKNOWN) -> Iterator[str]:
    """`bullets` is for the body of a slide, whose paragraphs have them unless they say otherwise."""
    counts: dict[int, int] = {}
    for paragraph in body.iterfind("p"):
        text = markup.inline(_runs(part, paragraph, look))
        if not text:
            continue
        depth = min(integer(paragraph.find("pPr"), "lvl"), 8)
        numbered = paragraph.find("pPr/buAutoNum")
        counts = {level: count for level, count in counts.items() if level < depth + (numbered is not None)}
        if numbered is not None:
            counts[depth] = counts.get(depth, integer(numbered, "startAt", 1) - 1) + 1
            style = _NUMERALS.get(attribute(numbered, "type")[:7], "1")
            yield markup.item(text, depth, numeral(counts[depth], style) + ".")
        elif paragraph.find("pPr/buChar") is not None or (bullets and paragraph.find("pPr/buNone") is None):
            yield markup.item(text, depth)
        else:
            yield markup.paragraph(text)


def _runs(part: Part, paragraph: Element, outer: Look) -> Iterator[markup.Run]:
    for run in outermost(paragraph, ("r", "fld", "br", "oMath")):
        if run.tag in ("br", "oMath"):
            yield "\n" if run.tag == "br" else equation(run), outer
            continue
        text, settings = (run.findtext("t") or "").replace("_x000B_", "\n"), run.find("rPr")
        if (usual := paragraph.find("pPr/defRPr")) is not None and (len(usual) or usual.attrib):
            own = Element("rPr") if settings is None else settings
            settings = Element("rPr", usual.attrib | own.attrib)
            settings.extend([*own, *usual])
        if settings is None:
            yield text, outer
        else:
            yield (
                symbols.with_private_codes_shown(attribute(settings.find("sym"), "typeface"), text),
                _look(part, settings, outer),
            )


def _look(part: Part, settings: Element, outer: Look) -> Look:
    marks = markup.BOLD * is_set(settings, "b") | markup.ITALIC * is_set(settings, "i")
    marks |= markup.STRUCK * (settings.get("strike", "noStrike") != "noStrike")
    marks |= markup.TINY * (0 < integer(settings, "sz") / 100 <= markup.LARGEST_TINY_POINTS)
    if (shift := settings.get("baseline", "0")).strip("0%"):
        marks |= markup.LOWERED if shift.startswith("-") else markup.RAISED
    colour, link, highlight = (
        themes.fill(settings, part.palette),
        settings.find("hlinkClick"),
        settings.find("highlight"),
    )
    if link is not None or themes.fill(settings.find("ln"), part.palette) or settings.find("effectLst/*") is not None:
        colour = None  # a link has a colour of its own, and an outline or a shadow shows letters of any colour
    fill = "" if highlight is None else themes.colour(highlight, part.palette)
    return Look(
        outer.marks | marks | markup.HIDDEN * (colour == ""),
        attribute(settings.find("latin"), "typeface"),
        colour or (part.palette.get("tx1", "") if fill else ""),
        fill,
        outer.page,
        part.address(link),
    )


def _table(part: Part, table: Element, outer: Look) -> str:
    def cell(element: Element) -> tables.Cell:
        fill = themes.fill(element.find("tcPr"), part.palette) or ""
        text = markup.join(contents(part, element, 0, look=outer._replace(page=fill or colours.UNKNOWN)))
        return tables.Cell(text, "" if is_set(element, "hMerge") else fill, continues=is_set(element, "vMerge"))

    return tables.table(list(map(cell, row.iterfind("tc"))) for row in table.iterfind("tr"))


def _chart(part: Part) -> str:
    from .charts import chart

    notes = (text for shapes in part.linked("chartUserShapes") for text in contents(shapes, shapes.xml(), 0))
    return markup.join([chart(part.xml()), *notes])


def _diagram(part: Part) -> str:
    """SmartArt is a tree of points, which a nested list shows."""
    root = part.xml()
    texts = {
        attribute(point, "modelId"): markup.one_line(" ".join(paragraphs(part, body)))
        for point in root.iterfind("ptLst/pt")
        for body in point.iterfind("t")
    }
    below = defaultdict(list)
    for edge in sorted(root.iterfind("cxnLst/cxn"), key=lambda each: integer(each, "srcOrd")):
        if edge.get("type", "parOf") == "parOf":
            below[attribute(edge, "srcId")].append(attribute(edge, "destId"))

    def branch(point: str, depth: int) -> Iterator[str]:
        text = texts.pop(point, "")
        yield markup.item(text, depth)
        for child in below.pop(point, ()):
            yield from branch(child, depth + bool(text))

    tops = [attribute(point, "modelId") for point in root.iterfind("ptLst/pt[@type='doc']")]
    items = markup.join(text for point in [*tops, *texts] for text in branch(point, 0))
    return f"**Diagram**\n\n{items}" if items else ""
