"""Shortening a text to its start, its end and the errors between them."""

from __future__ import annotations

import re

from .steps import CUT

# The first finds what tools print when they fail. The second also finds code and prose, and gets what room is left.
_FAILURES = (
    r"FAIL|ERROR|FATAL|Traceback|(?:Error|Exception|error|fatal|panic)(?:\[\w+\]| \w+\d)?:|not ok |[✗✘✕]",
    r"(?:[Ff]ail(?:ed|ure|ing)|[Ee]rrors?|denied|refused|[Tt]imed out|not found|fault|[Aa]ssert\w*)\b",
)
_LONGEST_ERROR = 300
_ONLY_ERRORS = 400  # in so few characters, errors come before the start and the end


def shorten(text: str, longest: int, mark: str = CUT, *, errors: bool = False) -> str:
    """Keeps about `longest` characters. `mark` stands at the first cut."""
    if len(text) <= longest:
        return text
    kept: list[str] = []
    if errors and longest:
        room = longest if longest <= _ONLY_ERRORS else longest // 2
        ends = (longest - room) * 2 // 5, len(text) - (longest - room) * 3 // 5
        kept = _errors(text, len(_head(text, ends[0])), len(text) - len(_tail(text, len(text) - ends[1])), room)
    longest -= sum(len(line) + len(CUT) + 2 for line in kept)
    head, tail = _head(text, max(0, longest) * 2 // 5), _tail(text, max(0, longest) * 3 // 5)
    between = [part for line in kept if line not in head and line not in tail for part in (line, CUT)]
    return "\n".join(filter(None, [head, mark, *between, tail]))


def _errors(text: str, start: int, end: int, room: int) -> list[str]:
    lines: dict[str, int] = {}  # with where each first stands
    for pattern in _FAILURES:
        position = start
        while found := re.compile(pattern).search(text, position, end):
            position = text.find("\n", found.end(), end) + 1 or end
            begin = text.rfind("\n", 0, found.start()) + 1
            begin = max(begin, found.start() - _LONGEST_ERROR // 3) if position - begin > _LONGEST_ERROR else begin
            line = text[begin : min(position, begin + _LONGEST_ERROR)].rstrip()
            if line not in lines:
                if len(line) + len(CUT) + 2 > room:
                    line = line[: max(0, room - len(CUT) - 2)] * (not lines)
                    return sorted(filter(None, [*lines, line]), key=lambda line: lines.get(line, 0))
                lines[line], room = begin, room - len(line) - len(CUT) - 2
    return sorted(lines, key=lines.__getitem__)


def _head(text: str, size: int) -> str:
    """Up to the end of a line, or else of a word."""
    return text[: next((end for end in (text.rfind(gap, size // 2, size) for gap in "\n ") if end > 0), size)]


def _tail(text: str, size: int) -> str:
    starts = (text.find(gap, len(text) - size, len(text) - size // 2) + 1 for gap in "\n ")
    return text[next(filter(None, starts), len(text) - size) :]
