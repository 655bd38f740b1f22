"""A page's characters, each with its box and the object that drew it."""

from __future__ import annotations

import ctypes
import re
import unicodedata
from collections.abc import Callable
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2_raw as pdfium

from ...markdown import markup
from . import fonts
from .model import UNKNOWN
from .objects import Objects, Text
from .pages import Page

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]")  # without the digits, which run from the left
_SAMPLES = 40
_ACCENTS = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"))
_PRINTING_FORMS = (range(0x2E80, 0x2FE0), range(0xFB00, 0xFE00), range(0xFE10, 0xFE1A), range(0xFE30, 0xFEFD))
_FIGURES = frozenset("0123456789−-")
_WIDEST_SMALL_FIGURE = 0.43  # of the size of the type
_LINE_END_HYPHEN = 2  # PDFium's code for it


class Spelling(NamedTuple):
    """Another program's reading of the page."""

    at: Callable[[float, float], str]  # what is printed at a point
    of_all: bool  # or only of the glyphs that PDFium cannot name


class Glyphs(NamedTuple):
    """Lists of one length, in PDFium's order. The boxes are in the file's own coordinates."""

    letters: list[str]  # with the spaces and line ends that PDFium supposes
    texts: list[Text | None]
    lefts: list[float]
    highs: list[float]
    rights: list[float]
    lows: list[float]
    guessed: bool  # the fonts do not say which characters they draw
    unknown: int  # how many different glyphs stand for no character


class _Letters(dict[int, str]):
    """Ligatures and other forms that exist for printing become the letters that people search for."""

    def __missing__(self, code: int) -> str:
        letter = chr(code) if code <= 0x10FFFF else UNKNOWN
        if code in (_LINE_END_HYPHEN, 0xAD, 0xFFFE):
            letter = "-"
        elif letter in "\r\n":
            letter = "\n"
        elif letter.isspace() and (code >= 0x20 or letter == "\t"):
            letter = " "
        elif letter in "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff":
            letter = ""
        elif letter in "⊠⌧🗷🗹":
            letter = markup.box(ticked=True)
        elif any(code in forms for forms in _PRINTING_FORMS):
            letter = unicodedata.normalize("NFKC", letter).strip()
        self[code] = letter
        return letter


_LETTERS = _Letters()


def read(page: Page, objects: Objects, spelling: Spelling | None = None) -> Glyphs:
    """With `spelling`, the glyphs are named as that says and not as PDFium does."""
    handle = pdfium.FPDFText_LoadPage(page.handle)
    try:
        glyphs = _read(handle, objects)
        if spelling:
            _respell(handle, glyphs.letters, spelling)
        if any(text.source.font.symbolic for text in objects.texts.values()):
            _name_symbols(handle, glyphs)
        _shift_small_figures(handle, glyphs)
    finally:
        pdfium.FPDFText_ClosePage(handle)
    used = set(glyphs.letters)
    if any("\ud800" <= letter <= "\udfff" for letter in used):
        _join_surrogates(glyphs.letters)
    unknown = set(filter(_is_unknown, set(glyphs.letters)))
    if unknown:
        glyphs.letters[:] = [UNKNOWN if letter in unknown else letter for letter in glyphs.letters]
    if not used.isdisjoint(_ACCENTS):
        _join_accents(glyphs)
    return glyphs._replace(unknown=len(unknown))


def _read(handle: Any, objects: Objects) -> Glyphs:
    places = range(max(0, pdfium.FPDFText_CountChars(handle)))
    boxes = (pdfium.FS_RECTF * len(places))()
    list(map(pdfium.FPDFText_GetLooseCharBox, repeat(handle), places, boxes))
    edges: list[Any] = memoryview(bytes(boxes)).cast("f").tolist()
    sample = places[:: len(places) // _SAMPLES + 1]
    unnamed = sum(pdfium.FPDFText_HasUnicodeMapError(handle, at) == 1 for at in sample)
    return Glyphs(
        list(map(_LETTERS.__getitem__, map(pdfium.FPDFText_GetUnicode, repeat(handle), places))),
        list(map(objects.texts.get, map(bytes, map(pdfium.FPDFText_GetTextObject, repeat(handle), places)))),
        edges[0::4],
        edges[1::4],
        edges[2::4],
        edges[3::4],
        guessed=unnamed > 0.3 * len(sample),
        unknown=0,
    )


def _respell(handle: Any, letters: list[str], spelling: Spelling) -> None:
    x, y = ctypes.c_double(), ctypes.c_double()
    for at, known in enumerate(letters):
        if not pdfium.FPDFText_IsGenerated(handle, at) and (spelling.of_all or _is_unknown(known)):
            pdfium.FPDFText_GetCharOrigin(handle, at, x, y)
            letters[at] = "".join(_LETTERS[ord(letter)] for letter in spelling.at(x.value, y.value))


def _name_symbols(handle: Any, glyphs: Glyphs) -> None:
    for at, (letter, text) in enumerate(zip(glyphs.letters, glyphs.texts)):
        if text and text.source.font.symbolic and len(letter) == 1 and letter > " ":
            advance = (glyphs.rights[at] - glyphs.lefts[at]) / (text.size or 1)
            is_guess = pdfium.FPDFText_HasUnicodeMapError(handle, at) == 1
            glyphs.letters[at] = fonts.shown(letter, text.source.font, advance, is_guess=is_guess)


def _shift_small_figures(handle: Any, glyphs: Glyphs) -> None:
    """A font may have raised and lowered figures of its own, which only their ink tells from the usual ones."""
    left, right, low, high = (ctypes.c_double() for _ in range(4))
    for at in [at for at, letter in enumerate(glyphs.letters) if letter in _FIGURES]:
        text = glyphs.texts[at]
        if not text or text.angle or glyphs.rights[at] - glyphs.lefts[at] > _WIDEST_SMALL_FIGURE * text.size:
            continue
        pdfium.FPDFText_GetCharBox(handle, at, left, right, low, high)
        rise, is_digit = (low.value - text.y) / (text.size or 1), glyphs.letters[at].isdigit()
        is_lowered = is_digit and rise < -0.05 and 0.2 * text.size < high.value - low.value < 0.5 * text.size
        if is_lowered or (0.2 if is_digit else 0.42) < rise < 0.7:
            glyphs.texts[at] = text._replace(
                y=text.y + (-0.15 if is_lowered else 0.35) * text.size, size=0.65 * text.size
            )


def _is_unknown(letter: str) -> bool:
    """A control or private code, which PDFium gives for a glyph that it cannot name."""
    return letter != "\n" and any(code == UNKNOWN or unicodedata.category(code) in ("Cc", "Co") for code in letter)


def _join_surrogates(letters: list[str]) -> None:
    for at, letter in enumerate(letters):
        if "\ud800" <= letter <= "\udfff":
            pair = "".join(letters[at : at + 2]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            letters[at : at + 2] = (
                [pair, ""] if len(pair) == 1 < len(letters) - at else [UNKNOWN, *letters[at + 1 : at + 2]]
            )


def _join_accents(glyphs: Glyphs) -> None:
    """TeX draws an accent as a glyph of its own, over the letter."""
    letters, lefts, rights = glyphs.letters, glyphs.lefts, glyphs.rights
    for at, accent in enumerate(letters):
        if accent in _ACCENTS:
            middle = (lefts[at] + rights[at]) / 2
            for base in at + 1, at - 1:
                if 0 <= base < len(letters) and letters[base].isalpha() and lefts[base] < middle < rights[base]:
                    letters[base] = unicodedata.normalize("NFC", letters[base].replace("ı", "i") + _ACCENTS[accent])
                    letters[at] = ""
                    break
