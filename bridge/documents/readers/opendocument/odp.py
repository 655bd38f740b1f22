"""OpenDocument presentations and drawings."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector
from ..containers.elements import attribute
from ..containers.package import Package
from ..css import points
from ..markdown import colours, markup
from ..markdown.canvas import Box, Canvas, End, Shape
from ..markdown.slides import Slide, reading_of
from ..reading import Reading
from .content import CONTENT, SHAPES, Content, has_text, is_rectangle, shared_styles
from .styles import Styles


def read(source: Path) -> Reading:
    collector = Collector(numbered=False)
    with Package(source) as package:
        shared, root = shared_styles(package), package.xml(CONTENT)
        masters = {attribute(master, "name"): master for master in shared.iter("master-page")}
        pages = root.findall("body/*/page")
        used = [
            masters[name]
            for name in dict.fromkeys(attribute(page, "master-page-name") for page in pages)
            if name in masters
        ]
        bounds, master_styles = _slide_bounds(shared, used), Styles(shared)
        content = Content(package, collector, Styles(shared, root), bounds.area or PAGE_AREA)
        backgrounds = {attribute(each, "name"): attribute(each, "href") for each in shared.iter("fill-image")}
        slides = []
        for page in pages:
            master = masters.get(attribute(page, "master-page-name"), Element("master-page"))
            behind = [_placed(each, master_styles) for each in master if each.tag in SHAPES]
            is_animated = any(attribute(each, "targetElement") for each in page.iterfind("par//set"))
            placed = [_placed(each, content.styles, is_animated) for each in _ungrouped(page)]
            background = content.styles.fill(page) or master_styles.fill(master) or colours.WHITE
            slides.append(_slide(page, Canvas(bounds, background, behind, placed), content, backgrounds, collector))
        template = [each.text or "" for each in root.iterfind("body/*/*") if each.tag in ("header-decl", "footer-decl")]
        template += [
            markup.join(content.blocks(shape.iter("p")))
            for master in used
            for shape in master
            if shape.tag in SHAPES and attribute(shape, "class") in ("", "footer", "header")
        ]
        return reading_of(slides, collector, template)


def _slide_bounds(shared: Element, masters: list[Element]) -> Box:
    for layout in shared.iter("page-layout"):
        if masters and attribute(layout, "name") == attribute(masters[0], "page-layout-name") and len(layout):
            return Box(0, 0, points(attribute(layout[0], "page-width")), points(attribute(layout[0], "page-height")))
    return Box(0, 0, 0, 0)


def _ungrouped(parent: Element) -> list[Element]:
    return [each for child in parent for each in (_ungrouped(child) if child.tag == "g" else [child])]


def _placed(shape: Element, styles: Styles, is_animated: bool = False) -> Shape:
    left, top, width, height = (points(attribute(shape, name)) for name in ("x", "y", "width", "height"))
    box = Box(left, top, left + width, top + height) if attribute(shape, "x") else None
    fill = styles.fill(shape) if shape.tag in SHAPES else ""
    return Shape(attribute(shape, "id"), box, fill, is_rectangle(shape) and not is_animated, has_text(shape))


def _ends(line: Element, styles: Styles) -> tuple[End, End]:
    start, end = (
        End(
            attribute(line, f"{side}-shape"),
            (points(attribute(line, f"x{number}")), points(attribute(line, f"y{number}"))),
            bool(styles.setting(line, f"marker-{side}")),
        )
        for number, side in ((1, "start"), (2, "end"))
    )
    return start, end


def _slide(page: Element, canvas: Canvas, content: Content, backgrounds: dict[str, str], collector: Collector) -> Slide:
    slide = Slide(hidden=content.styles.setting(page, "visibility") == "hidden")
    labels = {}
    for index, element in enumerate(_ungrouped(page)):
        role = attribute(element, "class")
        look = canvas.look(index) if element.tag in SHAPES else markup.ON_UNKNOWN
        pictures = collector.pictures_met
        text = "" if role == "page-number" else content.story([element], look)
        labels[index] = text = markup.join(canvas.shown(index, [text] if text else [], collector, pictures))
        if element.tag == "notes":
            slide.notes = text
        elif element.tag == "annotation":
            slide.comments.append(text)
        elif role == "title" and not slide.title:
            slide.title = text
        elif text:
            (slide.footers if role in ("header", "footer", "date-time") else slide.body).append(text)
    lines = [_ends(each, content.styles) for each in page.iter() if each.tag in ("connector", "line")]
    slide.body += canvas.connections(lines, labels)
    if not slide.title and not slide.body and content.styles.setting(page, "fill") == "bitmap":
        slide.body.append(content.picture(backgrounds.get(content.styles.setting(page, "fill-image-name"), ""), 1))
    slide.figures = collector.take_figures()
    return slide
