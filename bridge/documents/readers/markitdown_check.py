"""Finds what markitdown's Markdown lacks, which it never says itself, so that one grader can judge every engine."""

from __future__ import annotations

import re
from pathlib import Path

from ..formats import FORMATS
from .collector import Collector, Figure, has_text, share_by_bytes
from .containers.package import Package
from .reading import DamagedError, LockedError, Reading, reader_for

_MARKERS = re.compile(r"<!--.*?-->|!\[[^\]]*\]\([^)]*\)|^#+ (?:Notes:|Sheet\d*)$", re.MULTILINE)  # markitdown's
_MARKS_OF_MEANING = ("~~", "<sup>", "[hidden: ", "[covered]")
_OWN_WORDS = re.compile(r"\[Picture[^\]]*\]|</?\w+>|\*\*[^*]*:\*\*|<!--.*?-->|^## S\w+:?|\(empty\)", re.MULTILINE)


def checked(kind: str, source: Path, theirs: Reading) -> Reading:
    """markitdown's reading, with the file's pictures, members and unreadable slides, and a note of any lost words."""
    markdown = theirs.markdown if has_text(_MARKERS.sub("", theirs.markdown)) else ""
    read = reader_for(kind)
    try:
        own = read(source) if read else None
    except (LockedError, MemoryError):
        raise
    except Exception:  # which is often why markitdown was tried
        own = None
    if own is None:
        own = _by_media(source, markdown) if FORMATS[kind].media_types else Reading("")
        own.notes.append("It could not be checked for comments, headers and other text that markitdown leaves out.")
        return own.replace(engine=theirs.engine, markdown=markdown, incomplete=True, notes=theirs.notes + own.notes)
    # markitdown gives a large sheet whole, so our description of it is not looked for.
    ours = "\n".join(re.findall(r"(?m)^[|>].*", own.markdown)) if own.sheet_files else own.markdown
    lacking = _words(_OWN_WORDS.sub(" ", ours)) - _words(markdown)
    notes = ["Its pictures are not read as text."] if own.pictures else []
    if lacking:
        notes.append("markitdown left out some text, such as comments or headers. The engine 'auto' keeps it.")
    unmarked = any(mark in own.markdown and mark not in markdown for mark in _MARKS_OF_MEANING)
    if unmarked:
        notes.append("markitdown does not mark its struck, raised, hidden or covered text. The engine 'auto' does.")
    incomplete = own.incomplete or bool(lacking) or unmarked
    return own.replace(
        engine=theirs.engine,
        markdown=markdown if own.markdown else "",
        incomplete=incomplete,
        sheet_files=(),
        notes=theirs.notes + notes,
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{4,}", text.lower()))


def _by_media(source: Path, markdown: str) -> Reading:
    collector = Collector()
    try:
        with Package(source) as package:
            for name in package.archive.namelist():
                if re.search(r"(?i)(media|images)/.*\.(png|jpe?g|gif|bmp|tiff?)$", name):
                    collector.picture(Figure(name, package.later(name), share_by_bytes(package.size(name))))
    except DamagedError:
        return Reading("")
    collector.weigh(markdown)
    return Reading("", pictures=collector.reading("").pictures)
