"""OpenDocument text."""

from __future__ import annotations

from pathlib import Path

from .. import markup
from ..elements import attribute
from ..extras import Extras
from ..package import Package
from ..reading import Reading
from .content import CONTENT, Content, shared_styles
from .styles import Styles


def read(source: Path) -> Reading:
    extras = Extras()
    with Package(source) as package:
        shared, root = shared_styles(package), package.xml(CONTENT)
        content = Content(package, extras, Styles(shared, root))
        content.changes = {
            attribute(region, "id"): each for region in root.iter("changed-region") for each in region[:1]
        }
        body = content.story(root.iterfind("body"))
        extras.weigh(body)
        masters = shared.findall("master-styles/master-page")
        content.styles = Styles(shared)  # which reuses the names of the body's styles
        return extras.reading(
            markup.join([*content.margins(masters, "header"), body, *content.margins(masters, "footer")])
        )
