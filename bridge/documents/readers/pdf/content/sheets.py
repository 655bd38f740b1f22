"""Reads a page into the model."""

from __future__ import annotations

from typing import Any, NamedTuple

from . import glyphs, pieces, shapes, tags
from .model import Frame, Sheet
from .objects import Objects
from .pages import Page


class Content(NamedTuple):
    sheets: list[Sheet]  # first the one with the most text
    tables: list[tags.Tagged]
    text: str  # as PDFium spells it, covered text and all: only for judging the fonts
    guessed: bool  # the fonts do not say which characters they draw
    unknown: int  # how many different glyphs stand for no character
    text_objects: list[Any]
    repeats: list[Any]  # text objects that PDFium takes for a second printing of another, and leaves out


def read(page: Page, spelling: glyphs.Spelling | None = None) -> Content:
    objects = Objects(page)
    found = glyphs.read(page, objects, spelling)
    by_turn = pieces.read(found, page.frame.page)
    slanted = by_turn.pop(pieces.SLANTED, None)
    turns = sorted(by_turn, key=lambda turn: -sum([len(piece.text) for piece in by_turn[turn]])) or [page.frame.turn]
    main = Frame(page.frame.page, turns[0])
    drawn = shapes.read(objects.drawn, main)
    sheets = [Sheet(main, by_turn.get(main.turn, []), drawn)]
    others = [(turn, by_turn[turn], False) for turn in turns[1:]] + ([(0, slanted, True)] if slanted else [])
    for turn, text, slants in others:
        frame = main._replace(turn=turn)
        sheets.append(
            Sheet(frame, text, [shape._replace(box=frame.taken_from(main, shape.box)) for shape in drawn], slants)
        )
    spelled = {text.source.order for text in found.texts if text}
    return Content(
        sheets,
        tags.tables(page) if any(text.source.tag >= 0 for text in objects.texts.values()) else [],
        "".join(found.letters),
        found.guessed,
        found.unknown,
        [text.source.handle for text in objects.texts.values()],
        [text.source.handle for text in objects.texts.values() if text.source.order not in spelled],
    )
