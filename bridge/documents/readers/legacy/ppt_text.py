"""The runs of a PowerPoint 97-2003 text. A mask says which properties each has, and they follow in a fixed order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..markdown import colours, markup, symbols
from ..markdown.markup import Look, Run
from .records import Record

# Each property's bits in the mask, and its size. Tab stops have a size of their own.
_TAB_STOPS = 0x100000
_OF_PARAGRAPHS = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x800: 2, 0x1000: 2, 0x2000: 2, 0x4000: 2, 0x100: 2}
_OF_PARAGRAPHS |= {0x400: 2, 0x8000: 2, _TAB_STOPS: 2, 0x10000: 2, 0xE0000: 2, 0x200000: 2}
_SWITCHES, _FONT, _SYMBOL_FONT, _SIZE, _COLOUR, _SHIFT = 0xFFFF, 0x10000, 0x800000, 0x20000, 0x40000, 0x80000
_OF_CHARACTERS = {_SWITCHES: 2, _FONT: 2, 0x200000: 2, 0x400000: 2, _SYMBOL_FONT: 2, _SIZE: 2, _COLOUR: 4, _SHIFT: 2}
_SHADOW_OR_RELIEF = 0x210
_OWN_COLOUR = 0xFE  # in place of a number in the colour scheme


def runs(words: str, formatting: Record, outer: Look, fonts: Mapping[int, str], scheme: list[str]) -> Iterator[Run]:
    """Lengths count 16-bit units, as `words` must."""
    at = covered = 0
    while covered <= len(words) and at < len(formatting.body):
        covered += formatting.number(at)
        at = _properties(formatting, at + 6, _OF_PARAGRAPHS)[1]
    start = 0
    while start < len(words) and at < len(formatting.body):
        length, mask = formatting.number(at), formatting.number(at + 4)
        said, at = _properties(formatting, at + 4, _OF_CHARACTERS)
        text = symbols.with_private_codes_shown(
            fonts.get(said.get(_SYMBOL_FONT, -1), "Symbol"), words[start : start + length]
        )
        switches, shift = said.get(_SWITCHES, 0) & mask, said.get(_SHIFT, 0)
        marks = markup.RAISED * (shift > 0) | markup.LOWERED * (shift < 0)
        marks |= markup.TINY * (0 < said.get(_SIZE, 0) <= markup.LARGEST_TINY_POINTS)
        colour = _colour(said[_COLOUR], scheme) if _COLOUR in said and not switches & _SHADOW_OR_RELIEF else ""
        look = outer.plus(marks)._replace(font=fonts.get(said.get(_FONT, -1), ""), colour=colour)
        yield words[start : start + length] if symbols.is_symbolic(look.font) else text, look
        start += length
    yield words[start:], outer


def _properties(formatting: Record, at: int, sizes: dict[int, int]) -> tuple[dict[int, int], int]:
    mask, at = formatting.number(at), at + 4
    found = {}
    for bits, size in sizes.items():
        if mask & bits:
            found[bits] = formatting.number(at, size)
            at += size + (4 * max(found[bits], 0) if sizes is _OF_PARAGRAPHS and bits == _TAB_STOPS else 0)
    return found, at


def _colour(packed: int, scheme: list[str]) -> str:
    stored = packed.to_bytes(4, "little")
    return colours.of_bytes(stored) if stored[3] == _OWN_COLOUR else dict(enumerate(scheme)).get(stored[3], "")
