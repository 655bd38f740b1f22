"""Turns lines in reading order into paragraphs, headings, list items, code and tables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from ...markdown import markup
from ..content.model import UNKNOWN, Word
from ..tables.geometry import Table
from . import headings, inline
from .headings import Bookmark, Heading
from .lines import Line
from .order import Item, Placed

BULLETS = "•◦▪‣⁃∙·➢➤►▶▸▹❖⋄–—-" + UNKNOWN
_TELLING_SIGNS = "☐☒☑□✓✔✗✘●○■▫◆♦*"  # these also start an item, and are kept, since they may say which is chosen
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-z]|[ivx]{1,5})[.)]|\d{3}\.|\(?[A-Z]\)|\[\d{1,3}\]")
_SENTENCE_ENDS = tuple(".:;!?。：！？")
_MEANINGFUL = markup.STRUCK | markup.HIDDEN | markup.COVERED
_DEEPEST_LIST = 5
_USUAL_LEADING = 1.3  # sizes of the type, from one baseline to the next
_WIDEST_LEADING = 2.6
_SHORTEST_FULL_LINE = 12  # sizes


class _Joint(Enum):
    RUNS_ON = "the line was wrapped"
    NEW_LINE = "the line was ended"
    NEW_BLOCK = "there is space between, or the type changes"


class _Row(NamedTuple):
    """A line in its column. `start`, `end` and `limit` grow in the direction of reading."""

    line: Line
    start: float
    end: float
    limit: float  # where the column ends
    column: int
    first: Word
    last: Word
    is_code: bool
    is_bold: bool


class Written(NamedTuple):
    blocks: list[str | Heading]
    lines: list[list[Word]]  # the words of each line of Markdown, outside tables


def write(
    columns: Sequence[Sequence[Item]], writer: inline.Writer, bookmarks: Sequence[Bookmark], body_size: float
) -> Written:
    page = _Page(columns, writer, body_size)
    titles = headings.bookmarked([row.line for row in page.rows], bookmarks, from_right=writer.from_right)
    group: list[_Row] = []
    joints: list[_Joint] = []
    for item in page.items:
        joint = _Joint.NEW_BLOCK
        if isinstance(item, _Row) and group:
            here, before = titles.get(id(item.line)), titles.get(id(group[-1].line))
            joint = page.joint(group, item) if not (here or before) else _Joint.RUNS_ON if here is before else joint
        if joint is _Joint.NEW_BLOCK and group:
            page.add(group, joints, titles.get(id(group[0].line)))
            group, joints = [], []
        if isinstance(item, _Row):
            group.append(item)
            joints.append(joint)
        else:
            page.written.blocks.append(_table(item.table, writer))
    if group:
        page.add(group, joints, titles.get(id(group[0].line)))
    return page.written


class _Page:
    def __init__(self, columns: Sequence[Sequence[Item]], writer: inline.Writer, body_size: float) -> None:
        self.writer, self.body_size, self.written = writer, body_size, Written([], [])
        is_typescript = _is_typescript([item for column in columns for item in column if isinstance(item, Line)])
        self.items = [
            row for at, column in enumerate(columns) for row in _rows(column, at, writer.from_right, is_typescript)
        ]
        self.rows = [row for row in self.items if isinstance(row, _Row)]
        self._leading = _leadings(self.rows)
        self._indents: list[float] = []  # of the list items that are open

    def joint(self, group: Sequence[_Row], row: _Row) -> _Joint:
        before, above, line = group[-1], group[-1].line, row.line
        step, size = line.baseline - above.baseline, max(above.size, line.size)
        if before.is_code and row.is_code:
            return _Joint.NEW_LINE if 0 < step < 4 * size and row.column == before.column else _Joint.NEW_BLOCK
        is_full = _is_full(before, row)
        goes_on = row.first.text[:1].islower() and not before.last.text.endswith(_SENTENCE_ENDS)
        if _starts_item(row, before, is_full=is_full):
            return _Joint.NEW_BLOCK
        if step <= 0.3 * size and row.column != before.column:
            return _Joint.RUNS_ON if goes_on and is_full and not _type_changes(before, row) else _Joint.NEW_BLOCK
        is_wrapped = goes_on and is_full and step < (1.4 if _type_changes(before, row) else _WIDEST_LEADING) * size
        if not is_wrapped and self._stands_apart(group, row, is_full=is_full):
            return _Joint.NEW_BLOCK
        is_title = line.size > headings.LARGER * self.body_size and len(group) < headings.MOST_LINES
        if above.has_wide_gap(1) or line.has_wide_gap() or ". . . ." in above.text or "...." in above.text:
            return _Joint.NEW_LINE
        is_long = before.end - before.start > _SHORTEST_FULL_LINE * size
        runs_on = is_title or is_wrapped or (is_long and (is_full or (goes_on and not row.first.monospaced)))
        return _Joint.RUNS_ON if runs_on else _Joint.NEW_LINE

    def _stands_apart(self, group: Sequence[_Row], row: _Row, *, is_full: bool) -> bool:
        """By the space above it, its type or its indent."""
        before, size = group[-1], max(group[-1].line.size, row.line.size)
        leading = self._leading.get(round(before.line.size), _USUAL_LEADING * size)
        if row.line.baseline - before.line.baseline > 1.15 * leading + 0.5 or _type_changes(before, row):
            return True
        if (before.is_bold, before.is_code) != (row.is_bold, row.is_code) and not (is_full and len(group) > 1):
            return True
        is_indented = row.start - before.start > 0.8 * size and not (len(group) == 1 and _marker(before))
        leaves_list = bool(_marker(group[0])) and row.start < group[0].start + 1 and not is_full
        return before.last.text.endswith(_SENTENCE_ENDS) and (is_indented or leaves_list)

    def add(self, group: Sequence[_Row], joints: Sequence[_Joint], bookmark: Bookmark | None) -> None:
        lines: list[list[list[Word]]] = []
        for row, joint in zip(group, joints):
            if joint is not _Joint.RUNS_ON or not lines:
                lines.append([])
            lines[-1].append(row.line.words)
        self.written.lines.extend([word for printed in line for word in printed] for line in lines)
        self.written.blocks.append(self._block(group, lines, bookmark))

    def _block(self, group: Sequence[_Row], lines: list[list[list[Word]]], bookmark: Bookmark | None) -> str | Heading:
        first, marker = group[0], _marker(group[0])
        is_bold = all(row.is_bold for row in group)
        if bookmark or (
            marker not in tuple(BULLETS + _TELLING_SIGNS)
            and headings.is_heading([row.line for row in group], self.body_size, is_bold=is_bold)
        ):
            self._indents = []
            text = self.writer.text([row.line.words for row in group], without=markup.EMPHASIS)
            return Heading(text, first.line.size, is_bold, bookmark)
        if all(row.is_code for row in group) and (len(group) > 1 or len(first.line.words) > 1):
            return _fenced([row.line for row in group])
        is_bullet = bool(marker) and marker in BULLETS
        if is_bullet or marker[:-1].isdigit():
            lines[0][0] = [word for word in lines[0][0] if word is not first.first]
        text = "\n".join(filter(None, map(self.writer.text, lines)))
        if not marker:
            self._indents = []
            return re.sub(r"(?m)^\|", r"\\|", markup.paragraph(text))  # or it would pass for a table's row
        outer = [start for start in self._indents if start < first.start - 0.8 * first.line.size]
        self._indents = [*outer[:_DEEPEST_LIST], first.start]
        return markup.item(text, len(self._indents) - 1, marker if marker[:-1].isdigit() else "")


def _rows(column: Sequence[Item], at: int, from_right: bool, is_typescript: bool) -> Iterator[_Row | Placed]:
    spans = [
        (-item.right, -item.left) if from_right else (item.left, item.right)
        for item in column
        if isinstance(item, Line)
    ]
    ends_by_start: dict[int, list[float]] = {}
    for start, end in sorted(spans, key=lambda span: span[1]):
        ends_by_start.setdefault(round(start), []).append(end)
    ends = sorted(end for _, end in spans)
    for item in column:
        if isinstance(item, Placed):
            yield item
            continue
        words = item.words[::-1] if from_right else item.words
        start, end = (-item.right, -item.left) if from_right else (item.left, item.right)
        is_code = not is_typescript and all(
            word.monospaced and not any(piece.marks & _MEANINGFUL for piece in word.pieces) for word in words
        )
        is_bold = all(word.bold or not word.text[:1].isalnum() for word in words) and any(word.bold for word in words)
        limit = ends[-1 - len(ends) // 8]  # a running head or a long address may stick out
        if len(alike := ends_by_start[round(start)]) > 3 and alike[-3] - start > 2 * _SHORTEST_FULL_LINE * item.size:
            limit = min(limit, alike[-1])  # an indented block may be narrower on both sides
        yield _Row(item, start, end, limit, at, words[0], words[-1], is_code, is_bold)


def _is_typescript(lines: Sequence[Line]) -> bool:
    """A page of prose in a typewriter's face is no listing."""
    typed = " ".join(line.text for line in lines if line.words[0].monospaced and line.words[-1].monospaced)
    if len(typed) < 0.8 * sum(len(line.text) for line in lines) or any(
        line.has_wide_gap(1) for line in lines if line.words[0].monospaced and len(line.words) > 3
    ):
        return False
    return sum(map(typed.count, "(){}[]=_<>/#$\\|")) < 0.015 * len(typed)


def _leadings(rows: Sequence[_Row]) -> dict[int, float]:
    """For each size of type, the usual step from a line that was wrapped to the next."""
    steps: dict[int, list[float]] = {}
    for before, row in zip(rows, rows[1:]):
        step, size = row.line.baseline - before.line.baseline, before.line.size
        is_wrapped = _is_full(before, row) and not before.last.text.endswith(_SENTENCE_ENDS)
        if (
            0.8 * size < step < _WIDEST_LEADING * size
            and is_wrapped
            and row.first.text[:1].isalpha()
            and not row.first.text[0].isupper()
        ):
            steps.setdefault(round(size), []).append(step)
    return {size: sorted(found)[len(found) // 3] for size, found in steps.items() if len(found) > 1}


def _type_changes(before: _Row, row: _Row) -> bool:
    return abs(before.line.size - row.line.size) > 0.12 * max(before.line.size, row.line.size)


def _is_full(row: _Row, following: _Row) -> bool:
    """Whether the next line's first word would not have fitted."""
    word = following.first
    needed = word.size if "\u2e80" <= word.text < "\ua000" else word.right - word.left
    return row.end + needed + row.line.size > row.limit


def _marker(row: _Row) -> str:
    """What makes the line a list item, if it is one."""
    text = row.first.text
    if len(row.line.words) < 2 or row.is_code or any(piece.marks for piece in row.first.pieces):
        return ""
    return text if (len(text) == 1 and text in BULLETS + _TELLING_SIGNS) or _NUMBERED.fullmatch(text) else ""


def _starts_item(row: _Row, before: _Row, *, is_full: bool) -> bool:
    """A dash or a number may also come to stand first when a sentence is wrapped."""
    marker = _marker(row)
    if not marker or (len(marker) == 1 and marker not in "–—-*"):
        return bool(marker)
    return (
        not is_full
        or before.last.text.endswith(_SENTENCE_ENDS)
        or bool(_marker(before))
        or abs(row.start - before.start) > 0.5 * row.line.size
    )


def _fenced(lines: Sequence[Line]) -> str:
    """Each word stands in the column where it is printed."""
    words = [word for line in lines for word in line.words]
    pitch = sorted((word.right - word.left) / max(1, len(word.text)) for word in words)[len(words) // 2] or 1
    margin = min(line.left for line in lines)
    leading = min((after.baseline - before.baseline for before, after in zip(lines, lines[1:])), default=0)
    texts = []
    for above, line in zip([lines[0], *lines], lines):
        text, edge = "", margin
        for word in line.words:
            spaces = min(200, round((word.left - edge) / pitch))
            text, edge = text + " " * max(spaces, bool(text) and word.left - edge > 0.3 * pitch) + word.text, word.right
        texts += [""] * (line.baseline - above.baseline > 1.6 * max(leading, line.size)) + [text]
    text = "\n".join(texts).replace("<!-- page", "<!--  page")
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _table(table: Table[Word], writer: inline.Writer) -> str:
    rows = [[writer.text(cell, without=markup.EMPHASIS) if cell else "" for cell in row] for row in table.rows]
    return markup.table(row[::-1] if writer.from_right else row for row in rows)
