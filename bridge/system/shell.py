"""Commands for the user to paste into another terminal: a POSIX shell's, or PowerShell's on Windows."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

WINDOWS = sys.platform == "win32"


def command(
    words: Sequence[str], variables: Iterable[str] = (), folder: Path | None = None, *, windows: bool = WINDOWS
) -> str:
    """Those of `variables` that are set here are set there too, since another terminal may not have them."""
    carried = {name: os.path.abspath(os.path.expanduser(value)) for name in variables if (value := os.getenv(name))}
    if not windows:
        line = " ".join([*(f"{name}={shlex.quote(value)}" for name, value in carried.items()), shlex.join(words)])
        return f"cd {shlex.quote(str(folder))} && {line}" if folder else line
    program, *arguments = (word if re.fullmatch(r"[\w.:\\=-]+", word) else _literal(word) for word in words)
    return "; ".join(
        [
            *([f"Set-Location -LiteralPath {_literal(str(folder))}"] if folder else []),
            *(f"$env:{name}={_literal(value)}" for name, value in carried.items()),
            " ".join([program if program == words[0] else f"& {program}", *arguments]),
        ]
    )


def program(path: PurePath, *, windows: bool = WINDOWS) -> str:
    """A program's absolute path, as the first word of a command. On Windows, Git Bash and PowerShell both run it."""
    text = path.as_posix()
    if not windows:
        return '"' + re.sub(r'([\\"$`])', r"\\\1", text) + '"'
    if re.fullmatch(r"[\w.:/-]+", text):
        return text
    # PowerShell takes a word that starts with a quote for a string, and Git Bash does not know its `&`.
    quote = '"' if re.search("['\u2018-\u201b]", text) else "'"
    return f"{text[0]}{quote}{text[1:]}{quote}"


def _literal(text: str) -> str:
    """PowerShell ends a string at a curly quote too."""
    return "'" + re.sub("(['\u2018-\u201b])", r"\1\1", text) + "'"
