"""OpenDocument text."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element

from ..collector import Collector
from ..containers.elements import attribute
from ..containers.package import Package
from ..markdown import colours, markup
from ..reading import Reading
from .content import CONTENT, SHAPES, Content, is_lettering, is_watermark, shared_styles
from .styles import Styles


def read(source: Path) -> Reading:
    collector = Collector()
    with Package(source) as package:
        shared, root = shared_styles(package), package.xml(CONTENT)
        content = Content(package, collector, Styles(shared, root))
        content.changes = {
            attribute(region, "id"): each for region in root.iter("changed-region") for each in region[:1]
        }
        content.controls = {attribute(each, "id"): each for form in root.iter("form") for each in form}
        body = content.story(root.iterfind("body"), markup.Look(page=_page_colour(shared, root, content.styles)))
        collector.weigh(body)
        masters = shared.findall("master-styles/master-page")
        content.styles = Styles(shared)  # which reuses the names of the body's styles
        headers, footers = (content.margins(masters, kind) for kind in ("header", "footer"))
        return collector.reading(markup.join([*map(markup.watermark, content.watermarks), *headers, body, *footers]))


def _page_colour(shared: Element, root: Element, styles: Styles) -> str:
    """Unknown if the pages differ, or if a section, a picture or a shape lies behind the text."""
    for part, its_styles in (root, styles), (shared, Styles(shared)):
        shapes = (
            each for each in part.iter() if each.tag in SHAPES and not is_watermark(each) and not is_lettering(each)
        )
        if any(its_styles.setting(each, "run-through") == "background" for each in shapes):
            return colours.UNKNOWN
    pages = [*shared.iter("page-layout-properties"), *root.iter("section-properties")]
    if any(attribute(each, "fill") not in ("", "none", "solid") for each in pages):
        return colours.UNKNOWN
    found = {colours.parse(attribute(each, "background-color")) or colours.WHITE for each in pages} or {colours.WHITE}
    return found.pop() if len(found) == 1 else colours.UNKNOWN
