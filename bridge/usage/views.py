"""A usage report as a table and as data."""

from __future__ import annotations

import re
from pathlib import PureWindowsPath

from ..pricing import money
from ..pricing.catalog import Catalog
from ..pricing.rates import ZERO
from ..system import file_names, terminal, wording
from ..transcripts.agents import AGENTS
from . import notes, periods
from .history import Report
from .periods import PERIODS
from .selection import END_OF_TIME, Selection
from .summary import Question, Row, merged

MOST_ROWS = 40
_ENOUGH = 30  # characters of a path or name, which can give up its middle
_TITLES = {"week": "Week from", "pr": "Pull request"}
_FOLDERS = ("project", "source")
FIGURES = ("requests", "input", "output", "cache_read", "cache_write", "cache_write_1h", "web_searches", "usd")


def fields(question: Question) -> list[str]:
    return [*question.columns, *FIGURES, "unpriced", "last_day"]


def figures(row: Row) -> dict[str, object]:
    counts = row.tokens.requests, *_kinds(row).values(), row.tokens.cache_write_1h, row.tokens.web_searches
    values = dict(zip(FIGURES, (*counts, row.usd)))
    return {**values, "unpriced": sorted(row.unpriced), "last_day": row.last_day}


def as_data(report: Report, catalog: Catalog) -> dict[str, object]:
    question, summary, gaps = report.question, report.summary, report.gaps
    return {
        "rows": [dict(zip(question.columns, row.names)) | figures(row) for row in summary.rows],
        "total_usd": summary.total.usd or ZERO,
        "unpriced": sorted(summary.total.unpriced),
        "total": figures(summary.total),
        **({"this_conversation": figures(report.current)} if report.current else {}),
        "since": question.selection.first if question.selection.since else None,
        "until": None if question.selection.until == END_OF_TIME else question.selection.last,
        "time_zone": periods.zone(),
        "missing_output": {"tokens": summary.missing_output, "usd": summary.missing_usd},
        "lost_requests": sum(report.loss.requests.values()),
        "damaged_lines": gaps.damaged,
        "unknown_records": gaps.unknown,
        "unreadable": gaps.unreadable,
        "notes": notes.of(report),
        "price_data": catalog.provenance(),
    }


def as_text(report: Report, catalog: Catalog, *, whole: bool) -> str:
    if not report.summary.rows:
        return "\n".join(map(terminal.wrap, [_nothing(report.question), *notes.of(report)]))
    remarks = []
    if current := report.current:
        remarks.append(
            f"This conversation: {_dollars(current)} for {wording.count(current.tokens.requests, 'request')}."
        )
    remarks += notes.of(report)
    zone = f" Times are in {periods.zone()}." if _is_dated(report.question) else ""
    basis = f"Dollars are what the tokens cost at list prices, not what a subscription costs.{zone} {catalog.age()}"
    footer = [terminal.paint(line, "dim") for line in terminal.wrap(basis).split("\n")]
    return "\n".join([_table(report, whole), "", *map(terminal.wrap, remarks), *footer])


def _table(report: Report, whole: bool) -> str:
    """In the first form that fits: token counts in full, rounded or added up; then short names; then costs alone."""
    columns = report.question.columns
    named = [row._replace(names=tuple(name or "(none)" for name in row.names)) for row in report.summary.rows]
    rows = [*_shown(named, columns, whole), _labelled("Total", columns, [report.summary.total])]
    titles = [_TITLES.get(column, column.capitalize()) for column in columns]
    forms = (_in_full, _name), (_rounded, _name), (_added_up, _name), (_added_up, _short_name), (None, _short_name)
    for counts, names in forms:
        # Costs line up before their "+", except in the last form, which may be stacked.
        padded = bool(counts and report.summary.total.unpriced)
        shown = [{"Requests": f"{row.tokens.requests:,}", **counts(row)} if counts else {} for row in rows]
        cells = [
            [*map(names, columns, row.names), *own.values(), _dollars(row, padded)] for row, own in zip(rows, shown)
        ]
        header = [*titles, *shown[0], "Cost" + " " * padded]
        widths = [max(map(len, column)) for column in zip(header, *cells)]
        elastic = columns.index("project") if "project" in columns else widths.index(max(widths[: len(columns)]))
        if sum(widths) + 2 * len(widths) - 2 - max(0, widths[elastic] - _ENOUGH) <= terminal.columns():
            break
    return terminal.table(header, cells, right=range(len(columns), len(header)), shrink=elastic)


def _shown(rows: list[Row], columns: list[str], whole: bool) -> list[Row]:
    """The latest periods or else the costliest rows, and one row for the rest."""
    if whole or len(rows) <= MOST_ROWS + 1:
        return rows
    more = f"{len(rows) - MOST_ROWS:,} more (--all)"
    if set(columns) & set(PERIODS):
        return [_labelled(more, columns, rows[:-MOST_ROWS]), *rows[-MOST_ROWS:]]
    return [*rows[:MOST_ROWS], _labelled(more, columns, rows[MOST_ROWS:])]


def _labelled(label: str, columns: list[str], rows: list[Row]) -> Row:
    return merged((label, *[""] * (len(columns) - 1)), rows)


def _kinds(row: Row) -> dict[str, int]:
    tokens = row.tokens
    written = tokens.cache_write_5m + tokens.cache_write_1h
    return {"Input": tokens.input, "Output": tokens.output, "Cache read": tokens.cache_read, "Cache write": written}


def _in_full(row: Row) -> dict[str, str]:
    return {kind: f"{count:,}" for kind, count in _kinds(row).items()}


def _rounded(row: Row) -> dict[str, str]:
    return {kind: wording.rounded(count) for kind, count in _kinds(row).items()}


def _added_up(row: Row) -> dict[str, str]:
    return {"Tokens": wording.rounded(sum(_kinds(row).values()))}


def _dollars(row: Row, padded: bool = False) -> str:
    return money.cents(row.usd) + ("+" if row.unpriced and row.usd is not None else " " * padded)


def _name(column: str, name: str) -> str:
    if column == "agent":
        return AGENTS[name].title if name in AGENTS else name
    return file_names.short(name, ()) if column in _FOLDERS else name


def _short_name(column: str, name: str) -> str:
    if column == "project":
        return PureWindowsPath(name).name or name  # which splits at either slash
    if column == "model":
        return re.sub(r"^claude-|-20\d{6}$", "", name)
    return name[:13] if column == "conversation" else _name(column, name)


def _is_dated(question: Question) -> bool:
    return bool(set(question.by) & set(PERIODS)) or question.selection.is_dated


def _nothing(question: Question) -> str:
    selection = question.selection
    if selection.project and selection == Selection(project=selection.project):
        return f"No conversation was started in {selection.project}. `leadline usage --by project` lists the projects."
    if selection != Selection():
        return "No requests match. Widen or leave out --since, --until, --agent and --project."
    folders = ", ".join(str(agent.folders()[0]) for agent in AGENTS.values())
    variables = ", ".join(agent.variable for agent in AGENTS.values())
    return (
        f"No requests were found in {folders}. If an agent keeps its files elsewhere, name the folder in the "
        f"`sources` setting, or set the agent's own variable: {variables}."
    )
