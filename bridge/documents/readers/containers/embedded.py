"""Files embedded in a document, such as a workbook on a slide. They become members, like attachments.

Each function records the file, and gives the marker that stands for it in the text.
"""

from __future__ import annotations

import io
import re
import struct

from ...formats import COMPOUND, FORMATS, PDF, SUFFIXES, ZIP
from ..collector import Collector
from ..markdown.markup import one_line
from ..reading import Member, Reading, Unfiled

_OWN_STREAMS = {stream: each.suffixes[0] for each in FORMATS.values() for stream in each.streams}
_MAIN_PARTS = {each.main_part.encode(): each.suffixes[0] for each in FORMATS.values() if each.main_part}
_UNREAD = "[Embedded object]"
_UNREAD_FILE = "An embedded file is not in the Markdown. Save it by itself, and convert that."


def embed(collector: Collector, name: str, content: bytes) -> str:
    if not content.startswith(COMPOUND):
        return _attach(collector, name, content)
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content)) as compound:
            streams = {"/".join(path): compound.openstream(path).read() for path in compound.listdir()}
    except (OSError, ValueError, IndexError):
        streams = {}
    if suffix := next((suffix for stream, suffix in _OWN_STREAMS.items() if stream in streams), ""):
        return _attach(collector, (name.rpartition(".")[0] or name) + suffix, content)
    return embed_streams(collector, name.rpartition(".")[0] or name, streams)


def embed_storages(collector: Collector, objects: list[dict[str, bytes]]) -> list[str]:
    blocks = (embed_streams(collector, f"object{number}", streams) for number, streams in enumerate(objects, 1))
    return list(dict.fromkeys(blocks))


def embed_streams(collector: Collector, stem: str, streams: dict[str, bytes]) -> str:
    """An object that is stored as streams of the document itself."""
    for stream in "Package", "package_stream", "CONTENTS":
        content = streams.get(stream, b"")
        if content.startswith(PDF):
            return _attach(collector, _named(stem, ".pdf"), content)
        if content.startswith(ZIP):
            suffix = next((suffix for part, suffix in _MAIN_PARTS.items() if part in content), ".zip")
            return _attach(collector, _named(stem, suffix), content)
    if "Workbook" in streams:
        return _attach(collector, _named(stem, ".xls"), streams["Workbook"])
    if "WordDocument" in streams:
        document = Unfiled("doc", lambda: _word_document(streams))
        return _record(collector, Member(_named(stem, ".doc"), sum(map(len, streams.values())), bytes, document))
    if "PowerPoint Document" in streams:
        collector.lose(_UNREAD_FILE)
        return _UNREAD
    return embed_packaged(collector, streams.get("\x01Ole10Native", b"")[4:])


def embed_packaged(collector: Collector, native: bytes) -> str:
    """A file that was dropped into the document: its label, two paths, its size and its bytes."""
    head = re.match(rb"(?s)\x02\0([^\0]*)\0([^\0]*)\0\0\0\x03\0....[^\0]*\0(....)", native)
    if head is None:
        collector.note("Some embedded objects, such as old-style equations or drawings, are not in the Markdown.")
        return _UNREAD
    name = re.split(rb"[\\/]", head[2] or head[1])[-1].decode("cp1252", "replace")
    return _attach(collector, name, native[head.end() : head.end() + struct.unpack("<I", head[3])[0]])


def _word_document(streams: dict[str, bytes]) -> Reading:
    from ..legacy import doc_text

    collector = Collector()
    return collector.reading(doc_text.markdown(lambda name: streams.get(name, b""), collector))


def _named(stem: str, suffix: str) -> str:
    """Outlook gives an object its file's name, by which a permission rule may know it."""
    return stem if stem.lower().endswith(tuple(SUFFIXES)) else stem + suffix


def _attach(collector: Collector, name: str, content: bytes) -> str:
    return _record(collector, Member(name, len(content), lambda: content))


def _record(collector: Collector, member: Member) -> str:
    collector.members.append(member)
    return f"[Embedded file: {one_line(member.name)}]"
