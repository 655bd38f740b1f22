"""A usage report as a table and as data."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from datetime import date

from ... import terminal, wording
from ...pricing import money
from ...pricing.catalog import Catalog, overrides_file
from ...pricing.rates import ZERO
from ...transcripts import places
from ...transcripts.conversation import AGENTS, UNKNOWN_MODEL
from . import periods
from .history import Report
from .summary import PERIODS, Question, Row, merged

MOST_ROWS = 40
FIGURES = ("requests", "input", "output", "cache_read", "cache_write", "cache_write_1h", "web_searches", "usd")


def fields(question: Question) -> list[str]:
    return [*question.columns, *FIGURES, "unpriced", "last_day"]


def figures(row: Row) -> dict[str, object]:
    tokens = row.tokens
    written = tokens.cache_write_5m + tokens.cache_write_1h
    counts = tokens.requests, tokens.input, tokens.output, tokens.cache_read, written, tokens.cache_write_1h
    values = dict(zip(FIGURES, (*counts, tokens.web_searches, row.usd)))
    return {**values, "unpriced": sorted(row.unpriced), "last_day": row.last_day}


def as_data(report: Report, catalog: Catalog) -> dict[str, object]:
    question, summary, gaps = report.question, report.summary, report.gaps
    return {
        "rows": [dict(zip(question.columns, row.names)) | figures(row) for row in summary.rows],
        "total_usd": summary.total.usd or ZERO,
        "unpriced": sorted(summary.total.unpriced),
        "total": figures(summary.total),
        **({"this_conversation": figures(report.current)} if report.current else {}),
        "since": None if question.since == date.min else question.since,
        "until": None if question.until == date.max else question.until,
        "time_zone": periods.zone(),
        "damaged_lines": gaps.damaged,
        "unknown_records": gaps.unknown,
        "unreadable": gaps.unreadable,
        "notes": notes(report),
        "price_data": catalog.provenance(),
    }


def as_text(report: Report, catalog: Catalog, *, whole: bool) -> str:
    if not report.summary.rows:
        return "\n".join(map(terminal.wrap, [_nothing(report.question), *notes(report)]))
    remarks = []
    if current := report.current:
        remarks.append(
            f"This conversation: {_dollars(current).strip()} for {wording.count(current.tokens.requests, 'request')}."
        )
    remarks += notes(report)
    zone = f" Days are in {periods.zone()}." if _is_dated(report.question) else ""
    basis = f"Dollars are what the tokens cost at list prices, not what a subscription costs.{zone} {catalog.age()}"
    footer = [terminal.paint(line, "dim") for line in terminal.wrap(basis).split("\n")]
    return "\n".join([_table(report, whole), "", *map(terminal.wrap, remarks), *footer])


def notes(report: Report) -> list[str]:
    """All that the figures leave out or assume."""
    summary, gaps, found = report.summary, report.gaps, []
    if named := summary.total.unpriced - {UNKNOWN_MODEL}:
        found.append(
            f"Left out of the dollars (+), for want of a price: {_some(named)}. "
            f"Run `leadline prices refresh`, or give a price in {overrides_file()}."
        )
    if UNKNOWN_MODEL in summary.total.unpriced:
        found.append("Left out of the dollars (+): requests whose model was not recorded, such as OpenCode's titles.")
    if modes := [f"{model} ({mode})" for model, mode in summary.at_standard_rates]:
        found.append(f"At standard rates, since none are listed for the mode that was used: {_some(modes)}.")
    if summary.searches_unpriced:
        found.append(f"Web searches are left out, since no fee is listed for {_some(summary.searches_unpriced)}.")
    if gaps.damaged:
        found.append(f"Skipped {_spread(gaps.damaged, 'damaged line')}. Any usage there is left out.")
    if gaps.unknown:
        found.append(f"Left out the usage of {_spread(gaps.unknown, 'unknown record')}. A newer Leadline may read it.")
    if gaps.unreadable:
        found.append(f"Could not read {_some(gaps.unreadable, 3)}. Check for damage, and check the permissions.")
    return found + report.notes


def _table(report: Report, whole: bool) -> str:
    rows, columns = report.summary.rows, report.question.columns
    blank = ("",) * len(columns)
    if not whole and len(rows) > MOST_ROWS + 1:
        more = f"{len(rows) - MOST_ROWS:,} more (--all)"
        if set(columns) & set(PERIODS):
            rows = [merged((more, *blank[1:]), rows[:-MOST_ROWS]), *rows[-MOST_ROWS:]]
        else:
            rows = [*rows[:MOST_ROWS], merged((more, *blank[1:]), rows[MOST_ROWS:])]
    rows = [*rows, report.summary.total._replace(names=("Total", *blank[1:]))]
    names = [[_name(column, name) for column, name in zip(columns, row.names)] for row in rows]
    header = [{"week": "Week from"}.get(column, column.capitalize()) for column in columns]
    widest = max(range(len(columns)), key=lambda place: max(len(row[place]) for row in names))
    room = terminal.columns() - sum(min(30, max(len(row[place]) for row in names)) + 2 for place in range(len(columns)))
    marked = bool(report.summary.total.unpriced)
    cells = [
        [*named, *_counts(row, room), _dollars(row) if marked else _dollars(row).strip()]
        for named, row in zip(names, rows)
    ]
    header += ["Requests", *(("Input", "Output", "Cache read", "Cache write") if room >= 58 else ("Tokens",)), "Cost"]
    return terminal.table(header, cells, right=range(len(columns), len(header)), shrink=widest)


def _counts(row: Row, room: int) -> list[str]:
    """In full where there is room, else rounded, else added up."""
    tokens = row.tokens
    kinds = [tokens.input, tokens.output, tokens.cache_read, tokens.cache_write_5m + tokens.cache_write_1h]
    if room >= 78:
        return [f"{count:,}" for count in (tokens.requests, *kinds)]
    return [f"{tokens.requests:,}", *map(wording.rounded, kinds if room >= 58 else [sum(kinds)])]


def _dollars(row: Row) -> str:
    return money.cents(row.usd) + ("+" if row.unpriced and row.usd is not None else " ")


def _name(column: str, name: str) -> str:
    if column == "agent":
        return AGENTS.get(name, name)
    home = os.path.expanduser("~")
    return "~" + name[len(home) :] if column == "project" and (name + os.sep).startswith(home + os.sep) else name


def _is_dated(question: Question) -> bool:
    return bool(set(question.by) & set(PERIODS)) or (question.since, question.until) != (date.min, date.max)


def _nothing(question: Question) -> str:
    if question != Question(question.by):
        return "No requests match. Widen or leave out --since, --until, --agent and --project."
    folders = ", ".join(str(roots[0]) for roots in places.folders().values())
    return (
        f"No requests were found in {folders}. If an agent keeps its files elsewhere, set its own variable: "
        "CLAUDE_CONFIG_DIR, CODEX_HOME, OPENCODE_DB or PI_CODING_AGENT_DIR."
    )


def _spread(by_file: Mapping[str, int], noun: str) -> str:
    return f"{wording.count(sum(by_file.values()), noun)} in {_some(by_file, 1)}"


def _some(names: Collection[str], most: int = 12) -> str:
    shown: Sequence[str] = sorted(names)[:most]
    return ", ".join(shown) + (f" and {len(names) - most:,} more (see --json)" if len(names) > most else "")
