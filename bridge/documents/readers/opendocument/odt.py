"""OpenDocument text."""

from __future__ import annotations

from pathlib import Path

from ..collector import Collector
from ..containers.elements import attribute
from ..containers.package import Package
from ..markdown import markup
from ..reading import Reading
from .content import CONTENT, Content, shared_styles
from .styles import Styles


def read(source: Path) -> Reading:
    collector = Collector()
    with Package(source) as package:
        shared, root = shared_styles(package), package.xml(CONTENT)
        content = Content(package, collector, Styles(shared, root))
        content.changes = {
            attribute(region, "id"): each for region in root.iter("changed-region") for each in region[:1]
        }
        body = content.story(root.iterfind("body"))
        collector.weigh(body)
        masters = shared.findall("master-styles/master-page")
        content.styles = Styles(shared)  # which reuses the names of the body's styles
        return collector.reading(
            markup.join([*content.margins(masters, "header"), body, *content.margins(masters, "footer")])
        )
