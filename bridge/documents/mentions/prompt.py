"""Finds the documents that a prompt names, however people and their terminals write a path.

Nothing marks where a name with spaces begins, so the search goes back from each ending such as `.pdf`, and the
longest text that names an existing file wins.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..formats import SUFFIXES
from .locator import Locator

_LONGEST_PATH = 1024
# A pasted log can hold thousands of endings. This far from both ends of a prompt, only the last words are tried.
_THOROUGH_ENDINGS, _HASTY_STARTS = 100, 2
_JOINERS = frozenset("/\\._-~%")  # a path does not begin after one of these
_QUOTES = "\"'`"


class Mention(NamedTuple):
    path: Path  # absolute, with its links unresolved
    attached: bool  # written with @, by which the user hands it to the model


def find(prompt: str, cwd: str) -> list[Mention]:
    """Each existing document once, in the order of its first mention."""
    found: dict[str, bool] = {}
    locator = Locator(cwd)
    ends, floor = list(_endings(prompt)), 0
    for count, end in enumerate(ends):
        floor = max(floor, end - _LONGEST_PATH, ends[count - 3] if count >= 3 else 0)  # old.zip/a.docx.pdf has three
        for start in _starts(prompt, floor, end, hasty=_THOROUGH_ENDINGS <= count < len(ends) - _THOROUGH_ENDINGS):
            attached = _follows_an_at_sign(prompt, start)
            if path := locator.file(prompt[start:end], trusted=attached):
                found[path], floor = found.get(path, False) or attached, end
                break
    if "*" in prompt or "@" in prompt:
        from . import groups

        for member, attached in groups.find(prompt, cwd, locator):
            found[str(member)] = found.get(str(member), False) or attached
    return [Mention(Path(path), attached) for path, attached in found.items()]


def _endings(prompt: str) -> Iterator[int]:
    for found in re.finditer(r"\.[^\W_]{3,4}(?![._-]?[^\W_])", prompt, re.ASCII):
        if found[0].lower() in SUFFIXES:
            yield found.end()


def _starts(prompt: str, floor: int, end: int, hasty: bool) -> list[int]:
    """Where a path that stops at `end` could begin, farthest first."""
    starts: list[int] = []
    for start in range(prompt.rfind(".", 0, end) - 1, floor - 1, -1):
        before, first = prompt[max(0, start - 1) : start], prompt[start]
        if first in "\r\n\0" or (hasty and len(starts) == _HASTY_STARTS):
            break
        if before in _QUOTES and prompt[end : end + 1] == before and prompt[max(0, start - 2) : start - 1] == "@":
            return [start]  # @"a b.pdf" can mean nothing else
        if not first.isspace() and _can_begin(prompt[max(0, start - 3) : start], prompt[start : start + 2]):
            starts.append(start)
    return starts[::-1]


def _can_begin(before: str, opening: str) -> bool:
    """`before` is up to three characters, and `opening` the path's first two."""
    third, second, last = tuple(before.rjust(3))
    if last == ":" and opening[0] in "/\\":
        return opening != "//" and third.isalnum()  # or else it is part of a URL, or follows a drive
    if last == "_":  # emphasis
        return second.isspace()
    if last.isalnum() or last in _JOINERS:
        return second + last == ".." or _is_unspaced(last)
    is_address = last == "@" and second.isascii() and second.isalnum()
    return not is_address and second + last != "\\ "


def _is_unspaced(letter: str) -> bool:
    """Chinese, Japanese and Thai put no space before a file's name."""
    return "\u0e00" <= letter <= "\u0eff" or "\u3040" <= letter <= "\u9fff"


def _follows_an_at_sign(prompt: str, start: int) -> bool:
    before = prompt[max(0, start - 3) : start].removesuffix('"')
    return before.endswith("@") and not before[-2:-1].strip()
