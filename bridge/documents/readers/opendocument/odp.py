"""OpenDocument presentations and drawings."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import PAGE_AREA, Collector
from ..containers.elements import attribute
from ..containers.package import Package
from ..lengths import points
from ..markdown import markup
from ..markdown.slides import Slide, reading_of
from ..reading import Reading
from .content import CONTENT, SHAPES, Content, shared_styles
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
        content = Content(package, collector, Styles(shared, root), _slide_area(shared, used))
        backgrounds = {attribute(each, "name"): attribute(each, "href") for each in shared.iter("fill-image")}
        slides = [_slide(page, content, backgrounds, collector) for page in pages]
        template = [each.text or "" for each in root.iterfind("body/*/*") if each.tag in ("header-decl", "footer-decl")]
        template += [
            markup.join(content.blocks(shape.iter("p")))
            for master in used
            for shape in master
            if shape.tag in SHAPES and attribute(shape, "class") in ("", "footer", "header")
        ]
        return reading_of(slides, collector, template)


def _slide_area(shared: Element, masters: list[Element]) -> float:
    for layout in shared.iter("page-layout"):
        if masters and attribute(layout, "name") == attribute(masters[0], "page-layout-name") and len(layout):
            return points(attribute(layout[0], "page-width")) * points(attribute(layout[0], "page-height")) or PAGE_AREA
    return PAGE_AREA


def _slide(page: Element, content: Content, backgrounds: dict[str, str], collector: Collector) -> Slide:
    slide = Slide(hidden=content.styles.setting(page, "visibility") == "hidden")
    for element in page:
        role = attribute(element, "class")
        text = "" if role == "page-number" else content.story([element])
        if element.tag == "notes":
            slide.notes = text
        elif element.tag == "annotation":
            slide.comments.append(text)
        elif role == "title" and not slide.title:
            slide.title = text
        elif text:
            (slide.footers if role in ("header", "footer", "date-time") else slide.body).append(text)
    if not slide.title and not slide.body and content.styles.setting(page, "fill") == "bitmap":
        slide.body.append(content.picture(backgrounds.get(content.styles.setting(page, "fill-image-name"), ""), 1))
    slide.figures = collector.take_figures()
    return slide
