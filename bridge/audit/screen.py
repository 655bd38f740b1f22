"""The report as text, cut to fit one screen."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice

from ..pricing import money
from ..system import terminal
from ..system.wording import rounded
from .attribution.misses import CACHE_MISS
from .findings import SHORT_TITLES, Theme
from .report import Report
from .sources.kinds import LABELS, RESULTS, UNEXPLAINED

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
        elif rows > 1:
            rows -= 1
        else:
            break
    return text


def all_findings(report: Report, closing: Sequence[str] = ()) -> str:
    blocks = []
    for theme in report.themes:
        rows = [(money.cents(each.usd), rounded(each.tokens), report.case(each)) for each in theme.findings]
        costliest = {each.subject: each for each in reversed(theme.findings)}  # whose advice stands for its like
        advice = dict.fromkeys(each.advice for each in theme.findings if each is costliest[each.subject])
        table = terminal.table(("Cost", "Tokens", "Costliest case"), rows, right={0, 1}, shrink=2)
        blocks.append("\n".join([_headline(report, theme), *map(terminal.wrap, advice), table]))
    return "\n\n".join([*(blocks or ["No findings."]), "\n".join([*_small_print(report), *closing])])


def _height() -> int:
    """One line less than the window, which also shows the next prompt."""
    lines = _USUAL_HEIGHT
    if os.environ.get("LINES", "").isdecimal():
        lines = int(os.environ["LINES"])
    elif sys.stdout.isatty():
        lines = os.get_terminal_size(sys.stdout.fileno()).lines or lines
    return min(lines, _TALLEST) - 1


def _text(report: Report, rows: int, themes: int, closing: Sequence[str]) -> str:
    top = [
        _paragraph(f"{report.total_shown}: {terminal.shorten(report.title, 40)} ({report.extent})", "bold"),
        *_kinds(report),
    ]
    blocks = top, [*_sources(report, rows)], [*_findings(report, themes)], [*_small_print(report), *closing]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _width() -> int:
    return min(terminal.columns(), _WIDEST)


def _kinds(report: Report) -> Iterator[str]:
    if report.total:
        known = [(LABELS[kind], usd) for kind in report.kinds if kind != UNEXPLAINED and (usd := report.usd(kind))]
        if len(known) > _MOST_KINDS + 1:
            known[_MOST_KINDS:] = [("the rest", sum((usd for _, usd in known[_MOST_KINDS:]), Decimal(0)))]
        known.append((LABELS[UNEXPLAINED], report.usd(UNEXPLAINED)))
        # A label and its share stay on one line.
        line = ", ".join(f"{label} {report.share(usd)}".replace(" ", "\xa0") for label, usd in known)
        yield terminal.wrap(line[:1].upper() + line[1:]).replace("\xa0", " ")


def _sources(report: Report, limit: int) -> Iterator[str]:
    rows = list(islice(report.rows(RESULTS), min(limit, sys.maxsize)))
    if not rows:
        return
    header = ["Files, commands, tools", "Loads", "Tokens", "Guess", "Entering", "Carried", "Total"]
    cells = [[terminal.shorten(report.shown(row), _WIDEST - 50), *row.figures()] for row in rows]
    shown = [0, 1, 2, 3, 4, 5, 6] if _width() >= 76 else [0, 1, 2, 3, 6] if _width() >= 56 else [0, 6]
    table = [[line[column] for column in shown] for line in (header, *cells)]
    yield terminal.table(table[0], table[1:], right=range(1, 7), shrink=0)
    remarks = ["~ partly estimated."] if any(row.is_estimated for row in rows) and 2 in shown else []
    if report.guessed:
        guessed, measured = rounded(report.guessed), rounded(report.measured)
        remarks.append(f"Size × loads would guess {guessed} tokens of files; {measured} entered.")
    if remarks:
        yield _paragraph(" ".join(remarks), "dim")


def _findings(report: Report, limit: int) -> Iterator[str]:
    worthwhile = [theme for theme in report.themes if theme.worth_fixing]
    for theme in worthwhile[:limit]:
        first = theme.findings[0]
        yield _headline(report, theme)
        most = "Most: " * (len(theme.findings) > 1 or first.times > 1)
        words = (terminal.shorten(word, _width() - 8) for word in report.case(first).split(" "))
        yield terminal.wrap(most + " ".join(words), "  ")
        yield terminal.wrap(first.advice, "  ")
    remarks = []
    if worthwhile[limit:]:
        remarks.append(f"Also {_in_short(worthwhile[limit:])} (see --findings).")
    if trifles := [theme for theme in report.themes if not theme.worth_fixing]:
        remarks.append(f"Not worth fixing: {_in_short(trifles, 'minor ')}.")
    if not report.themes:
        remarks.append("No findings: nothing here is worth fixing.")
    if remarks:
        yield terminal.wrap(" ".join(remarks))


def _headline(report: Report, theme: Theme) -> str:
    share = f" ({report.share(theme.usd)})" if theme.usd else ""
    times = f", {theme.times:,} times" * (theme.times > 1)
    return _paragraph(f"{money.dollars(theme.usd)}{share} {theme.title}{times}", "yellow")


def _in_short(themes: list[Theme], misses: str = "") -> str:
    by_kind: dict[str, Decimal] = defaultdict(Decimal)
    for theme in themes:
        by_kind[theme.findings[0].kind] += theme.usd or 0
    titles = SHORT_TITLES | {CACHE_MISS: misses + SHORT_TITLES[CACHE_MISS]}  # which can be in both lists
    return ", ".join(f"{titles[kind]} {money.cents(usd) if usd else '(no price)'}" for kind, usd in by_kind.items())


def _small_print(report: Report) -> Iterator[str]:
    yield from map(terminal.wrap, report.notes)
    yield _paragraph(report.catalog.age(), "dim")


def _paragraph(text: str, style: str) -> str:
    return "\n".join(terminal.paint(line, style) for line in terminal.wrap(text).split("\n"))
