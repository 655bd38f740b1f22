"""What the page shows. Figures arrive worded, as the terminal words them; numbers are only for drawing."""

from __future__ import annotations

from decimal import Decimal
from itertools import islice
from typing import Any

from ...pricing import money
from ...system import terminal
from ...system.wording import count, rounded
from ...transcripts.agents import AGENTS
from .. import auditor
from ..attribution.misses import CACHE_MISS
from ..auditor import Audited
from ..findings import Theme
from ..report import Report, Row
from ..sources.kinds import BOTTOM_UP, LABELS, RESULTS, TOOL, UNEXPLAINED, Source, shown
from ..totals import dollars

Json = dict[str, Any]
MOST_SOURCES, MOST_CASES = 2000, 3


def of(report: Report) -> Json:
    sized = report.result_tokens()
    contexts = []
    for number, audited in enumerate(report.audit.costliest, 1):
        terminal.progress(f"Drawing contexts: {number} of {len(report.audit.costliest)}")
        contexts.append(_context(report, audited))
    terminal.progress()
    return {
        "title": report.title,
        "extent": report.extent,
        "figures": _figures(report),
        "contexts": [context for context in contexts if context["requests"]],
        "kinds": [_kind(report, kind) for kind, cost in report.kinds.items() if cost.total or kind == UNEXPLAINED],
        "sources": [_source(report, row) for row in islice(report.rows(RESULTS), MOST_SOURCES)],
        "sourceCount": sum(kind in RESULTS for kind, _ in report.ranked),
        "themes": [_theme(report, theme) for theme in report.themes],
        "guess": f"Size × accesses would guess {rounded(report.guessed)} tokens for all files; "
        f"{rounded(report.measured)} entered the context.",
        "notes": [
            *report.notes,
            f"Of the tokens in results, {rounded(sized['measured'])} are the measured growth of a prompt, "
            f"{rounded(sized['split'])} are shares of one, and {rounded(sized['estimated'])} are estimated (~).",
            report.catalog.age(),
        ],
    }


def _figures(report: Report) -> list[tuple[str, str, str]]:
    misses = [each.usd for each in report.findings() if each.kind == CACHE_MISS and each.usd]
    parts = {
        "on files, commands and tools": report.usd(*RESULTS),
        "extra for cache misses": sum(misses, Decimal(0)),
        "unexplained": report.usd(UNEXPLAINED),
    }
    total = (report.total_shown, "", "at list prices")
    return [total, *((money.dollars(usd), report.share(usd), label) for label, usd in parts.items() if report.total)]


def _kind(report: Report, kind: str) -> Json:
    usd, carried = report.usd(kind), dollars(report.kinds[kind].carrying)
    return {
        "kind": kind,
        "name": LABELS[kind],
        "entering": float(usd - carried),
        "carried": float(carried),
        "label": f"{money.dollars(usd)} · {report.share(usd)}",
        "detail": f"{money.dollars(usd - carried)} once, {money.dollars(carried)} carried",
    }


def _source(report: Report, row: Row) -> Json:
    return {
        "kind": row.kind,
        "name": report.shown(row),
        "entering": float(row.entering_usd or 0),
        "carried": float(row.carried_usd or 0),
        "cells": row.figures(),
    }


def _theme(report: Report, theme: Theme) -> Json:
    return {
        "title": theme.title,
        "cost": money.dollars(theme.usd),
        "share": report.share(theme.usd),
        "times": count(theme.times, "time") if theme.times > 1 else "",
        "worthFixing": theme.worth_fixing,
        "advice": theme.findings[0].advice,
        "cases": [
            {"cost": money.cents(finding.usd), "detail": report.case(finding), "call": finding.call}
            for finding in theme.findings[:MOST_CASES]
        ],
    }


def _context(report: Report, audited: Audited) -> Json:
    line = auditor.timeline(audited, report.catalog)
    points = line.points
    present = {source for point in points for source, size in point.tokens.items() if size}
    order = [*((kind, "") for kind in BOTTOM_UP), *reversed(audited.featured)]
    return {
        "name": f"{audited.name} · {AGENTS[audited.transcript.agent].title} · {money.dollars(dollars(audited.cost))}",
        "stride": line.stride,
        "requests": [point.request for point in points],
        "times": [point.time for point in points],
        "series": [
            {**_series(report, audited, source), "tokens": [point.tokens[source] for point in points]}
            for source in order
            if source in present
        ],
        "cost": [float(dollars(point.cost - point.premium)) for point in points],
        "premium": [float(dollars(point.premium)) for point in points],
        "costs": [money.dollars(dollars(point.cost)) for point in points],
        "misses": [point.cause and f"{money.dollars(dollars(point.premium))}: {point.cause}" for point in points],
        "compactions": [point.request for point in points if point.compacted],
    }


def _series(report: Report, audited: Audited, source: Source) -> Json:
    kind, name = source
    if name:
        return {"kind": kind, "featured": True, "name": shown(source, report.audit.projects)}
    others = kind != TOOL and any(kind == featured for featured, _ in audited.featured)
    return {"kind": kind, "featured": False, "name": "other " * others + LABELS[kind]}
