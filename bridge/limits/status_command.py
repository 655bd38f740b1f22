"""The command that the user pastes into Claude Code's settings, which must go on working after the plugin's updates.

Claude Code keeps each version in a folder of its own. It keeps a replaced one for two weeks, marked with a file.
"""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from ..system import paths

_REPLACED = ".orphaned_at"
_AHEAD = 86_400  # seconds: the old version may be marked after the new one has started


def current() -> str:
    if not _is_installed(root := paths.PACKAGE.parent):
        return f"{paths.launcher()} statusline"
    from ..system import processes

    # On Windows, Claude Code runs the command in Git's bash if it finds Git, and else in PowerShell.
    has_bash = sys.platform != "win32" or os.getenv("CLAUDE_CODE_GIT_BASH_PATH") or processes.find_program("git")
    return (for_bash if has_bash else for_powershell)(root)


def for_bash(root: Path) -> str:
    import shlex

    versions = f"ls -dt {shlex.quote(root.parent.as_posix())}/*/"
    in_use = f'while read -r v; do [ -e "$v"{_REPLACED} ] || echo "$v"; done'
    return f'"$({versions} | {in_use} | head -n 1)scripts/leadline" statusline'


def for_powershell(root: Path) -> str:
    from ..system import shell

    versions = shell.command(["Get-ChildItem", "-Directory", "-LiteralPath", str(root.parent)], windows=True)
    in_use = f"Where-Object {{ -not $_.GetFiles('{_REPLACED}') }} | Sort-Object LastWriteTime"
    return f"& (@({versions} | {in_use})[-1].FullName + '/scripts/leadline.cmd') statusline"


def make_newest(root: Path) -> None:
    """Make this version's folder the newest, which is how the command that Leadline 0.1.0 printed picks one."""
    if _is_installed(root) and not (root / _REPLACED).exists():
        with suppress(OSError):
            os.utime(root, (time.time(), time.time() + _AHEAD))


def _is_installed(root: Path) -> bool:
    """Claude Code's copies are in cache/MARKETPLACE/leadline/VERSION."""
    return root.match("cache/*/leadline/*")
