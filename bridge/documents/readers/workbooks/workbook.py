"""A workbook's reading: each sheet as a table, or as a CSV file if it is large, and the list of all cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress

from ...model import LargeSheet
from ..collector import Collector, has_text
from ..markdown import markup
from ..markdown.tables import fill_mark
from ..reading import Reading, SheetFile
from . import side_files
from .addresses import column_name
from .sheets import Sheet

_MAX_TITLE_ROWS = 8
_FIRST_ROWS, _LAST_ROWS = 10, 3  # that the Markdown shows of a large sheet; totals are often at the end
_LONGEST_COLUMN_NAME = 200
_MARKS = {
    "~~": "struck, and stands between ~~",
    "[hidden: ": "hidden",
    "[covered]": "covered",
    "[fill: ": "only a colour",
}
_MARK = re.compile("|".join(map(re.escape, _MARKS)))


def reading_of(
    sheets: Iterable[Sheet], collector: Collector, after: Sequence[str] = (), names: Iterable[tuple[str, str]] = ()
) -> Reading:
    """Takes one sheet at a time, so that its pictures are weighed alone. `names` are the defined names' formulas."""
    cells: list[str] = []
    blocks, files = [], []
    worded = False
    for place, sheet in enumerate(sheets, 1):
        cells += side_files.cell_lines(sheet)
        _add_colours(sheet)
        _repeat_merged(sheet, collector)
        if sheet.is_large:
            summary, file = _summary(sheet, f"sheet-{place}.csv", collector)
            files.append(file)
        content = markup.join([*(summary if sheet.is_large else _tables(sheet)), *sheet.below])
        pictorial = collector.weigh(content)
        worded = worded or has_text(content) or any(sheet.remarks)
        state = " (hidden)" if sheet.hidden else ""
        state += " (mainly pictures)" if pictorial else "" if content or any(sheet.remarks) else " (empty)"
        blocks += [markup.heading(2, f"Sheet: {sheet.name}{state}"), content, *sheet.remarks]
        if sheet.hidden or sheet.hidden_rows.intersection(sheet.numbers()):
            collector.note("Hidden sheets, rows and columns are included, and marked as hidden.")
        if sheet.uncomputed:
            collector.lose("Some formulas have no stored result, so their cells show the formula and not a value.")
    reading = collector.reading(markup.join([*blocks, *after]) if worded or after else "")
    defined = [markup.one_line(f"Name {name}: {{={formula}}}") for name, formula in names if formula]
    listing = "\n".join([side_files.CELLS_LEGEND, *defined, *cells, ""]) if cells and reading.markdown else ""
    return reading.replace(cells=listing, sheet_files=files)


def _add_colours(sheet: Sheet) -> None:
    """Marks the empty cells whose fill says something: those among the rows and columns of text, and in a legend."""
    if not sheet.fills:
        return
    numbers = sheet.numbers()
    texts = Counter(column for row in map(sheet.row, numbers) for column in compress(range(len(row)), row))
    used = {*texts, *(at for rows, columns in sheet.merged if sheet.cell(rows.start, columns.start) for at in columns)}
    # A fill that most of a column's text also has is the column's own. One such cell may be just the header.
    bands = {key for key, count in sheet.filled_texts.items() if count > 1 and 2 * count >= texts[key[0]]}
    uses = Counter(each for fills in sheet.fills.values() for each in fills.items())
    for rows, columns in sheet.merged:
        for number in filter(sheet.fills.__contains__, rows):
            fills, first = sheet.fills[number], (rows.start, columns.start)
            sheet.fills[number] = {at: fills[at] for at in fills if at not in columns or (number, at) == first}
    for number in filter(sheet.fills.__contains__, numbers or list(sheet.fills)):
        for column, fill in sheet.fills[number].items():
            is_legend = uses[column, fill] == 1 and sheet.cell(number, column + 1)
            if not numbers or is_legend or (column in used and (column, fill) not in bands):
                sheet.put(number, column, fill_mark(fill))


def _repeat_merged(sheet: Sheet, collector: Collector) -> None:
    for rows, columns in sheet.merged:
        if text := sheet.cell(rows.start, columns.start):
            for number in rows[1:]:
                if sheet.row(number) and not sheet.cell(number, columns.start):
                    sheet.put(number, columns.start, text)
                    collector.note("A cell that is merged over several rows is repeated in each, so count it once.")


def _summary(sheet: Sheet, file: str, collector: Collector) -> tuple[list[str], SheetFile]:
    numbers = sheet.numbers()
    titles = _title_rows(sheet, numbers)
    columns = _used_columns(sheet, numbers[titles:])
    first = [sheet.cell(numbers[titles], column) for column in columns]
    has_header = _is_header(first)
    names = [markup.one_line(text)[:_LONGEST_COLUMN_NAME] * has_header for text in first]
    names = _flag_hidden([name or column_name(column) for name, column in zip(names, columns)], columns, sheet)
    header = _distinct(["row", *names, *["hidden row"] * bool(sheet.hidden_rows)])
    data = numbers[titles + has_header :]
    marks = Counter(mark for number in data for mark in set(_MARK.findall(" ".join(sheet.row(number)))))
    for note in markup.notes_on(" ".join(marks)):
        collector.note(note)
    shown = [*numbers[: titles + has_header + _FIRST_ROWS], *numbers[-_LAST_ROWS:]]
    blocks = [
        f"This sheet is large, so only its first and last rows are here. All {len(data):,} rows of data are in the "
        f"file beside this one whose name ends in `{file}`, unrounded and with their row numbers. Compute from that.",
        *(f"In {count:,} of those rows a cell is {_MARKS[mark]}." for mark, count in sorted(marks.items())),
        "\n".join(_lines(sheet, shown, _used_columns(sheet, numbers), framed=True)),
    ]
    save = partial(side_files.save_csv, sheet, header, data, columns)
    return blocks, SheetFile(LargeSheet(sheet.name, len(data), tuple(header), file), save)


def _is_header(cells: list[str]) -> bool:
    """Whether the row could be a header: it has a word, and its only numbers are years or dates."""
    numbers = [text for text in cells if text and not any(map(str.isalpha, text))]
    return len(numbers) < sum(map(bool, cells)) and all(
        re.fullmatch(r"(19|20)\d\d(-\d\d-\d\d)?", each) for each in numbers
    )


def _distinct(names: list[str]) -> list[str]:
    return [f"{name} ({count + 1})" if (count := names[:at].count(name)) else name for at, name in enumerate(names)]


def _tables(sheet: Sheet) -> Iterator[str]:
    """Empty rows and columns are left out, and a title above the header stands above the table."""
    numbers = sheet.numbers()
    titles = 0 if sheet.uncomputed else _title_rows(sheet, numbers)
    for number in numbers[:titles]:
        yield markup.paragraph("".join(sheet.row(number))) + " (hidden row)" * (number in sheet.hidden_rows)
    if numbers := numbers[titles:]:
        # A formula means nothing without the addresses that it names.
        yield "\n".join(_lines(sheet, numbers, _used_columns(sheet, numbers), framed=sheet.uncomputed))


def _title_rows(sheet: Sheet, numbers: list[int]) -> int:
    """Leading rows of one cell, above a row that could be a header: one whose cells are mostly words."""
    for count, number in enumerate(numbers[: _MAX_TITLE_ROWS + 1]):
        filled = [text for text in sheet.row(number) if text]
        if len(filled) > 1:
            return count if len(filled) > 2 or all(any(map(str.isalpha, text)) for text in filled) else 0
    return 0


def _lines(sheet: Sheet, numbers: list[int], used: list[int], framed: bool) -> Iterator[str]:
    """A frame is the column letters and row numbers."""
    gapless = used[-1] == len(used) - 1
    width = len(used) + framed
    if framed:
        yield markup.table_head(["", *_flag_hidden([column_name(column) for column in used], used, sheet)], width)
    for number in numbers:
        row = sheet.row(number)
        cells = list(
            map(markup.cell, row[: len(used)] if gapless else (row[column] for column in used if column < len(row)))
        )
        if number in sheet.hidden_rows:
            cells[-1] += " (hidden row)"
        if framed:
            yield markup.table_row([str(number + 1), *cells], width)
        elif number == numbers[0]:
            yield markup.table_head(_flag_hidden(cells + [""] * (width - len(cells)), used, sheet), width)
        else:
            yield markup.table_row(cells, width)


def _used_columns(sheet: Sheet, numbers: list[int]) -> list[int]:
    used: set[int] = set()
    for row in map(sheet.row, numbers):
        used.update(compress(range(len(row)), row))
    return sorted(used)


def _flag_hidden(cells: list[str], columns: list[int], sheet: Sheet) -> list[str]:
    return [
        f"{text} (hidden column)".strip() if at in sheet.hidden_columns else text for text, at in zip(cells, columns)
    ]
