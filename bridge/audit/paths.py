"""File names as an agent gave them, made absolute without a look at the disk: the file may be long gone."""

from __future__ import annotations

import ntpath
import os
import posixpath
import re

_WINDOWS = re.compile(r"[A-Za-z]:[\\/]|\\\\").match
_HOME = re.compile(r"/(?:Users|home)/[^/]+|/root(?=/|$)|[A-Za-z]:\\Users\\[^\\]+").match
_FILE = re.compile(r"(?:[^/\\.]\.\w{1,10}|[a-z]file|LICENSE|README|\.\w+(?:rc|ignore)|\.env)$").search


def resolve(path: str, folder: str) -> str:
    if path[:1] == "~" and path[1:2] in "/\\":
        # The transcript may be from another machine, whose home shows only in its working folder.
        home = _HOME(folder)
        path = (home[0] if home else os.path.expanduser("~")) + path[1:]
    if (folder[:1] != "/" and _WINDOWS(folder)) or (path[:1] != "/" and _WINDOWS(path)):
        whole = ntpath.normpath(ntpath.join(folder, path))
        return whole[:1].upper() + whole[1:]
    whole = path if path[:1] == "/" or not folder else f"{folder}/{path}"
    return posixpath.normpath(whole) if "/." in whole or "//" in whole or whole[-1:] == "/" else whole


def looks_like_file(path: str) -> bool:
    """For programs that take a file or a folder alike."""
    return _FILE(path) is not None and "*" not in path


def shown(path: str, folder: str) -> str:
    """Relative to `folder` if it is inside it, else with the home folder as `~`."""
    for base, short in (folder, ""), (os.path.expanduser("~"), "~" + os.sep):
        if len(base) > 1 and path.startswith((base + "/", base + "\\")):
            return short + path[len(base) + 1 :]
    return path
