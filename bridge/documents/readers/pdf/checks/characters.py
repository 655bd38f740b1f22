"""What the characters of a page say about it: whether they are text at all."""

from __future__ import annotations

import re

SAMPLE = 3000  # characters, enough to judge a page by

_NOISE = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]|\(cid:\d+\)")
_PLAUSIBLE = re.compile(r"\W{0,2}\w+(?:[-.,:/'’@]{1,3}\w+)*\W{0,2}|(.)\1+")
_VOWELS = "aeiouyAEIOUY"


def count(text: str) -> int:
    return len("".join(text.split()))


def noise_share(text: str) -> float:
    """Of the characters that stand for nothing: controls, private use, and the signs for an unknown glyph."""
    clean, noise = _NOISE.subn("", text)
    return noise / (noise + count(clean)) if noise else 0.0


def is_garbled(text: str, *, guessed: bool = False) -> bool:
    """`guessed` says that the fonts do not name their characters, so less is taken on trust."""
    if noise_share(text) > 0.3 or (guessed and malformed_share(text) > 0.4):
        return True
    signs = _is_no_language, _is_jumbled, _is_symbol_soup, _is_wrong_code_page, _stutters
    return any(sign(text[:SAMPLE]) for sign in signs)


def is_junk(text: str, *, guessed: bool) -> bool:
    """For a text that is too short for `is_garbled` to tell. A page number or a short title is none."""
    tokens = [token for token in text.split() if len(token) > 1]
    sound = sum(bool(_PLAUSIBLE.fullmatch(token)) for token in tokens)
    if guessed:
        return count(text) > 3 and (sound < 0.7 * len(tokens) or malformed_share(text) > 0.3)
    return sound < 0.4 * len(tokens) and sum(map(str.isalnum, text)) < 0.6 * count(text)


def malformed_share(text: str) -> float:
    """Of the words, in alphabets with capitals, that no one would have written: `tbe1r`, `wHich`, `sc^ne`."""
    pieces = re.split(r"[\s/’'‘“”«»\"()\[\]*_.,;:!?<>=–—-]+", text[:SAMPLE])
    words = [word for word in pieces if len(word) > 2 and sum(map(str.isupper, word.upper())) > 1]
    return sum(not _is_well_formed(word) for word in words) / len(words) if words else 0.0


def _is_well_formed(word: str) -> bool:
    if not word.isalpha():
        return False
    if word.removesuffix("s").isupper() or re.fullmatch("(?:[A-Z][a-z]+){2,}", word):
        return True
    return word[1:].islower() and (not word.isascii() or not set(word).isdisjoint(_VOWELS))


def _is_no_language(text: str) -> bool:
    """Latin letters in proportions that no language has, as when a font's map is shifted or shuffled."""
    letters = "".join(set(re.findall("[a-z]{4,}", text.lower())))  # each word once, or one repeated code would decide
    if len(letters) < max(60, 0.15 * count(text)):
        return False
    vowels, common = (sum(map(letters.count, kind)) / len(letters) for kind in ("aeiouy", "aeiounrstl"))
    return vowels < 0.25 or (common < 0.47 and len(letters) >= 120)


def _is_jumbled(text: str) -> bool:
    """Capitals and brackets all through the words, as when a map is off by some places in ASCII."""
    start = text[:400]
    is_wordy = start.isascii() and len(start.split()) >= 40 and sum(map(str.isalpha, start)) > len(start) / 3
    return is_wordy and malformed_share(start) > 0.7 and malformed_share(text) > 0.7


def _is_symbol_soup(text: str) -> bool:
    """A subset font numbers its glyphs from `!` upwards, and without a map those numbers pass for characters."""
    counts = [text.count(symbol) for symbol in "!\"#$%&'()*+,/:;<=>?@"]
    return sum(counts) > max(20, 0.4 * count(text)) and sum(map(bool, counts)) >= 10


def _is_wrong_code_page(text: str) -> bool:
    """Cyrillic, Greek or Hebrew read as Latin-1: `Ïðèâåò`."""
    return not text.isascii() and len("".join(re.findall("[À-ÿ]{4,}", text))) > max(20, 0.03 * count(text))


def _stutters(text: str) -> bool:
    """Arabic in a font whose map gives a letter for the stroke that stretches words. The rest of it is wrong too."""
    if text.isascii():
        return False
    tripled = len(re.findall(r"([\u0621-\u063a\u0641-\u064a])\1\1+", text))
    return tripled >= max(3, 0.02 * len(text.split()))
