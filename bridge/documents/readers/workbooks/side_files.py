"""The files beside a workbook's Markdown, which cost nothing until the model looks into them."""

from __future__ import annotations

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..markdown import markup
from .addresses import address, moved
from .sheets import MAX_FORMULAS, Sheet

CELLS_LEGEND = "Each line is one row: a cell's address, what it shows, and {=its formula}."
_RUNS_AS_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]*(?:E[+-]\d+)?$)")


def cell_lines(sheet: Sheet) -> Iterator[str]:
    """Every cell of the sheet. Of a large sheet, whose cells are in its CSV file, only the formulas."""
    name = markup.one_line(sheet.name)
    if sheet.is_large:
        for column, formulas in sorted(sheet.formulas.items()):
            for text, first, last in formulas:
                filled = f", filled down to {address(last, column)}" if last > first else ""
                if sheet.cell(first, column) != "[covered]":
                    yield f"{name}!{address(first, column)}: {{={markup.one_line(text)}}}{filled}"
    else:
        yield from (f"{name}!{line}" for line in _rows(sheet))
    if sheet.formulas_left < 0:
        yield f"{name}: {-sheet.formulas_left:,} formulas are not listed, past the limit of {MAX_FORMULAS:,}."


def _rows(sheet: Sheet) -> Iterator[str]:
    rows = defaultdict(dict, {number: dict(enumerate(sheet.row(number))) for number in sheet.numbers()})
    for column, formulas in sheet.formulas.items():
        for text, first, last in formulas:
            for number in range(first, last + 1):
                shown, formula = rows[number].get(column, ""), moved(text, number - first, 0)
                if shown != "[covered]":
                    rows[number][column] = f"{shown * (shown != f'={formula}')} {{={formula}}}"
    for number, cells in sorted(rows.items()):
        listed = (f"{address(number, at)}: {markup.one_line(text)}" for at, text in sorted(cells.items()) if text)
        yield " | ".join(listed)


def save_csv(sheet: Sheet, header: Sequence[str], numbers: Sequence[int], columns: Sequence[int], target: Path) -> None:
    """Each line begins with its row's number in the sheet, and ends with whether it is hidden if any row is."""
    width = columns[-1] + 1
    with target.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, header))
        for number in numbers:
            row = sheet.row(number)
            row += [""] * (width - len(row))
            hidden = ["TRUE" if number in sheet.hidden_rows else "FALSE"] if sheet.hidden_rows else []
            writer.writerow([number + 1, *[_as_text(row[column]) for column in columns], *hidden])


def _as_text(value: str) -> str:
    """A spreadsheet that opens the file must not run a cell's text as a formula."""
    return "'" + value if value[:1] in "=@+-\t\r" and _RUNS_AS_FORMULA.match(value) else value
