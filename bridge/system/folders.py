"""Leadline's three folders, where platformdirs puts them.

This runs on every prompt, so it imports `os` alone. Other code uses `locations`.
"""

import os
import sys

_XDG = {
    "data": ("XDG_DATA_HOME", "~/.local/share"),
    "config": ("XDG_CONFIG_HOME", "~/.config"),
    "cache": ("XDG_CACHE_HOME", "~/.cache"),
}


def folder(kind: str) -> str:
    """The `data`, `config` or `cache` folder. It may not exist yet."""
    if home := os.environ.get("LEADLINE_HOME"):
        return os.path.join(os.path.abspath(os.path.expanduser(home)), kind)
    platform = sys.platform
    if platform == "win32":
        local = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
        return os.path.normpath(os.path.join(local, "leadline", "Cache" if kind == "cache" else ""))
    variable, default = _XDG[kind]
    if platform == "darwin":
        default = "~/Library/Caches" if kind == "cache" else "~/Library/Application Support"
    chosen = os.environ.get(variable, "")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(default), "leadline")
