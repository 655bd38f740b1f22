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
_TOP_OF_PAGE = 8  # lines after its marker, which leaves room for a running head
_MOST_REPEATS = 3  # a title that recurs more often is a running head

_LANDMARK = re.compile(r"^(?:(?:<!-- bookmark: )?(#{1,6}) +(\S.*)|<!-- page (\d+)\b.*|(`{3,}).*)$", re.MULTILINE)


class Entry(NamedTuple):
    line: int
    level: int  # higher is deeper; 0 for a page
    title: str
    page: int | None
    opens_page: bool = False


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
    page_line = -_TOP_OF_PAGE
    for match in _LANDMARK.finditer(markdown):
        line += markdown.count("\n", position, match.start())
        position = match.start()
        if match[3]:
            page, page_line, fence = int(match[3]), line, ""
            found.append(Entry(line, 0, f"page {page}", None))
        elif match[4]:
            fence = "" if fence and match[0].rstrip().startswith(fence) else fence or match[4]
        elif not fence:
            title = match[2].replace("**", "").removesuffix("-->").strip()
            found.append(Entry(line, len(match[1]), title, page, opens_page=line - page_line <= _TOP_OF_PAGE))
    return found


def _choose(landmarks: list[Entry], lines: int) -> list[Entry]:
    """The highest levels of heading that fit, and page markers where a long stretch has no heading."""
    repeats = Counter(entry.title for entry in landmarks)
    headings = [entry for entry in landmarks if entry.level and repeats[entry.title] <= _MOST_REPEATS]
    chosen: list[Entry] = []
    for level in sorted({entry.level for entry in headings}):
        down_to = [entry for entry in headings if entry.level <= level]
        if len(down_to) > MOST_ENTRIES:
            chosen += _weightiest(down_to, level, lines, MOST_ENTRIES - len(chosen))
            break
        chosen = down_to
    entries: list[Entry] = []
    stretch, last = max(200, lines // 20), 1
    for entry in sorted(chosen + [entry for entry in landmarks if not entry.level]):
        if entry.level or entry.line - last >= stretch or not (chosen or entries):
            entries.append(entry)
            last = entry.line
    return entries


def _weightiest(headings: list[Entry], level: int, lines: int, room: int) -> list[Entry]:
    """Of a level that does not fit whole: those that open a page, as a statement or a chapter does, or a long part."""
    ends = [*(entry.line for entry in headings[1:]), lines]
    weights = {
        entry: (end - entry.line) * (4 if entry.opens_page else 1)
        for entry, end in zip(headings, ends)
        if entry.level == level
    }
    # Where all weigh the same, they are taken from all through the document.
    spread = set(list(weights)[:: len(weights) // (room + 1) + 1])
    return sorted(weights, key=lambda entry: -weights[entry] * (1.5 if entry in spread else 1))[:room]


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
