"""Rich Text Format: a stream of control words and text, in groups that each have their own settings."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from pathlib import Path

from ..collector import Collector
from ..markdown import colours, markup
from ..markdown.blocks import Blocks
from ..markdown.fields import linked_address, packed_date, shown_instruction
from ..markdown.markup import Look
from ..markdown.tables import Cell
from ..reading import CUT_SHORT, DamagedError, Reading
from .parts import PARTS, TOKEN, Tables, black_boxes, group_end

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
_MARKS |= {"striked": markup.STRUCK, "super": markup.RAISED, "sub": markup.LOWERED}
# Words whose number is kept as it is, until \plain or the end of the group.
_CHARACTER_WORDS = {"cf", "cb", "chcbpat", "chshdng", "highlight", "fs", "up", "revised", "revauth", "revdttm"}
_CHARACTER_WORDS |= {"deleted", "revauthdel", "revdttmdel"}
_CHANGES = {"ins": ("revised", "revauth", "revdttm"), "del": ("deleted", "revauthdel", "revdttmdel")}
_ROW_WORDS = {"row", "trowd", "cellx", "clcbpat", "clshdng", "clvmrg"}
_MARGINS = {kind + side: kind for kind in ("header", "footer") for side in ("", "l", "r", "f")}
# Groups whose text is gathered apart from the paragraph that they are in.
_STORIES = {"footnote", "annotation", "atnauthor", "shptxt", "dptxbxtext", "fldinst", "listtext", "pntext", *_MARGINS}
# A group marked \* is for programs that know it. These are looked into.
_ENTERED = {"shpinst", "shppict", "shp", "shpgrp", "do", "ud", "nesttableprops", *_STORIES}
_SKIPPED = {"fonttbl", "colortbl", "stylesheet", "info", "nonshppict", "shprslt", "nonesttables", "xe", "tc", "pn"}
_SKIPPED |= {"listtable", "listoverridetable", "revtbl", "template", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc"}
_LONGEST_SHAPE_HEAD = 20_000  # its place and properties come before its text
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
    def __init__(self, collector: Collector) -> None:
        self.blocks = Blocks(collector)
        self.story = ""  # the kind of story that this very group began
        self.marks = self.heading = self.depth = 0
        self.font = -1
        self.said: dict[str, int] = {}  # replaced and never changed, since inner groups share it
        self.shading = ""  # of the paragraph
        self.page = colours.WHITE
        self.in_table = self.instructing = False
        self.address = ""
        self.fallback = 1  # how many characters follow \u, for programs without Unicode


class _Reader:
    def __init__(self, text: str, collector: Collector) -> None:
        self._text, self._at, self._collector = text, max(text.find("{"), 0), collector
        self._tables = Tables(text)
        self._groups = [_Group(collector)]
        self._bytes: list[str] = []  # decoded together, since one character may take several
        self._to_skip = 0
        self._label: str | None = None
        self._groups[0].page = self._tables.page
        self._edges, self._cells = [0], [Cell()]  # of the row, and last of the cell that is being defined
        self._watermarks: dict[str, None] = {}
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
        return markup.join([*map(markup.watermark, self._watermarks), *headers, body, *footers])

    def _flush(self) -> None:
        if self._bytes:
            self._add(self._tables.decode("".join(self._bytes), self._groups[-1].font))
            self._bytes.clear()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        group.blocks.runs.append((text, self._look(group)))

    def _look(self, group: _Group) -> Look:
        said, colour = group.said.get, self._tables.colours.get
        column = group.blocks.column
        cell = self._cells[column].fill if group.in_table and column < len(self._cells) else ""
        highlight = colour(said("highlight") or -1, "")
        shading = colours.UNKNOWN if said("chshdng") else colour(said("chcbpat") or said("cb") or -1, "")
        marks = group.marks | markup.TINY * (0 < said("fs", 0) <= 2 * markup.LARGEST_TINY_POINTS)
        marks |= markup.RAISED * (said("up", 0) >= 2 * markup.LEAST_RAISE_POINTS)
        # A row may be defined only after its cells, and then their fills are not known in time.
        page = colours.UNKNOWN if group.in_table and column >= len(self._edges) - 1 else group.page
        own = colour(said("cf", -1)) or (highlight and colours.BLACK)
        look = Look(marks, "", own, highlight or shading or group.shading or cell, page, group.address)
        for tag, (switch, author, date) in _CHANGES.items():
            if said(switch):
                look = look.changed(tag, self._tables.authors.get(said(author, -1), ""), packed_date(said(date, 0)))
        return look

    def _open(self) -> None:
        self._to_skip = 0
        first = _FIRST_WORD.match(self._text, self._at)
        optional, name = first.groups() if first else ("", "")
        if name in _SKIPPED or name in PARTS or (optional and name not in _ENTERED):
            start, self._at = self._at, group_end(self._text, self._at)
            if name == "sp" and (lettering := self._tables.lettering(self._text[start : self._at])):
                if any(each.story in _MARGINS for each in self._groups):
                    self._watermarks[lettering] = None
                else:
                    self._groups[-1].blocks.runs.append((lettering, markup.PLAIN))
            elif name in PARTS:
                # A form's value is inside its field's instruction, which is not shown.
                blocks = next(each.blocks for each in reversed(self._groups) if not each.instructing)
                blocks.runs.append((PARTS[name](self._text[start : self._at], self._collector), markup.PLAIN))
            return
        if name == "shp":
            self._groups[-1].blocks.flow.add(black_boxes(self._text[self._at : self._at + _LONGEST_SHAPE_HEAD]))
        group = copy.copy(self._groups[-1])
        group.story = name if name in _STORIES else ""
        if group.story:
            group.blocks = Blocks(self._collector)
            group.marks, group.heading, group.in_table, group.address = 0, 0, False, ""
            group.said, group.shading = {}, ""
            group.page = colours.UNKNOWN if name in ("shptxt", "dptxbxtext") else group.page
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
            outer.blocks.runs.append((f"[^{self._footnotes}]", markup.PLAIN))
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
            elif word in ("sect", "page"):
                group.blocks.flow.turn_page()
        elif word == "u":
            self._add(self._tables.character(number % 0x10000, group.font))
            self._to_skip = group.fallback
        elif word == "bin":
            self._at += max(number, 0)
        elif word in _ROW_WORDS:
            self._define_row(word, number, group)
        elif word in _CHARACTER_WORDS:
            group.said = group.said | {word: number}
        elif word in _SETTINGS:
            vars(group).update(_SETTINGS[word](number, group, self._tables))

    def _define_row(self, word: str, number: int, group: _Group) -> None:
        if word == "row":
            group.blocks.end_row(self._edges, self._cells)
        elif word == "trowd":
            self._edges, self._cells = [0], [Cell()]
        elif word == "cellx":
            self._edges.append(number)
            self._cells.append(Cell())
        elif word == "clvmrg":
            self._cells[-1] = self._cells[-1]._replace(continues=True)
        elif number and self._cells[-1].fill != colours.UNKNOWN:
            fill = self._tables.colours.get(number, "") if word == "clcbpat" else colours.UNKNOWN
            self._cells[-1] = self._cells[-1]._replace(fill=fill)


_SETTINGS: dict[str, Callable[[int, _Group, Tables], dict[str, object]]] = {
    "f": lambda number, *_: {"font": number},
    "uc": lambda number, *_: {"fallback": max(number, 0)},
    "plain": lambda *_: {"marks": 0, "font": -1, "said": {}},
    "nosupersub": lambda _, group, __: {"marks": group.marks & ~(markup.RAISED | markup.LOWERED)},
    "pard": lambda *_: {"heading": 0, "depth": 0, "in_table": False, "shading": ""},
    "cbpat": lambda number, group, tables: {"shading": group.shading or tables.colours.get(number, "")},
    "shading": lambda number, group, _: {"shading": colours.UNKNOWN if number else group.shading},
    "intbl": lambda *_: {"in_table": True},
    "ilvl": lambda number, *_: {"depth": min(max(number, 0), 8)},
    "outlinelevel": lambda number, *_: {"heading": number + 1 if 0 <= number < 9 else 0},
    "s": lambda number, _, tables: {"heading": tables.headings.get(number, 0)},
}
