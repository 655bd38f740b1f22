"""Colours as six hexadecimal digits: whether text can be seen on its background, and what a fill is called."""

from __future__ import annotations

import re
from colorsys import hls_to_rgb, rgb_to_hls

WHITE, BLACK = "FFFFFF", "000000"
UNKNOWN = "?"  # a picture, a gradient, or a colour that was not worked out: text on it counts as visible
# Word's sixteen colours, in the order of their numbers from 1.
WORD_COLOURS = {"black": BLACK, "blue": "0000FF", "cyan": "00FFFF", "green": "00FF00", "magenta": "FF00FF"}
WORD_COLOURS |= {"red": "FF0000", "yellow": "FFFF00", "white": WHITE, "darkblue": "000080", "darkcyan": "008080"}
WORD_COLOURS |= {"darkgreen": "008000", "darkmagenta": "800080", "darkred": "800000", "darkyellow": "808000"}
WORD_COLOURS |= {"darkgray": "808080", "lightgray": "C0C0C0"}

_NAMED = WORD_COLOURS | {"green": "008000", "lime": "00FF00", "orange": "FFA500", "gray": "808080", "grey": "808080"}
_NONE = ("", "auto", "none", "transparent", "inherit")
_SAME_WITHIN = 12  # of 255, in each of red, green and blue
_HUES = {15: "red", 48: "orange", 70: "yellow", 165: "green", 255: "blue", 300: "purple", 340: "pink", 361: "red"}
_GREY_WITHIN = 0.06  # between the strongest and the weakest of red, green and blue
_DARK, _LIGHT = 0.3, 0.75


def parse(written: str) -> str:
    """From the way that Office, OpenDocument or CSS writes a colour. "" is no colour."""
    written = written.strip().lower()
    if digits := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", written):
        return (digits[1] or "".join(2 * digit for digit in digits[2])).upper()
    if parts := re.fullmatch(r"rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)(?:[\s,/]+1(?:\.0*)?)?\s*\)", written):
        return of_bytes(bytes(min(int(part), 255) for part in parts.groups()))
    return "" if written in _NONE else _NAMED.get(written, UNKNOWN)


def of_bytes(red_green_blue: bytes | memoryview) -> str:
    return red_green_blue[:3].hex().upper() if len(red_green_blue) >= 3 else UNKNOWN


def is_known(colour: str) -> bool:
    return colour not in ("", UNKNOWN)


def alike(one: str, other: str) -> bool:
    if not (is_known(one) and is_known(other)):
        return False
    return all(abs(a - b) <= _SAME_WITHIN for a, b in zip(bytes.fromhex(one), bytes.fromhex(other)))


def lightened(colour: str, factor: float, offset: float) -> str:
    """Office derives a theme's lighter and darker colours by scaling the lightness and adding to it."""
    if not is_known(colour):
        return colour
    hue, lightness, saturation = rgb_to_hls(*_shares(colour))
    shares = hls_to_rgb(hue, min(max(lightness * factor + offset, 0), 1), saturation)
    return of_bytes(bytes(round(255 * share) for share in shares))


def name(colour: str) -> str:
    shares = _shares(colour)
    hue, lightness, _ = rgb_to_hls(*shares)
    if alike(colour, BLACK):
        return "black"
    is_grey = max(shares) - min(shares) < _GREY_WITHIN
    plain = "grey" if is_grey else next(name for end, name in _HUES.items() if 360 * hue < end)
    return f"dark {plain}" if lightness < _DARK else f"light {plain}" if lightness > _LIGHT else plain


def _shares(colour: str) -> tuple[float, float, float]:
    red, green, blue = bytes.fromhex(colour)
    return red / 255, green / 255, blue / 255
