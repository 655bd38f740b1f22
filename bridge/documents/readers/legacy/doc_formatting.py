"""What the formatting of a Word 97-2003 file's runs and table rows means."""

from __future__ import annotations

from ..markdown import colours, markup
from ..markdown.fields import packed_date
from ..markdown.markup import Look
from ..markdown.tables import Cell
from . import doc_tables
from .doc_storage import Settings, Storage, number

ROW = 0xD608
_MARKS = {0x0835: markup.BOLD, 0x0836: markup.ITALIC, 0x0837: markup.STRUCK, 0x2A53: markup.STRUCK}
_MARKS |= {0x083C: markup.HIDDEN}
_SHIFT, _RAISE, _SIZE, _FONT, _CHARACTER_STYLE = 0x2A48, 0x4845, 0x4A43, 0x4A4F, 0x4A30
_COLOUR, _OLD_COLOUR, _HIGHLIGHT = 0x6870, 0x2A42, 0x2A0C
_RUN_SHADING, _PARAGRAPH_SHADING, _CELL_SHADING = (0xCA71, 0x4866), (0xC64D, 0x442D), (0xD612, 0xD609)  # new, old
_CHANGES = {"ins": (0x0801, 0x4804, 0x6805), "del": (0x0800, 0x4863, 0x6864)}  # whether, by whom and when
_NUMBERED_COLOURS = dict(enumerate(colours.WORD_COLOURS.values(), 1))
_AS_THE_STYLE, _AGAINST_THE_STYLE = 0x80, 0x81
_VERTICAL_MERGE, _CONTINUES = 0x60, 0x20
_CLEAR, _SOLID, _NO_SHADING = 0, 1, 0xFFFF


class Formatting:
    def __init__(self, storage: Storage) -> None:
        self.styles, self.fonts = doc_tables.styles(storage), doc_tables.fonts(storage)
        self._editors = doc_tables.authors(storage, of_changes=True)

    def look(self, run: Settings, paragraph: Settings, outer: Look) -> Look:
        """`paragraph` holds what its style says of characters. Its bold and italic only mark it as a heading."""
        named = self.styles.get(number(run[_CHARACTER_STYLE]), {}) if _CHARACTER_STYLE in run else {}
        said = paragraph | named | run
        marks = {1: markup.RAISED, 2: markup.LOWERED}.get(number(said.get(_SHIFT, b"")), 0)
        for code, mark in _MARKS.items():
            styled = (
                number((named if mark & markup.EMPHASIS else paragraph | named).get(code, b"")) & 1
                if code in said
                else 0
            )
            own = number(run[code]) if code in run else _AS_THE_STYLE
            marks |= mark * (styled if own == _AS_THE_STYLE else 1 - styled if own == _AGAINST_THE_STYLE else own & 1)
        marks |= markup.TINY * (0 < number(said.get(_SIZE, b"")) <= 2 * markup.LARGEST_TINY_POINTS)
        marks |= markup.RAISED * (2 * markup.LEAST_RAISE_POINTS <= number(said.get(_RAISE, b"")) < 0x8000)
        highlight = _numbered(said.get(_HIGHLIGHT, b""))
        source = next((each for each in (run, named, paragraph) if _COLOUR in each or _OLD_COLOUR in each), {})
        colour = _colour(source[_COLOUR]) if _COLOUR in source else _numbered(source.get(_OLD_COLOUR, b""))
        look = Look(
            marks,
            self.fonts.get(number(said.get(_FONT, b"")), "") if _FONT in said else "",
            colour or (highlight and colours.BLACK),
            highlight or _shading(said, _RUN_SHADING) or _shading(said, _PARAGRAPH_SHADING) or outer.fill,
            outer.page,
        )
        for tag, (switch, author, date) in _CHANGES.items():
            if number(run.get(switch, b"")) & 1:
                who, when = (
                    number(run.get(own, run.get(usual, b""))) for own, usual in zip((author, date), _CHANGES["ins"][1:])
                )
                look = look.changed(tag, self._editors.get(who, ""), packed_date(when))
        return look


def row_layout(row: Settings) -> list[Cell]:
    """How each cell is filled and merged, from the settings of the paragraph that ends the row."""
    defined = row.get(ROW) or b"\0"
    first = 3 + 2 * defined[0]  # after the count and the edges
    return [
        Cell(
            fill=_shading(row, _CELL_SHADING, column),
            continues=number(defined, first + 20 * column, 2) & _VERTICAL_MERGE == _CONTINUES,
        )
        for column in range(defined[0])
    ]


def _numbered(stored: bytes) -> str:
    return _NUMBERED_COLOURS.get(number(stored), "")


def _colour(stored: bytes) -> str:
    return colours.of_bytes(stored) if stored[3:4] == b"\0" else ""  # the last byte marks the automatic colour


def _shading(said: Settings, codes: tuple[int, int], index: int = 0) -> str:
    new, old = (said.get(code, b"")[size * index : size * (index + 1)] for code, size in zip(codes, (10, 2)))
    if new:
        front, back, pattern = _colour(new[:4]), _colour(new[4:8]), number(new, 8, 2)
    else:
        packed = 0 if number(old) == _NO_SHADING else number(old)
        front, back, pattern = (
            _NUMBERED_COLOURS.get(packed & 31, ""),
            _NUMBERED_COLOURS.get(packed >> 5 & 31, ""),
            packed >> 10,
        )
    return {_CLEAR: back, _SOLID: front or colours.BLACK, _NO_SHADING: ""}.get(pattern, colours.UNKNOWN)
