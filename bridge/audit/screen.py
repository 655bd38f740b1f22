"""The report as text, cut to fit one screen."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence

from .. import terminal
from ..pricing import money
from ..wording import count
from .findings import Theme
from .report import Report, Row
from .sources import LABELS, RESULTS, UNEXPLAINED

_USUAL_HEIGHT, _TALLEST, _WIDEST = 24, 40, 120
_FEWEST_ROWS, _MOST_ROWS = 4, 15
_MOST_KINDS = 6


def summary(report: Report, top: int | None = None, closing: Sequence[str] = ()) -> str:
    """With `top`, that many sources and every finding worth fixing, however long that gets."""
    worthwhile = sum(theme.worth_fixing for theme in report.themes)
    if top is not None:
        return _text(report, top, worthwhile, closing)
    height, rows, themes = _height(), _MOST_ROWS, worthwhile
    while (text := _text(report, rows, themes, closing)).count("\n") >= height:
        if rows > max(_FEWEST_ROWS, 2 * themes):
            rows -= 1
        elif themes > 1:
            themes -= 1
        else:
            break
    return text


def all_findings(report: Report, closing: Sequence[str] = ()) -> str:
    blocks = []
    for theme in report.themes:
        rows = [(money.cents(each.usd), each.times, tokens(each.tokens), each.detail) for each in theme.findings]
        advice = dict.fromkeys(each.advice for each in theme.findings)
        table = terminal.table(("Cost", "Times", "Tokens", "Costliest case"), rows, right={0, 1, 2}, shrink=3)
        blocks.append("\n".join([_headline(report, theme), *map(terminal.wrap, advice), table]))
    return "\n\n".join([*(blocks or ["No findings."]), "\n".join([*_small_print(report), *closing])])


def tokens(number: int) -> str:
    for scale, unit in (10**9, "B"), (10**6, "M"), (10**3, "K"):
        if number >= scale * 0.9995:
            return f"{number / scale:.{int(number < 9.95 * scale)}f}{unit}"
    return str(number)


def _height() -> int:
    """One line less than the window, which also shows the next prompt."""
    lines = _USUAL_HEIGHT
    if os.environ.get("LINES", "").isdecimal():
        lines = int(os.environ["LINES"])
    elif sys.stdout.isatty():
        lines = os.get_terminal_size(sys.stdout.fileno()).lines or lines
    return min(lines, _TALLEST) - 1


def _text(report: Report, rows: int, themes: int, closing: Sequence[str]) -> str:
    top = [terminal.paint(terminal.shorten(f"{report.total_shown}: {report.scope}", _width()), "bold"), *_kinds(report)]
    blocks = top, [*_sources(report, rows)], [*_findings(report, themes)], [*_small_print(report), *closing]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _width() -> int:
    return min(terminal.columns(), _WIDEST)


def _kinds(report: Report) -> Iterator[str]:
    if report.total:
        known = [(LABELS[kind], usd) for kind, usd in report.kinds if kind != UNEXPLAINED and usd]
        if len(known) > _MOST_KINDS + 1:
            known[_MOST_KINDS:] = [("the rest", sum((usd for _, usd in known[_MOST_KINDS:]), report.total * 0))]
        known.append((LABELS[UNEXPLAINED], dict(report.kinds)[UNEXPLAINED]))
        # A label and its share stay on one line.
        line = ", ".join(f"{label} {report.share(usd)}".replace(" ", "\xa0") for label, usd in known)
        yield terminal.wrap(line[:1].upper() + line[1:]).replace("\xa0", " ")


def _sources(report: Report, limit: int) -> Iterator[str]:
    rows = [row for row in report.sources if row.kind in RESULTS][:limit]
    if not rows:
        return
    header = ["Files, commands, tools", "Loads", "Tokens", "Guess", "Entering", "Carried", "Total"]
    cells = [_cells(report, row) for row in rows]
    shown = [0, 1, 2, 3, 4, 5, 6] if _width() >= 76 else [0, 2, 3, 6] if _width() >= 48 else [0, 6]
    table = [[line[column] for column in shown] for line in (header, *cells)]
    yield terminal.table(table[0], table[1:], right=range(1, 7), shrink=0)
    guess = report.guess()
    remarks = ["~ partly estimated."] if any(line[2].startswith("~") for line in cells) and 2 in shown else []
    if guess["guess_tokens"]:
        figures = f"{tokens(guess['guess_tokens'])} for all files, measured {tokens(guess['measured_tokens'])}"
        remarks.append(f"Guess is size × accesses: {figures}.")
    if remarks:
        yield _dim(" ".join(remarks))


def _cells(report: Report, row: Row) -> list[str]:
    name = {"command": "$ {}", "tool": "{} (tool)", "mcp": "{} (MCP)"}.get(row.kind, "{}").format(report.shown(row))
    mark = "~" * row.is_estimated
    guess = tokens(row.guess_tokens) if row.guess_tokens else ""
    dollars = map(money.cents, (row.entering_usd, row.carried_usd, row.usd))
    return [terminal.shorten(name, _WIDEST - 50), f"{row.loads:,}", mark + tokens(row.tokens), guess, *dollars]


def _findings(report: Report, limit: int) -> Iterator[str]:
    worthwhile = [theme for theme in report.themes if theme.worth_fixing]
    for theme in worthwhile[:limit]:
        first = theme.findings[0]
        yield _headline(report, theme)
        yield "  " + terminal.shorten(terminal.printable("Most: " * (theme.times > 1) + first.detail), _width() - 2)
        yield terminal.wrap(first.advice, "  ")
    remarks = []
    if more := len(worthwhile) - limit:
        remarks.append(f"{count(more, 'more finding')}: see --findings.")
    if trifles := [theme for theme in report.themes if not theme.worth_fixing]:
        remarks.append(f"Not worth fixing: {', '.join(_trifles(trifles))}.")
    if not report.themes:
        remarks.append("No findings: nothing here is worth fixing.")
    if remarks:
        yield terminal.wrap(" ".join(remarks))


def _headline(report: Report, theme: Theme) -> str:
    cost = f"{money.dollars(theme.usd)} {f'({share})' if (share := report.share(theme.usd)) else ''}".strip()
    times = f", {theme.times:,} times" * (theme.times > 1)
    return terminal.paint(terminal.shorten(f"{cost} {theme.title}{times}", _width()), "yellow")


def _trifles(themes: list[Theme]) -> Iterator[str]:
    by_kind: dict[str, list[Theme]] = {}
    for theme in themes:
        by_kind.setdefault(theme.findings[0].kind, []).append(theme)
    for kind, group in by_kind.items():
        usd = [theme.usd for theme in group if theme.usd is not None]
        yield f"{_TRIFLES[kind]} {money.cents(sum(usd[1:], usd[0]))}"


_TRIFLES = {
    "cache_miss": "small cache misses",
    "duplicate": "identical re-loads",
    "large_result": "large results",
    "prefix": "the prefix",
    "read_after_write": "read-backs",
}


def _small_print(report: Report) -> Iterator[str]:
    yield from map(terminal.wrap, report.notes)
    yield _dim(report.catalog.age())


def _dim(text: str) -> str:
    return "\n".join(terminal.paint(line, "dim") for line in terminal.wrap(text).split("\n"))
