"""How much of what shows on a page is not its text, found by rendering it with and without."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..content.pages import Page, Pixels

SIDE = 500  # pixels
FEW = 20  # marks: the ends of a rule or two
_QUARTER = bytes(shade >> 2 for shade in range(256))
_FLAT = bytes(range(128 - 6, 128 + 7))
_PAPER_TONES = 24


class Ink(NamedTuple):
    marks: int = 0  # that are left without the text
    text_marks: int = 0
    area: float = 0.0  # the share of the page that differs from its background, without the text
    hides_text: bool = False  # taking the text away changes nothing


def measure(page: Page, text_objects: Sequence[Any], *, has_text: bool) -> Ink:
    with page.without(text_objects):
        bare = page.render(SIDE)
    left = marks(bare)
    if not has_text or left <= FEW:
        return Ink(left, 0, _covered(bare))
    whole = page.render(SIDE)
    return Ink(left, max(0, marks(whole) - left), _covered(bare), hides_text=whole == bare)


def marks(pixels: Pixels) -> int:
    """Counts the squares of four pixels in which brightness changes both across and down.

    Writing and drawings have many. Rules, boxes and smooth shades have almost none, so a ruled table is no picture.
    The image is one integer with a byte for each pixel, which subtracts them all at once without numpy's import.
    """
    size = len(pixels.data)
    row = int.from_bytes(pixels.data.translate(_QUARTER), "little")
    below = row >> 8 * pixels.width
    change = int.from_bytes(b"\x80" * size, "little") + row + (below >> 8) - (row >> 8) - below
    return len(change.to_bytes(size, "little")[: -pixels.width - 1].translate(None, _FLAT))


def _covered(pixels: Pixels) -> float:
    sample = sorted(pixels.data[::97])
    paper = sample[len(sample) // 2]
    near = bytes(range(max(0, paper - _PAPER_TONES), min(256, paper + _PAPER_TONES + 1)))
    return len(pixels.data.translate(None, near)) / len(pixels.data)
