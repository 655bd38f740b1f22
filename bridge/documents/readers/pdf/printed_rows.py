"""Writes a table as Markdown if its rows are those on the page, and otherwise as it is printed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_NUMBER = re.compile(r"[-−+(]?[$€£¥]? ?\d[\d.,/:-]*%?\)?")
_QUANTITY = re.compile(rf"{_NUMBER.pattern}(?: ?\S{{1,3}})?")  # with a unit
_MARKS = re.compile(r"</?\w+>|[\s*\\|~`_]")


class Run(NamedTuple):
    """Text that is printed in one piece. The origin is the top left corner of the page."""

    middle: float
    left: float
    width: float
    height: float
    text: str


def markdown(block: Any, page: Any) -> str:
    header = [cell.text for cell in block.header or ()]
    rows = [[cell.text for cell in row] for row in block.rows or ()]
    if block.bbox:
        lines = printed_lines(_runs_in(block.bbox, page.text_items))
        if not rows_match([header, *rows], lines):
            return fenced(aligned(lines))
    if not header and _starts_with_header(rows):
        header = rows.pop(0)
    columns = max(map(len, [header, *rows]))
    return "\n".join(_row(cells, columns) for cells in [header, ["---"] * columns, *rows])


def fenced(lines: Sequence[str]) -> str:
    text = "\n".join(line.rstrip() for line in lines)
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}" if text.strip() else ""


def printed_lines(runs: Sequence[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = []
    for run in sorted(runs):
        if lines and run.middle - lines[-1][0].middle < 0.35 * max(run.height, lines[-1][0].height):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def rows_match(rows: Sequence[Sequence[str]], lines: Sequence[Sequence[Run]]) -> bool:
    """Whether what is printed on one line is in one row, and no row holds two lines of figures."""
    texts = [_MARKS.sub("", "".join(row)) for row in rows]
    cells = [{_MARKS.sub("", cell) for cell in row} for row in rows]
    at = 0
    for line in lines:
        pieces = [_MARKS.sub("", run.text) for run in line]
        figures = [piece for piece in pieces if _NUMBER.fullmatch(piece)]
        if len(pieces) < 3 and len(figures) < 2:
            continue
        order = (index % len(rows) for index in range(at, at + len(rows)))  # the next row is the likeliest
        found = next((index for index in order if all(piece in texts[index] for piece in pieces)), None)
        if found is None:
            if figures and line is not lines[0]:
                return False
            continue
        at = found
        if sum(_shares_cell(figure, rows[at]) for figure in figures if figure not in cells[at]) >= 2:
            return False
    return True


def aligned(lines: Sequence[Sequence[Run]]) -> list[str]:
    """Lines of text in which each run stands about where it does on the page."""
    runs = [run for line in lines for run in line]
    margin = min(run.left for run in runs)
    letter = max(2.0, sum(run.width for run in runs) / sum(len(run.text) for run in runs))
    texts = []
    for line in lines:
        text = ""
        for run in line:
            text = text.ljust(round((run.left - margin) / letter)) + run.text + " "
        texts.append(text)
    return texts


def _starts_with_header(rows: Sequence[Sequence[str]]) -> bool:
    """Words over figures. liteparse knows a header only by its type or its rules."""
    return len(rows) > 1 and not any(map(_NUMBER.fullmatch, rows[0])) and any(map(_QUANTITY.fullmatch, rows[1]))


def _shares_cell(figure: str, row: Sequence[str]) -> bool:
    return any(
        figure in words and len(words) > 1 and all(map(_NUMBER.fullmatch, words)) for words in map(str.split, row)
    )


def _runs_in(box: Any, items: Sequence[Any]) -> list[Run]:
    left, right, top, bottom = box.x - 2, box.x + box.width + 2, box.y, box.y + box.height
    runs = (Run(item.y + item.height / 2, item.x, item.width, item.height, item.text.strip()) for item in items)
    return [
        run for run in runs if run.text and top <= run.middle <= bottom and left <= run.left + run.width / 2 <= right
    ]


def _row(cells: Sequence[str], columns: int) -> str:
    padded = [*cells, *[""] * (columns - len(cells))]
    return "| " + " | ".join(cell.replace("|", "\\|").replace("\n", " ") for cell in padded) + " |"
