"""PowerPoint presentations."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..collector import Collector
from ..containers.elements import attribute, integer, is_set, outermost
from ..containers.package import Package
from ..markdown import colours, markup
from ..markdown.canvas import Box, Canvas, End, Shape, line_ends
from ..markdown.slides import Slide, reading_of
from ..reading import DamagedError, Reading
from . import drawings, themes
from .black_boxes import RECTANGLES
from .drawings import Part

_SHAPES = frozenset(["sp", "pic", "graphicFrame", "cxnSp", "grpSp"])
_USUAL_AREA = 720 * 540
_UNSIZED_SHARE = 0.4  # a placeholder takes its size from the layout: about the body of the slide
_LINES = ("line", "straightConnector", "bentConnector", "curvedConnector")
_MASTER_ROLES = {"ctrTitle": "title"} | {role: role for role in ("title", "dt", "ftr", "hdr", "sldNum")}
_HALF_TURN = 180 * 60_000
_PLAIN_BACKGROUND = "1001"  # the first of the background styles of a theme is one solid colour
_DRAWN_OUTLINES = 20  # a slide of this many free-form shapes is a drawing, or text turned into curves


class _Shape(NamedTuple):
    element: Element
    role: str | None  # the kind of placeholder that it fills
    share: float
    box: Box | None


class _Layout(NamedTuple):
    """What a layout and its master put behind a slide."""

    palette: themes.Palette
    background: str
    shapes: list[Shape]
    placeholders: list[_Shape]  # the layout's, then the master's

    def place(self, shape: _Shape) -> _Shape:
        """A placeholder that has not been moved lies where its layout, or else its master, has it."""
        if shape.role is None or shape.element.find(".//xfrm") is not None:
            return shape
        number = attribute(shape.element.find("*/nvPr/ph"), "idx", "0")
        own = [each for each in self.placeholders if attribute(each.element.find("*/nvPr/ph"), "idx", "0") == number]
        role = _MASTER_ROLES.get(shape.role, "body")
        candidates = *own[:1], *(each for each in reversed(self.placeholders) if each.role == role)
        return shape._replace(box=next((each.box for each in candidates if each.box), None))


def read(source: Path) -> Reading:
    with Package(source) as package:
        presentation = _Presentation(Part(package, package.main_part() or "", Collector(numbered=False)))
        slides = list(presentation.slides())
        return reading_of(slides, presentation.part.collector, presentation.template_text())


class _Presentation:
    def __init__(self, part: Part) -> None:
        self.part = part
        self._root = part.xml()
        self._area = drawings.area(self._root.find("sldSz")) or _USUAL_AREA
        self._layouts: dict[str, _Layout] = {}
        size = self._root.find("sldSz")
        self._bounds = Box(0, 0, integer(size, "cx"), integer(size, "cy"))
        self._xml = cache(part.package.xml)
        self._authors = {
            author.get("id", ""): author.get("name", "")
            for listing in (*part.linked("commentAuthors"), *part.linked("authors"))
            for author in listing.xml()
        }

    def slides(self) -> Iterator[Slide]:
        for entry in self._root.iterfind("sldIdLst/sldId"):
            try:
                yield self._slide(self.part.other(self.part.target(entry)))
            except DamagedError:
                self.part.collector.note("Some slides are missing from the file or damaged.")
                yield Slide(lost=True)

    def template_text(self) -> list[str]:
        """Fixed text on the layouts in use and their masters, such as a notice of confidentiality."""
        layouts = [self.part.other(name) for name in self._layouts]
        masters = {master.name: master for layout in layouts for master in layout.linked("slideMaster")}
        return [
            markup.join(drawings.paragraphs(part, body))
            for part in (*masters.values(), *layouts)
            for shape in self._shapes(self._xml(part.name))
            if shape.role is None and (body := shape.element.find("txBody")) is not None
            if body.find(".//fld") is None or body.find(".//r") is not None
        ]

    def _slide(self, part: Part) -> Slide:
        root = part.xml()
        slide = Slide(hidden=root.get("show") in ("0", "false"))
        layout = self._layout(part)
        part = part._replace(palette={} if root.find("clrMapOvr/overrideClrMapping") is not None else layout.palette)
        shapes = [layout.place(shape) for shape in self._shapes(root)]
        is_animated = root.find("timing//spTgt") is not None
        placed = [_placed(shape, part.palette, is_animated) for shape in shapes]
        canvas = Canvas(self._bounds, _background(root, part.palette) or layout.background, layout.shapes, placed)
        labels = {}
        for index, (element, role, share, _) in enumerate(shapes):
            if role == "sldNum":
                continue
            look = canvas.look(index) if element.find(".//t") is not None else markup.ON_UNKNOWN
            look = look.plus(markup.HIDDEN * is_set(element.find("*/cNvPr"), "hidden"))
            pictures = part.collector.pictures_met
            blocks = list(filter(None, drawings.contents(part, element, share, role in ("body", "obj"), look)))
            blocks = canvas.shown(index, blocks, part.collector, pictures)
            labels[index] = " ".join(blocks)
            slide.lost |= element.tag == "graphicFrame" and not blocks and element.find(".//tbl") is None
            if role in ("title", "ctrTitle") and not slide.title:
                slide.title = " ".join(blocks)
            elif role in ("ftr", "dt", "hdr"):
                slide.footers.append(markup.join(blocks))
            elif attribute(element.find("*/cNvPr"), "hidden") in ("1", "true"):
                slide.body.append(markup.aside("Hidden shape", markup.join(blocks)))
            else:
                slide.body += blocks
        slide.body += canvas.connections([_ends(shape) for shape in shapes if _is_line(shape.element)], labels)
        if not slide.title and not slide.body:
            # Tools that export pages as slides often make each page the background.
            slide.body += [drawings.picture(part, each, 1) for each in root.iterfind("cSld/bg//blip")]
            slide.lost |= sum(1 for _ in root.iter("custGeom")) >= _DRAWN_OUTLINES
        if any(link.kind in ("video", "audio", "media") for link in part.package.links(part.name).values()):
            part.collector.note("Sound and video on the slides are not in the Markdown.")
        slide.figures = part.collector.take_figures()
        slide.notes = markup.join(text for notes in part.linked("notesSlide") for text in self._notes(notes))
        slide.comments = [text for listing in part.linked("comments") for text in self._comments(listing)]
        return slide

    def _layout(self, slide: Part) -> _Layout:
        layout = next(iter(slide.linked("slideLayout")), None)
        if layout is None:
            return _Layout({}, colours.UNKNOWN, [], [])
        if layout.name not in self._layouts:
            masters = layout.linked("slideMaster")
            roots = [self._xml(part.name) for part in (layout, *masters)]
            theme = next((self._xml(each.name) for master in masters for each in master.linked("theme")), None)
            roles = next(
                (each.attrib for root in roots for each in root.iter() if each.tag in ("overrideClrMapping", "clrMap")),
                {},
            )
            palette = themes.palette(theme, roles)
            background = next(filter(None, (_background(root, palette) for root in roots)), colours.WHITE)
            shapes = [shape for root in roots for shape in self._shapes(root)]
            placed = [_placed(shape, palette, False) for shape in shapes]
            self._layouts[layout.name] = _Layout(palette, background, placed, [each for each in shapes if each.role])
        return self._layouts[layout.name]

    def _shapes(self, parent: Element, scale: float = 1) -> Iterator[_Shape]:
        for element in outermost(parent, _SHAPES):
            if element.tag == "grpSp":
                outer, inner = (drawings.area(element.find(f"grpSpPr/xfrm/{name}")) for name in ("ext", "chExt"))
                frame = element.find("grpSpPr/xfrm")
                for shape in self._shapes(element, scale * (outer / inner if outer and inner else 1)):
                    yield shape._replace(box=_out_of_group(shape.box, frame))
                continue
            placeholder = element.find("*/nvPr/ph")
            extent = element.find(".//xfrm/ext")
            share = _UNSIZED_SHARE if extent is None else scale * drawings.area(extent) / self._area
            box = _box(element.find(".//xfrm"))
            yield _Shape(element, None if placeholder is None else placeholder.get("type", "obj"), share, box)

    def _notes(self, part: Part) -> Iterator[str]:
        for shape in self._shapes(part.xml()):
            if shape.role not in ("sldNum", "sldImg", "dt"):
                yield from drawings.contents(part, shape.element, 0)
        part.collector.take_figures()

    def _comments(self, part: Part) -> Iterator[str]:
        for comment in part.xml().iterfind("cm"):
            resolved = comment.get("status") == "resolved"
            for each in (comment, *comment.iterfind("replyLst/reply")):
                body = each.find("txBody")
                text = each.findtext("text", "") if body is None else markup.join(drawings.paragraphs(part, body))
                kind = "Reply" if each is not comment else "Resolved comment" if resolved else "Comment"
                yield markup.comment(self._authors.get(each.get("authorId", ""), ""), text, kind=kind)


def _box(frame: Element | None, offset: str = "off", extent: str = "ext") -> Box | None:
    """None for a shape that is turned, unless by half a circle, since the frame then does not say where it lies."""
    if frame is None or frame.find(extent) is None or integer(frame, "rot") % _HALF_TURN:
        return None
    left, top = (integer(frame.find(offset), axis) for axis in "xy")
    return Box(left, top, left + integer(frame.find(extent), "cx"), top + integer(frame.find(extent), "cy"))


def _out_of_group(box: Box | None, frame: Element | None) -> Box | None:
    inner, outer = _box(frame, "chOff", "chExt"), _box(frame)
    if integer(frame, "rot") or is_set(frame, "flipH") or is_set(frame, "flipV"):
        return None
    return box.moved(inner, outer) if box and inner and outer and inner != outer else box


def _background(root: Element, palette: themes.Palette) -> str:
    if (styled := root.find("cSld/bg/bgRef")) is not None:
        return themes.colour(styled, palette) if styled.get("idx") == _PLAIN_BACKGROUND else colours.UNKNOWN
    return themes.fill(root.find("cSld/bg/bgPr"), palette) or ""


def _placed(shape: _Shape, palette: themes.Palette, is_animated: bool) -> Shape:
    element = shape.element
    name = attribute(element.find("*/cNvPr"), "id")
    is_rectangle = element.tag == "sp" and attribute(element.find("spPr/prstGeom"), "prst") in RECTANGLES
    is_mask = is_rectangle and not is_animated and not is_set(element.find("*/cNvPr"), "hidden")
    return Shape(name, shape.box, themes.shape_fill(element, palette), is_mask, element.find(".//t") is not None)


def _is_line(element: Element) -> bool:
    return element.tag == "cxnSp" or attribute(element.find("spPr/prstGeom"), "prst").startswith(_LINES)


def _ends(line: _Shape) -> tuple[End, End]:
    element, frame = line.element, line.element.find("spPr/xfrm")
    turned = bool(integer(frame, "rot") // _HALF_TURN % 2)
    points = line_ends(line.box, is_set(frame, "flipH") != turned, is_set(frame, "flipV") != turned)
    start, end = (
        End(
            attribute(element.find(f"*/*/{joint}"), "id"),
            point,
            attribute(element.find(f"spPr/ln/{tip}"), "type", "none") != "none",
        )
        for joint, tip, point in zip(("stCxn", "endCxn"), ("headEnd", "tailEnd"), points)
    )
    return start, end
