"""The report as text, cut to fit one screen: what to change first, and the total last, where the eye ends."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice, starmap
from pathlib import Path
from typing import NamedTuple

from ..pricing import money
from ..system import file_names, terminal
from ..transcripts.agents import AGENTS
from .findings import Theme
from .report import COMPARED, COMPARED_MEANING, Report, told_apart
from .savings import settings
from .savings.advice import Saving
from .sources.kinds import LABELS, RESULTS, UNEXPLAINED

_USUAL_HEIGHT, _TALLEST, _WIDEST = 24, 40, 120
_HOST_LINES = 8  # that a host keeps for its input box and for what it writes above a command's reply
_MOST_KINDS = 6
_FIGURES_WIDTH = 41  # of the table of sources, beside the names
_NARROW = 60  # columns, below which that table has only the totals


class _Layout(NamedTuple):
    savings: int
    sources: int
    themes: int
    is_roomy: bool = False  # it explains its terms, and gives each note in full


# The first of these that fits the window is used.
_LAYOUTS = (
    *(_Layout(8, *rest, is_roomy=True) for rest in ((15, 6), (12, 4), (8, 3), (6, 2), (5, 2))),
    *starmap(_Layout, ((5, 5, 2), (4, 4, 2), (4, 4, 1), (3, 3, 1), (3, 4, 0), (3, 3, 0), (2, 3, 0), (2, 2, 0))),
    *starmap(_Layout, ((3, 0, 0), (2, 0, 0), (1, 0, 0))),
)


def summary(report: Report, top: int | None, closing: Sequence[str], *, in_host: bool) -> str:
    """With `top`, that many sources and every saving and finding worth having, however long that gets."""
    height = _height() - (_HOST_LINES if in_host else 1)
    whole = _Layout(sys.maxsize, min(top or 0, sys.maxsize), sys.maxsize, is_roomy=True)
    for layout in [whole] if top else _LAYOUTS:
        notes = (
            report.notes if layout.is_roomy else [note.partition(". ")[0].rstrip(".") + "." for note in report.notes]
        )
        text = _joined(
            _savings(report, layout.savings),
            _sources(report, layout),
            _findings(report, layout.themes),
            _periods(report),
            [*_more(report, layout), *_ending(report, notes, closing)],
        )
        if text.count("\n") < height:
            break
    return text


def _more(report: Report, layout: _Layout) -> Iterator[str]:
    advice, worthwhile = report.advice, sum(theme.worth_fixing for theme in report.themes)
    savings, themes = len(advice.savings) - layout.savings, worthwhile - layout.themes
    about_savings = f"{savings} more" if savings > 0 else "what to paste" if advice.savings else "why not"
    about_findings = f"{themes} more worth fixing" if themes > 0 else "all"
    options = [f"--savings ({about_savings})"] * bool(advice.savings or advice.declined)
    yield _paragraph(f"See {', '.join([*options, f'--findings ({about_findings})', '--html'])}.", "dim")


def all_savings(report: Report, closing: Sequence[str]) -> str:
    blocks = [[_paragraph(report.advice_heading(), "bold")]]
    for saving in report.advice.savings:
        lines = [_saving_headline(report, saving), terminal.wrap(saving.detail, "  ")]
        if saving.assumption:
            lines.append(terminal.wrap(f"Assumed: {saving.assumption}", "  "))
        if saving.file:
            lines.append(terminal.wrap(report.where(saving), "  "))
            lines += [f"    {line}" for line in settings.to_paste(saving.agent, saving.settings).splitlines()]
        blocks.append(lines)
    if declined := [terminal.wrap(report.declined(saving), "  ", "    ") for saving in report.advice.declined]:
        blocks.append([_paragraph("Weighed, and not advised", "bold"), *declined])
    return _joined(*blocks, _ending(report, report.notes, closing))


def all_findings(report: Report, closing: Sequence[str]) -> str:
    blocks = []
    for theme in report.themes:
        rows = [
            (money.cents(each.usd), f"{each.times:,}", money.cents(each.case_usd), report.case(each))
            for each in theme.findings
        ]
        costliest = {each.subject: each for each in reversed(theme.findings)}  # whose advice stands for its like
        advice = dict.fromkeys(each.advice for each in theme.findings if each is costliest[each.subject])
        table = terminal.table(("In all", "Cases", "Costliest", "That case"), rows, right={0, 1, 2}, shrink=3)
        blocks.append([_theme_headline(report, theme), *map(terminal.wrap, advice), table])
    return _joined(*(blocks or [["No findings."]]), _ending(report, report.notes, closing))


def _joined(*blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def _height() -> int:
    lines = _USUAL_HEIGHT
    if os.environ.get("LINES", "").isdecimal():
        lines = int(os.environ["LINES"])
    elif sys.stdout.isatty():
        lines = os.get_terminal_size(sys.stdout.fileno()).lines or lines
    return min(lines, _TALLEST)


def _width() -> int:
    return min(terminal.columns(), _WIDEST)


def _savings(report: Report, limit: int) -> Iterator[str]:
    yield _paragraph(report.advice_heading(), "bold")
    for saving in report.advice.savings[:limit]:
        yield _saving_headline(report, saving)
        line = f"  In {_short(saving.file)}: {settings.to_paste(saving.agent, saving.settings)}" if saving.file else ""
        if 0 < len(line) <= _width():
            yield terminal.printable(line)


def _short(path: Path) -> str:
    return file_names.short(str(path), ())


def _saving_headline(report: Report, saving: Saving) -> str:
    title = f"{saving.title} in {AGENTS[saving.agent].title}"
    return _paragraph(f"Save {money.dollars(saving.saves_usd)} ({saving.basis}): {title}", "green")


def _sources(report: Report, layout: _Layout) -> Iterator[str]:
    if not (rows := list(islice(report.rows(RESULTS), layout.sources))):
        return
    shown = [0, 1, 2, 3, 4, 5] if _width() >= _NARROW else [0, 5]
    room = _width() - (_FIGURES_WIDTH if _width() >= _NARROW else len("  $1,234.56"))
    names = told_apart([report.shown((row.kind, row.name)) for row in rows], room)
    header = ["Files, commands, tools", "Loads", "Tokens", "Entering", "Carried", "Total"]
    cells = [header, *([name, *row.figures()] for name, row in zip(names, rows))]
    table = [[line[column] for column in shown] for line in cells]
    yield terminal.table(table[0], table[1:], right=range(1, 6), shrink=0)
    if layout.is_roomy:
        estimated = " ~ is partly estimated." * any(row.is_estimated for row in rows)
        yield _paragraph(f"Entering is paid once; carried, by each later request.{estimated}", "dim")


def _findings(report: Report, limit: int) -> Iterator[str]:
    worthwhile = [theme for theme in report.themes if theme.worth_fixing][:limit]
    for theme in worthwhile:
        worst = max(theme.findings, key=lambda finding: finding.case_usd or 0)
        yield _theme_headline(report, theme)
        alone = f"Costliest, {money.dollars(worst.case_usd)}: " * (worst.case_usd != theme.usd)
        words = (terminal.shorten(word, _width() - 8) for word in report.case(worst).split(" "))
        yield terminal.wrap(alone + " ".join(words), "  ")
        yield terminal.wrap(worst.advice, "  ")


def _theme_headline(report: Report, theme: Theme) -> str:
    share = f" ({report.share(theme.usd)})" if theme.usd else ""
    times = f", {theme.times:,} times" * (theme.times > 1)
    return _paragraph(f"{money.dollars(theme.usd)}{share} {theme.title}{times}", "yellow")


def _periods(report: Report) -> Iterator[str]:
    if rows := report.comparison():
        yield terminal.table(["Period", *COMPARED], rows, right=range(1, len(COMPARED) + 1), shrink=0)
        yield _paragraph(COMPARED_MEANING, "dim")


def _ending(report: Report, notes: list[str], closing: Sequence[str]) -> Iterator[str]:
    yield from map(terminal.wrap, notes)
    yield _paragraph(f"Total {report.total_shown}: {terminal.shorten(report.title, 40)} ({report.extent})", "bold")
    if report.total:
        known = [(LABELS[kind], usd) for kind in report.kinds if kind != UNEXPLAINED and (usd := report.usd(kind))]
        if len(known) > _MOST_KINDS + 1:
            known[_MOST_KINDS:] = [("the rest", sum((usd for _, usd in known[_MOST_KINDS:]), Decimal(0)))]
        known.append((LABELS[UNEXPLAINED], report.usd(UNEXPLAINED)))
        # A label and its share stay on one line.
        line = ", ".join(f"{label} {report.share(usd)}".replace(" ", "\xa0") for label, usd in known)
        yield terminal.wrap(line[:1].upper() + line[1:]).replace("\xa0", " ")
    yield _paragraph(report.catalog.age(), "dim")
    yield from closing


def _paragraph(text: str, style: str) -> str:
    return "\n".join(terminal.paint(line, style) for line in terminal.wrap(text).split("\n"))
