"""Finds the documents that a prompt names, however people and their terminals write a path.

Nothing marks where a name with spaces begins, so the search goes back from each ending such as `.pdf`, and the
longest text that names an existing file wins.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from .suffixes import SUFFIXES

_LONGEST_PATH = 1024
# A pasted log can hold thousands of endings. Past this many, only the last few words of each are tried.
_THOROUGH_ENDINGS, _HASTY_STARTS = 200, 3
_JOINERS = frozenset("/\\._-~%")  # a path does not begin after one of these
_QUOTES = "\"'`"


class Mention(NamedTuple):
    path: Path  # absolute, with its links unresolved
    attached: bool  # written with @, by which the user hands it to the model


def find(prompt: str, cwd: str) -> list[Mention]:
    """Each existing document once, in the order of its first mention."""
    found: dict[str, bool] = {}
    locate = _locator(cwd)
    floor = 0
    for count, end in enumerate(_endings(prompt)):
        starts = _starts(prompt, max(floor, end - _LONGEST_PATH), end, count >= _THOROUGH_ENDINGS)
        for start in starts:
            attached = _follows_an_at_sign(prompt, start)
            if path := locate(prompt[start:end], attached):
                found[path], floor = found.get(path, False) or attached, end
                break
    return [Mention(Path(path), attached) for path, attached in found.items()]


def readings(written: str, platform: str = sys.platform) -> list[str]:
    """The paths that a piece of a prompt may stand for."""
    if written[:5].lower() == "file:":
        local = re.sub(r"(?i)^file:(//(localhost)?(?=/))?", "", written)
        texts = [_unquoted(local[1:] if local[2:3] == ":" else local)]
    else:
        texts = [written, _unquoted(written)]
        if "\\" in written:
            texts += [re.sub(r"\\(\W)", r"\1", written.replace("'\\''", "'")), written.replace("\\", "/")]
    return list(dict.fromkeys(_native(text, platform) for text in texts))


def _endings(prompt: str) -> Iterator[int]:
    for found in re.finditer(r"\.\w{3,4}(?![._-]?[^\W_])", prompt.replace("_", " "), re.ASCII):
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
        if not first.isspace() and _can_begin(prompt[max(0, start - 2) : start], first):
            starts.append(start)
    return starts[::-1]


def _can_begin(before: str, first: str) -> bool:
    last = before[-1:]
    if before == "\\ " or (last == ":" and first in "/\\"):  # an escaped space, a URL or a drive
        return False
    if last == "_":  # emphasis
        return not before[:-1].strip()
    if last.isalnum() or last in _JOINERS:
        return before == ".." or _is_unspaced(last)
    return not (last == "@" and before[:-1].isalnum() and before.isascii())  # an address


def _is_unspaced(letter: str) -> bool:
    """Chinese, Japanese and Thai put no space before a file's name."""
    return "\u0e00" <= letter <= "\u0eff" or "\u3040" <= letter <= "\u9fff"


def _follows_an_at_sign(prompt: str, start: int) -> bool:
    before = prompt[max(0, start - 3) : start].removesuffix('"')
    return before.endswith("@") and not before[-2:-1].strip()


def _unquoted(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote

    return unquote(text, errors="surrogateescape")


def _native(text: str, platform: str) -> str:
    for home in "$HOME", "${HOME}", "%USERPROFILE%", "~":
        if text.startswith((home + "/", home + "\\")):
            return os.path.expanduser("~") + text[len(home) :]
    if platform == "win32" and text.startswith("/"):  # Git Bash, Cygwin or WSL
        return re.sub(r"^(?:/cygdrive|/mnt)?/([A-Za-z])/", r"\1:/", text)
    if platform != "win32" and text[1:3] == ":/":  # pasted into WSL
        return f"/mnt/{text[0].lower()}{text[2:]}"
    return text


def _locator(cwd: str) -> Callable[[str, bool], str | None]:
    @cache
    def listing(folder: str) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            for name in os.listdir(folder):
                names.setdefault(_loosely(name), []).append(name)
        return names

    def on_disk(path: str) -> str | None:
        """The path, or the only one that differs from it in letter case or in how its accents are stored."""
        if os.path.exists(path):
            return path
        folder, name = os.path.split(path)
        if not name or not (found := on_disk(folder)):
            return None
        alike = listing(found).get(_loosely(name), [])
        return os.path.join(found, name if name in alike else alike[0]) if name in alike or len(alike) == 1 else None

    @cache
    def locate(written: str, attached: bool) -> str | None:
        for text in readings(written):
            path = os.path.normpath(os.path.join(cwd, text))
            # Merely looking at a share sends it the user's credentials, and a prompt may hold pasted text.
            is_foreign_share = path.startswith("\\\\") and os.path.splitdrive(path)[0] != os.path.splitdrive(cwd)[0]
            if (attached or not is_foreign_share) and (found := on_disk(path)) and not os.path.isdir(found):
                return found
        return None

    return locate


def _loosely(name: str) -> str:
    if name.isascii():
        return name.lower()
    import unicodedata

    return unicodedata.normalize("NFKC", name).lower().replace("\u2019", "'")
