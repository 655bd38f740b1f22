"""What a font's name and flags say of the text that is set in it."""

from __future__ import annotations

import ctypes
import math
import re
from typing import Any

import pypdfium2_raw as pdfium

from ...markdown import symbols
from .model import UNKNOWN, Font
from .pages import narrow_string

_FIXED_PITCH, _ITALIC, _FORCE_BOLD = 1, 1 << 6, 1 << 18  # ISO 32000-1, table 123
# The short names are those of TeX's fonts.
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(ital)?$|[-,]bd|^(cm|sf|ec)(ss)?(bx|b\d|sx)")
_SLOPED = re.compile(r"ital|obli|-\w*it$|^(cm|sf|ec)(bx)?(ti|sl)")
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|monl|^(cm|sf|ec|tx|t1x)(sl|i)?tt")
_MATHEMATICAL = re.compile(r"math|^(cm(mi|sy|ex|bsy)|ms[ab]m|eu[fsre][mbx]|r?[tp]x(mi|sy|ex)|mt-?(mi|sy|ex)|newtxmi)")
# PDFium has already decoded these when they come from a Symbol font.
_SYMBOLS_IN_LATIN_1 = frozenset("°±×÷µ¬©®·\xa0")
_PRIVATE_CODES = range(0xF020, 0xF100)
# LibreOffice draws both Symbol and Wingdings with this font, and keeps their codes.
_OPEN_SYMBOL = "opensymbol"
# A code is Symbol's unless its glyph is wider than this, as a box is wider than a Greek letter.
_WINGDINGS_ABOVE = {
    **dict.fromkeys(b"ov\xa7\xa8\xd8\xe8\xfb\xfc\xfd\xfe", ("Wingdings", 0.0)),
    **dict.fromkeys(b"lnpqru\xe0", ("Wingdings", 0.7)),
    **dict.fromkeys(b"QRST\xa3", ("Wingdings 2", 0.85)),
    ord("x"): ("Wingdings", 0.55),
    ord("P"): ("Wingdings 2", 0.78),
}
# TeX's names for these glyphs are unknown to PDFium, which then gives their codes as if they were letters.
_TEX = {
    "cmsy": dict(zip("0hik>67bcde", "′⟨⟩‖⊤/↦⌊⌋⌈⌉")),
    "cmmi": {"`": "ℓ", '"': "ε", "'": "φ"},
    "cmex": dict(zip("PXQYRZ", "∑∑∏∏∫∫")),
}


def described(handle: Any) -> Font:
    name = narrow_string(pdfium.FPDFFont_GetBaseFontName, handle).rpartition("+")[2]
    plain, flags = name.lower().replace(" ", ""), max(0, pdfium.FPDFFont_GetFlags(handle))
    return Font(
        name,
        bold=bool(flags & _FORCE_BOLD or _BOLD.search(plain)),
        italic=bool(flags & _ITALIC or _SLOPED.search(plain)) and not _MATHEMATICAL.search(plain),
        monospaced=bool(_MONOSPACED.search(plain) and "unicode" not in plain) or _has_fixed_pitch(handle, flags),
        mathematical=bool(_MATHEMATICAL.search(plain)),
        symbolic=symbols.is_symbolic(name) or plain.startswith((_OPEN_SYMBOL, *_TEX)),
    )


def _has_fixed_pitch(handle: Any, flags: int) -> bool:
    """Chinese and Japanese fonts set the flag too, but their Latin letters are half of the size in width."""
    advance = ctypes.c_float()
    return bool(
        flags & _FIXED_PITCH
        and pdfium.FPDFFont_GetGlyphWidth(handle, ord("e"), 1, advance)
        and 0.51 < advance.value < 0.7
    )


def shown(letter: str, font: Font, advance: float, *, is_guess: bool) -> str:
    """The character that a symbol font shows in the place of `letter`. `advance` is a share of the size."""
    code, name = ord(letter), font.name.lower()
    if name[:4] in _TEX:
        return _TEX[name[:4]].get(letter, letter)
    if name.startswith(_OPEN_SYMBOL):
        other, least = _WINGDINGS_ABOVE.get(code & 0xFF, ("", math.inf))
        is_coded = code in _PRIVATE_CODES or (code <= 0xFF and letter.isalpha() and letter != "µ") or letter == "¨"
        return symbols.symbol(other if advance > least else "Symbol", code) if is_coded else letter
    is_decoded = "sym" in name and (letter in _SYMBOLS_IN_LATIN_1 or (code < 0x80 and not letter.isalpha()))
    if is_decoded and is_guess:  # the number of a glyph in a subset, which only looks like a character
        return UNKNOWN
    return letter if is_decoded or letter.isspace() else symbols.symbol(font.name, code)
