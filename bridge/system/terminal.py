"""Text for a person at a terminal: safe, aligned and as wide as the window."""

from __future__ import annotations

import os
import re
import sys
import textwrap
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from .errors import UsageError

# Control characters, and the direction overrides that can make a name read as another.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR = re.compile("\x1b\\[\\d+m")
_STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_NARROWEST_COLUMN = 12
T = TypeVar("T")


class Painted(str):
    """Text that is already printable, and may hold our own colour codes."""


def printable(text: object) -> str:
    """One line that cannot move the cursor or recolour the screen. Use it on all text that is not ours."""
    if isinstance(text, Painted):
        return text
    return _UNPRINTABLE.sub(lambda found: " " if found[0] in "\t\r\n" else "\ufffd", str(text))


def paint(text: object, style: str) -> Painted:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM", "dumb") != "dumb"
    return Painted(f"\x1b[{_STYLES[style]}m{printable(text)}\x1b[0m" if colour else printable(text))


def columns() -> int:
    """The window's width, or room for any line where the output is piped."""
    if os.environ.get("COLUMNS", "").isdecimal():
        return max(20, int(os.environ["COLUMNS"]))
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or 80
    except (OSError, ValueError):
        return 10_000


def wrap(text: str, first: str = "", rest: str | None = None) -> str:
    """A paragraph behind the prefix `first`. Paths and commands are never broken inside a word."""
    indent = " " * len(first) if rest is None else rest
    return textwrap.fill(
        printable(text),
        min(columns(), 120),
        initial_indent=first,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, right: Collection[int] = (), shrink: int | None = None
) -> str:
    """Aligned columns. Column `shrink` gives up its middle to fit; if that is not enough, rows are stacked."""
    cells = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells)]
    excess = sum(widths) + 2 * (len(widths) - 1) - columns()
    if excess > 0:
        if shrink is None or widths[shrink] - excess < _NARROWEST_COLUMN:
            return _stacked(cells[0], cells[1:])
        widths[shrink] -= excess

    def fit(cell: str, index: int) -> str:
        cell = shorten(cell, widths[index])
        padding = " " * (widths[index] - _width(cell))
        return padding + cell if index in right else cell + padding

    lines = ["  ".join(fit(cell, index) for index, cell in enumerate(row)).rstrip() for row in cells]
    return "\n".join([paint(lines[0], "bold"), *lines[1:]] if any(header) else lines[1:])


def _stacked(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(
        "\n".join([row[0], *(f"  {name}{': ' * bool(name)}{cell}" for name, cell in zip(header[1:], row[1:]) if cell)])
        for row in rows
    )


def shorten(text: str, width: int) -> str:
    """Cut the middle out, since a path or command is known by both of its ends."""
    if _width(text) <= width:
        return text
    plain, keep = _COLOUR.sub("", text), min(width - 1, len(text))
    while _width(short := plain[: keep // 3] + "…" + plain[len(plain) - (keep - keep // 3) :]) > width:
        keep -= 1
    return short


def _width(text: str) -> int:
    plain = _COLOUR.sub("", text)
    if plain.isascii():
        return len(plain)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in plain)


def progress(message: str = "") -> None:
    """Replace the status line on stderr, where that is a terminal. No message clears it."""
    if sys.stderr.isatty():
        print("\r\x1b[K" + shorten(printable(message), min(columns(), 120) - 1), end="", file=sys.stderr, flush=True)


def choose(choices: Sequence[T], listing: str, question: str) -> T:
    """Ask for one of the choices, which `listing` numbers from 1."""
    print(f"{listing}\n{question} [1] ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    number = line.strip() or "1"
    if not line or not number.isdecimal() or not 1 <= int(number) <= len(choices):
        raise UsageError(f"Nothing was chosen. Answer with a number from 1 to {len(choices)}.")
    return choices[int(number) - 1]
