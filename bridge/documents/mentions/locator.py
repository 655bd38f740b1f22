"""The file that a piece of a prompt names, in the spellings of shells, links and other systems."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress


class Locator:
    """Remembers what it has looked at, since one prompt asks about many texts that begin alike."""

    def __init__(self, cwd: str) -> None:
        self._cwd = cwd
        self._listings: dict[str, dict[str, list[str]]] = {}
        self._steps: dict[tuple[str, str], str | None] = {}

    def file(self, written: str, *, trusted: bool) -> str | None:
        return next((path for path in self._paths(written, trusted) if not os.path.isdir(path)), None)

    def folder(self, written: str, *, trusted: bool) -> str | None:
        return next(filter(os.path.isdir, self._paths(written, trusted)), None)

    def _paths(self, written: str, trusted: bool) -> Iterator[str]:
        """Looking at a Windows share sends it the user's credentials, so pasted text is not `trusted` to name one."""
        for text in readings(written):
            path = os.path.normpath(os.path.join(self._cwd, text))
            drive, rest = os.path.splitdrive(path)
            if not trusted and drive.startswith("\\\\") and drive != os.path.splitdrive(self._cwd)[0]:
                continue
            if found := path if os.path.exists(path) else self._walk(drive + os.sep, rest.split(os.sep)[1:]):
                yield found

    def _walk(self, folder: str, names: list[str]) -> str | None:
        for name in names:
            if (folder, name) not in self._steps:
                self._steps[folder, name] = self._step(folder, name)
            if not (folder := self._steps[folder, name] or ""):
                return None
        return folder

    def _step(self, folder: str, name: str) -> str | None:
        """The name, or the only one that differs from it just in letter case or in how it is encoded."""
        if os.path.exists(exact := os.path.join(folder, name)):
            return exact
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError):
                for entry in os.listdir(folder):
                    self._listings[folder].setdefault(_loosely(entry), []).append(entry)
        alike = self._listings[folder].get(_loosely(name), [])
        return os.path.join(folder, alike[0]) if len(alike) == 1 else None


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


def _loosely(name: str) -> str:
    if name.isascii():
        return name.lower()
    import unicodedata

    return unicodedata.normalize("NFKC", name).lower().replace("\u2019", "'")
