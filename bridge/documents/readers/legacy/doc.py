"""Word 97-2003 files, with the objects embedded in them."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from ..collector import Collector
from ..containers.compound import open_compound, storages, stream
from ..containers.embedded import embed_storages
from ..markdown import markup
from ..reading import Reading
from .doc_text import markdown


def read(source: Path) -> Reading:
    collector = Collector()
    with open_compound(source) as compound:
        text = markdown(partial(stream, compound), collector)
        return collector.reading(markup.join([text, *embed_storages(collector, storages(compound, "ObjectPool/"))]))
