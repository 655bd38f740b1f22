"""A Word document's footnotes, endnotes and comments, each set down after the paragraph that it belongs to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from ..containers.elements import attribute, is_set
from ..markdown import markup
from .drawings import Part

_PREFIXES = {"footnote": "", "endnote": "end"}


class Notes:
    def __init__(self, document: Part, render: Callable[[Part, Element], str]) -> None:
        self._render = render
        self._unused = {
            (kind, attribute(note, "id")): (part, note)
            for kind in ("footnote", "endnote", "comment")
            for part in document.linked(kind + "s")
            for note in part.xml().iterfind(kind)
            if attribute(note, "type", "normal") == "normal"
        }
        self._threads = {
            attribute(each, "paraId"): each for part in document.linked("commentsExtended") for each in part.xml()
        }
        self._counts: Counter[str] = Counter()
        self._passages: dict[str, str] = {}
        self.commented: set[str] = set()  # the comments whose passage is being read
        self.due: list[str] = []

    def extend_passages(self, text: str) -> None:
        for name in self.commented:
            self._passages[name] = (self._passages.get(name, "") + text)[:200]

    def refer(self, kind: str, name: str) -> str:
        """Makes the note due, and gives the mark that stands for it in the text."""
        if (kind, name) not in self._unused:
            return ""
        part, note = self._unused.pop((kind, name))
        reading, self.commented = self.commented, set()
        text = self._render(part, note)
        self.commented = reading
        if kind == "comment":
            self.commented.discard(name)
            about = markup.quoted(self._passages.pop(name, ""))
            self.due.append(markup.comment(attribute(note, "author"), text, about, self._standing(note)))
            return ""
        self._counts[kind] += 1
        label = f"{_PREFIXES[kind]}{self._counts[kind]}"
        self.due.append(markup.footnote(label, text))
        return f"[^{label}]"

    def take_due(self) -> list[str]:
        due, self.due = self.due, []
        return due

    def leftovers(self) -> Iterator[str]:
        """Those that nothing refers to."""
        while self._unused:
            self.refer(*next(iter(self._unused)))
            yield from self.take_due()

    def _standing(self, comment: Element) -> str:
        thread = self._threads.get(attribute(comment.find("p[last()]"), "paraId"))
        return (
            "Reply"
            if attribute(thread, "paraIdParent")
            else "Resolved comment"
            if is_set(thread, "done")
            else "Comment"
        )
