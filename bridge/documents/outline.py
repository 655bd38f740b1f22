"""Opens a long document with its headings and their line numbers, so that the model reads only the part it needs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..system.wording import clipped

LONG = 20_000  # characters; a shorter document is cheaper to read whole than to look things up in
MOST_ENTRIES = 80
LONGEST_TITLE = 70

_LANDMARK = re.compile(r"^(?:(#{1,6}) +(\S.*)|<!-- page (\d+)\b.*|(`{3,}).*)$", re.MULTILINE)


class Entry(NamedTuple):
    line: int
    level: int  # higher is deeper; 0 for a page
    title: str
    page: int | None


def with_outline(markdown: str) -> str:
    if len(markdown) < LONG:
        return markdown
    entries = _choose(_landmarks(markdown), markdown.count("\n"))
    if len(entries) < 2:
        return markdown
    head, foot = ["<!-- outline: line numbers in this file -->"], ["<!-- end of outline -->", ""]
    shift = len(head) + len(entries) + len(foot)
    return "\n".join([*head, *_lines(entries, shift), *foot, markdown])


def _landmarks(markdown: str) -> list[Entry]:
    """Headings and page markers. Only a line feed ends a line, as in the tools that will read the file."""
    found: list[Entry] = []
    line, position, page, fence = 1, 0, None, ""
    for match in _LANDMARK.finditer(markdown):
        line += markdown.count("\n", position, match.start())
        position = match.start()
        if match[3]:
            page, fence = int(match[3]), ""
            found.append(Entry(line, 0, f"page {page}", None))
        elif match[4]:
            fence = "" if fence and match[0].rstrip().startswith(fence) else fence or match[4]
        elif not fence:
            title = match[2].replace("**", "").strip()
            found.append(Entry(line, _rank(match[1], title), title, page))
    return found


def _rank(marks: str, title: str) -> int:
    """A PDF's levels are guessed from the size of the type, so a number such as 4.15.2 says more."""
    number = re.match(r"\d+((?:\.\d+)+)\.? ", title)
    return len(marks) + (6 * number[1].count(".") if number else 0)


def _choose(landmarks: list[Entry], lines: int) -> list[Entry]:
    """The highest levels of heading that fit, and page markers where a long stretch has no heading."""
    repeats = Counter(entry.title for entry in landmarks)
    headings = [entry for entry in landmarks if entry.level and repeats[entry.title] <= 3]  # not running heads
    chosen: list[Entry] = []
    for level in sorted({entry.level for entry in headings}):
        deeper = [entry for entry in headings if entry.level <= level]
        if len(deeper) > MOST_ENTRIES and len(chosen) >= MOST_ENTRIES // 8:
            break
        chosen = deeper
    chosen = chosen[:: len(chosen) // (MOST_ENTRIES + 1) + 1]
    entries: list[Entry] = []
    stretch, last = max(200, lines // 20), 1
    for entry in sorted(chosen + [entry for entry in landmarks if not entry.level]):
        if entry.level or entry.line - last >= stretch or not (chosen or entries):
            entries.append(entry)
            last = entry.line
    return entries


def _lines(entries: list[Entry], shift: int) -> Iterator[str]:
    above: list[int] = []
    for entry in entries:
        if entry.level:
            above = [level for level in above if level < entry.level]
        title = clipped(entry.title, LONGEST_TITLE)
        yield f"{'  ' * len(above)}- line {entry.line + shift}: {title}" + (
            f" (page {entry.page})" if entry.page else ""
        )
        if entry.level:
            above.append(entry.level)
