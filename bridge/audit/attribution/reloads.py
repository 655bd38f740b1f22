"""Spots results that the context already holds: an identical one, or a file that the model has just written."""

from __future__ import annotations

from ...transcripts.conversation import Item
from ..sources.kinds import FILE, Excerpt, Origin
from ..sources.origins import CODEX_SHELLS, HEADER
from .context import Entry

DUPLICATE, READ_AFTER_WRITE = "duplicate", "read_after_write"
SMALLEST = 200  # tokens; a finding is about more than this
JUST = 10  # requests, within which a file counts as just written

_CODEX_HEADER_ENDS = "Output:\n"  # before it stand a chunk id and the time taken, which differ on every call


class Reloads:
    def __init__(self) -> None:
        self._contents: dict[int, Entry] = {}
        self._files: dict[str, Entry] = {}  # that the model has seen or written from top to bottom
        self._changed: dict[str, int] = {}  # the request at which it last changed one of those

    def check(self, entry: Entry, result: Item, origin: Origin, request: int) -> str:
        """The kind of finding that this result is, or "". Different slices of a file are neither."""
        waste, text = "", result.text
        if len(text) > SMALLEST and not result.images:
            if result.tool in CODEX_SHELLS and (header := text.find(_CODEX_HEADER_ENDS, 0, HEADER)) >= 0:
                text = text[header:]
            earlier = self._contents.get(content := hash(text))
            if earlier and earlier.whole:
                waste = DUPLICATE
            else:
                self._contents[content] = entry
        if result.failed:
            return waste
        part = origin.parts[0]
        if part.from_top and len(origin.parts) == 1 and _is_all_of_file(part, text):
            path = part.source[1]
            if request - self._changed.pop(path, -JUST - 1) <= JUST and self._files[path].whole:
                waste = waste or READ_AFTER_WRITE
            self._files[path] = entry
        for path in origin.written:
            self._files[path], self._changed[path] = entry, request
        for path in origin.edited:
            if path in self._files:
                self._changed[path] = request
        return waste

    def forget_what_left(self) -> None:
        self._contents = {content: entry for content, entry in self._contents.items() if entry.whole}
        self._files = {path: entry for path, entry in self._files.items() if entry.whole}
        self._changed = {path: request for path, request in self._changed.items() if path in self._files}


def _is_all_of_file(part: Excerpt, text: str) -> bool:
    return part.source[0] == FILE and (not part.lines or text.count("\n") < part.lines - 1)
