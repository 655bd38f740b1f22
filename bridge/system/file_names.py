"""File names as an agent gave them, made absolute without a look at the disk: the file may be long gone."""

from __future__ import annotations

import ntpath
import os
import posixpath
import re
from collections.abc import Collection
from functools import lru_cache

_WINDOWS = re.compile(r"[A-Za-z]:[\\/]|\\\\").match
_HOME = re.compile(r"/(?:Users|home)/[^/]+|/root(?=/|$)|[A-Za-z]:\\Users\\[^\\]+").match
_FILE = re.compile(r"(?:[^/\\.]\.\w{1,10}|[a-z]file|LICENSE|README|\.\w+(?:rc|ignore)|\.env)$").search


@lru_cache(maxsize=1024)
def resolve(path: str, folder: str) -> str:
    # The transcript may be from another machine, whose home shows only in its working folder.
    if path[:1] == "~" and path[1:2] in "/\\":
        home = _HOME(folder)
        path = (home[0] if home else os.path.expanduser("~")) + path[1:]
    if (folder[:1] != "/" and _WINDOWS(folder)) or (path[:1] != "/" and _WINDOWS(path)):
        whole = ntpath.normpath(ntpath.join(folder, path))
        return whole[:1].upper() + whole[1:]
    whole = path if path[:1] == "/" or not folder else f"{folder}/{path}"
    return posixpath.normpath(whole) if "/." in whole or "//" in whole or whole[-1:] == "/" else whole


def looks_like_file(path: str) -> bool:
    """For programs that take a file or a folder alike."""
    return _FILE(path[-20:]) is not None and "*" not in path


def short(path: str, projects: Collection[str]) -> str:
    """From its project on, which is named only if there are several; else with the home folder as `~`."""
    slashes = [found.start() for found in re.finditer(r"[/\\]", path)]
    for before, slash in reversed(list(zip(slashes, slashes[1:]))):
        if path[:slash] in projects:
            return path[(slash if len(projects) == 1 else before) + 1 :]
    home = os.path.expanduser("~")
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path
