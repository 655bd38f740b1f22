"""From the order in which right-to-left text is seen to the order in which it is read."""

from __future__ import annotations

import re
import unicodedata

from ..content.glyphs import RIGHT_TO_LEFT

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
# A line is matched as one sign for each character: L and R for letters, N for digits, S for what may join two
# digits, U for a unit, and a dot for the rest.
_SIGNS = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": "S", "ES": "S", "ET": "U"}
_NUMBER = "U*N+(?:SN+)*U*"
_FROM_THE_LEFT = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*L)?(?:[.S]?{_NUMBER})?|{_NUMBER}")
_FROM_THE_RIGHT = re.compile("R(?:[^L]*R)?")


def prevails(text: str) -> bool:
    """Whether most letters are written from the right."""
    return bool(RIGHT_TO_LEFT.search(text)) and 2 * len(RIGHT_TO_LEFT.findall(text)) >= sum(map(str.isalpha, text))


def as_read(seen: list[tuple[str, int]], *, from_right: bool) -> list[tuple[str, int]]:
    """Takes and gives a line's characters, each with its marks."""
    signs = "".join(_sign(letter) for letter, _ in seen)
    spans = [(0, len(seen))] if from_right else [match.span() for match in _FROM_THE_RIGHT.finditer(signs)]
    letters = list(seen)
    for start, end in spans:
        for match in _FROM_THE_LEFT.finditer(signs, start, end):
            letters[match.start() : match.end()] = letters[match.start() : match.end()][::-1]
        letters[start:end] = _with_brackets_paired(letters[start:end][::-1])
    return letters


def _sign(letter: str) -> str:
    return "R" if RIGHT_TO_LEFT.match(letter) else _SIGNS.get(unicodedata.bidirectional(letter), ".")


def _with_brackets_paired(letters: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Some producers name a bracket by its shape and others by its meaning. One that opens has the space before it."""
    text = f" {''.join(letter for letter, _ in letters)} "
    wrong = {match.start() - 1 for match in re.finditer(r"(?<= )[)\]}»](?=\w)|(?<=[\w.])[(\[{«](?=[ .,،؛:])", text)}
    return [
        (letter.translate(_MIRRORED) if at in wrong else letter, marks) for at, (letter, marks) in enumerate(letters)
    ]
