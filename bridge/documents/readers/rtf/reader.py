"""Rich Text Format: a stream of control words and text, in groups that each have their own settings."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from pathlib import Path

from ..collector import Collector
from ..markdown import markup
from ..markdown.blocks import Blocks
from ..markdown.fields import linked_address, shown_instruction
from ..reading import CUT_SHORT, DamagedError, Reading
from .parts import PARTS, TOKEN, Tables, group_end

_CHARACTERS = {"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’"}
_CHARACTERS |= {
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": " ",
    "enspace": " ",
    "~": " ",
    "_": "-",
    "nestcell": "; ",
}
_CHARACTERS |= {"\\": "\\", "{": "{", "}": "}", "zwj": "\u200d", "zwnj": "\u200c", "nestrow": "\n"}
_MARKS = {"b": markup.BOLD, "i": markup.ITALIC, "strike": markup.STRUCK, "v": markup.HIDDEN}
_MARKS |= {"revised": markup.INSERTED, "deleted": markup.DELETED, "super": markup.RAISED, "sub": markup.LOWERED}
_MARGINS = {kind + side: kind for kind in ("header", "footer") for side in ("", "l", "r", "f")}
# Groups whose text is gathered apart from the paragraph that they are in.
_STORIES = {"footnote", "annotation", "atnauthor", "shptxt", "dptxbxtext", "fldinst", "listtext", "pntext", *_MARGINS}
# A group marked \* is for programs that know it. These are looked into.
_ENTERED = {"shpinst", "shppict", "shp", "shpgrp", "do", "ud", "nesttableprops", *_STORIES}
_SKIPPED = {"fonttbl", "colortbl", "stylesheet", "info", "nonshppict", "shprslt", "nonesttables", "xe", "tc", "pn"}
_SKIPPED |= {"listtable", "listoverridetable", "revtbl", "template", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc"}
_FIRST_WORD = re.compile(r"[\r\n]*(\\\*\s*)?\\([a-z]+)")


def read(source: Path) -> Reading:
    collector = Collector()
    reading = collector.reading(markdown(source.read_bytes(), collector))
    if reading.incomplete and not reading.markdown and not reading.pictures:
        raise DamagedError(CUT_SHORT)
    return reading


def markdown(content: bytes, collector: Collector) -> str:
    return _Reader(content.decode("latin-1"), collector).read()


class _Group:
    def __init__(self) -> None:
        self.blocks = Blocks()
        self.story = ""  # the kind of story that this very group began
        self.marks = self.heading = self.depth = 0
        self.font = -1
        self.in_table = self.instructing = False
        self.address = ""
        self.fallback = 1  # how many characters follow \u, for programs without Unicode


class _Reader:
    def __init__(self, text: str, collector: Collector) -> None:
        self._text, self._at, self._collector = text, max(text.find("{"), 0), collector
        self._tables = Tables(text)
        self._groups = [_Group()]
        self._bytes: list[str] = []  # decoded together, since one character may take several
        self._to_skip = 0
        self._label: str | None = None
        self._edges = [0]
        self._author = ""
        self._footnotes = 0
        self._margins: dict[str, list[str]] = {"header": [], "footer": []}

    def read(self) -> str:
        while token := TOKEN.search(self._text, self._at):
            self._at = token.end()
            if token["text"] or token["byte"]:
                text = token["text"] or chr(int(token["byte"], 16))
                self._bytes.append(text[self._to_skip :])
                self._to_skip = max(self._to_skip - len(text), 0)
                continue
            self._flush()
            if token["brace"] == "{":
                self._open()
            elif token["brace"]:
                self._close()
            else:
                self._obey(token["word"] or token["sign"], int(token["number"] or 1))
        self._flush()
        if len(self._groups) > 1:
            self._collector.lose("The file is cut short: its end is missing.")
        while len(self._groups) > 1:
            self._close()
        body = self._groups[0].blocks.finish()
        self._collector.weigh(body)
        headers, footers = (markup.margins(kind.title(), texts) for kind, texts in self._margins.items())
        return markup.join([*headers, body, *footers])

    def _flush(self) -> None:
        if self._bytes:
            self._add(self._tables.decode("".join(self._bytes), self._groups[-1].font))
            self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        group.blocks.runs.append((text, group.marks, group.address))

    def _open(self) -> None:
        self._to_skip = 0
        first = _FIRST_WORD.match(self._text, self._at)
        optional, name = first.groups() if first else ("", "")
        if name in _SKIPPED or name in PARTS or (optional and name not in _ENTERED):
            start, self._at = self._at, group_end(self._text, self._at)
            if name in PARTS:
                # A form's value is inside its field's instruction, which is not shown.
                blocks = next(each.blocks for each in reversed(self._groups) if not each.instructing)
                blocks.runs.append((PARTS[name](self._text[start : self._at], self._collector), 0, ""))
            return
        group = copy.copy(self._groups[-1])
        group.story = name if name in _STORIES else ""
        if group.story:
            group.blocks, group.marks, group.heading, group.in_table, group.address = Blocks(), 0, 0, False, ""
        group.instructing |= name == "fldinst"
        self._groups.append(group)
        if name == "upr":  # the same text twice, of which the second is in Unicode
            self._at = group_end(self._text, self._text.find("{", self._at) + 1)

    def _close(self) -> None:
        self._to_skip = 0
        if len(self._groups) == 1:
            return
        group = self._groups.pop()
        outer, kind = self._groups[-1], group.story
        if kind in ("fldinst", "listtext", "pntext", "atnauthor"):
            text = "".join(run[0] for run in group.blocks.runs).strip()
            if kind == "fldinst":
                outer.address = linked_address(text) or outer.address
                self._add(shown_instruction(text))
            elif kind == "atnauthor":
                self._author = text
            else:
                self._label = text if re.search(r"\w[.)]|\d", text) else ""
        elif kind in _MARGINS:
            self._margins[_MARGINS[kind]].append(group.blocks.finish())
        elif kind == "footnote":
            self._footnotes += 1
            outer.blocks.runs.append((f"[^{self._footnotes}]", 0, ""))
            outer.blocks.due.append(markup.footnote(str(self._footnotes), group.blocks.finish()))
        elif kind:
            text = group.blocks.finish()
            outer.blocks.due.append(
                markup.comment(self._author, text) if kind == "annotation" else markup.aside("Text box", text)
            )

    def _obey(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in _MARKS:
            group.marks = group.marks | _MARKS[word] if number else group.marks & ~_MARKS[word]
        elif word in ("par", "sect", "page", "cell", "\n", "\r"):
            group.blocks.end_paragraph(group.heading, self._label, group.depth, group.in_table or word == "cell")
            self._label = None
            if word == "cell":
                group.blocks.end_cell()
        elif word == "u":
            self._add(self._tables.character(number % 0x10000, group.font))
            self._to_skip = group.fallback
        elif word == "bin":
            self._at += max(number, 0)
        elif word in ("row", "trowd", "cellx"):
            if word == "row":
                group.blocks.end_row(self._edges)
            self._edges = [0] if word == "trowd" else [*self._edges, number] if word == "cellx" else self._edges
        elif word in _SETTINGS:
            vars(group).update(_SETTINGS[word](number, group, self._tables))


_SETTINGS: dict[str, Callable[[int, _Group, Tables], dict[str, int]]] = {
    "f": lambda number, *_: {"font": number},
    "uc": lambda number, *_: {"fallback": max(number, 0)},
    "plain": lambda *_: {"marks": 0, "font": -1},
    "nosupersub": lambda _, group, __: {"marks": group.marks & ~(markup.RAISED | markup.LOWERED)},
    "pard": lambda *_: {"heading": 0, "depth": 0, "in_table": False},
    "intbl": lambda *_: {"in_table": True},
    "ilvl": lambda number, *_: {"depth": min(max(number, 0), 8)},
    "outlinelevel": lambda number, *_: {"heading": number + 1 if 0 <= number < 9 else 0},
    "s": lambda number, _, tables: {"heading": tables.headings.get(number, 0)},
}
