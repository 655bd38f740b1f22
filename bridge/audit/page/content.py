"""What the page shows. Figures arrive worded, as the terminal words them; numbers are only for drawing and sorting."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal
from itertools import islice
from typing import Any

from ...pricing import money
from ...system import terminal
from ...system.wording import count, rounded
from ...transcripts.agents import AGENTS
from .. import auditor
from ..auditor import Audited, Conversation, Thread
from ..findings import Located, Theme
from ..report import COMPARED, Report, Row, title_of, told_apart
from ..savings import settings
from ..savings.advice import Saving
from ..sources.kinds import BOTTOM_UP, LABELS, MEANINGS, OUTPUT, RESULTS, TOOL, UNEXPLAINED, Source
from ..timeline import MOST_POINTS, Point
from ..totals import dollars

Json = dict[str, Any]
MOST_SOURCES, MOST_CASES, _MOST_ADDED = 2000, 3, 4
_LONGEST_LABEL = 56  # characters of a band's name
# Drawing a transcript means reading it again. Those that findings link to are drawn, and then the costliest until
# the page has this many points, or this many bytes have been read.
MOST_DRAWN_POINTS, _MOST_DRAWN_BYTES = 10_000, 200_000_000


def of(report: Report) -> Json:
    sized, drawn = report.result_tokens(), _to_draw(report)
    charts = {}
    for number, (thread, part) in enumerate(drawn.items(), 1):
        terminal.progress(f"Drawing contexts: {number} of {len(drawn)}")
        charts[thread] = _chart(report, part)
    terminal.progress()
    guess = f"File size × loads, which other tools report, would guess {rounded(report.guessed)} tokens for all files; "
    return {
        "title": report.title,
        "extent": report.extent,
        "figures": _figures(report),
        "adviceHeading": report.advice_heading(),
        "savings": [_saving(report, saving) for saving in report.advice.savings],
        "declined": list(map(report.declined, report.advice.declined)),
        "periods": {"columns": ["Period", *COMPARED], "rows": report.comparison()},
        "kinds": [_kind(report, kind) for kind, cost in report.kinds.items() if cost.total or kind == UNEXPLAINED],
        "sources": [_source(report, row) for row in islice(report.rows(RESULTS), MOST_SOURCES)],
        "sourceCount": sum(kind in RESULTS for kind, _ in report.ranked),
        "guess": f"{guess}{rounded(report.measured)} entered the context." if report.guessed else "",
        "themes": [_theme(report, theme) for theme in report.themes],
        "conversations": [_conversation(report, each, charts) for each in report.audit.conversations],
        "warnings": report.notes,
        "notes": [
            f"Of the tokens in results, {rounded(sized['measured'])} are the measured growth of a prompt, "
            f"{rounded(sized['split'])} are shares of one, and {rounded(sized['estimated'])} are estimated (~).",
            report.catalog.age(),
        ],
    }


def _to_draw(report: Report) -> dict[Thread, Audited]:
    linked = {case.thread for theme in report.themes for case in theme.cases[:MOST_CASES]}
    parts = [part for each in report.audit.conversations for part in each.parts if OUTPUT in part.kinds]
    chosen: dict[Thread, Audited] = {}
    points = size = 0
    for part in sorted(parts, key=lambda part: -part.cost):
        thread = part.transcript.agent, part.about.thread
        if thread not in chosen and (thread in linked or (points < MOST_DRAWN_POINTS and size < _MOST_DRAWN_BYTES)):
            chosen[thread] = part
            points, size = points + min(part.requests, MOST_POINTS), size + part.transcript.size
    return chosen


def _figures(report: Report) -> list[tuple[str, str, str]]:
    parts = {"on files, commands and tools": report.usd(*RESULTS), "extra for cache misses": report.missed}
    total = (report.total_shown, "", "in all, at list prices")
    return [total, *((money.dollars(usd), report.share(usd), label) for label, usd in parts.items() if report.total)]


def _saving(report: Report, saving: Saving) -> Json:
    agent = AGENTS[saving.agent].title
    return {
        "title": f"{saving.title} in {agent}",
        "saves": money.dollars(saving.saves_usd),
        "share": f"{saving.share:.{int(saving.share < Decimal('0.02'))}%} of {agent}",
        "detail": saving.detail,
        "basis": f"Assumed: {saving.assumption}" if saving.assumption else "Exact: the same requests, priced again.",
        "where": report.where(saving),
        "paste": settings.to_paste(saving.agent, saving.settings),
    }


def _kind(report: Report, kind: str) -> Json:
    usd = report.usd(kind)
    return {
        "kind": kind,
        "name": LABELS[kind],
        "meaning": MEANINGS[kind],
        "usd": float(usd),
        "cost": money.cents(usd),
        "share": report.share(usd),
    }


def _source(report: Report, row: Row) -> Json:
    name, amounts = report.shown((row.kind, row.name)), (row.entering_usd, row.carried_usd, row.usd)
    return {"cells": [name, *row.figures()], "values": [name, row.loads, row.tokens, *(float(n or 0) for n in amounts)]}


def _theme(report: Report, theme: Theme) -> Json:
    shown, rest = theme.cases[:MOST_CASES], theme.findings[MOST_CASES:]
    others = money.cents(sum((each.usd for each in rest if each.usd), Decimal(0)) if theme.usd else None)
    return {
        "title": theme.title,
        "cost": money.cents(theme.usd),
        "share": report.share(theme.usd),
        "times": count(theme.times, "time") if theme.times > 1 else "",
        "worthFixing": theme.worth_fixing,
        "advice": theme.findings[0].advice,
        "cases": list(map(_case, shown)),
        "rest": {"cost": others, "detail": f"{len(rest):,} more, which --findings lists"} if rest else None,
    }


def _case(case: Located) -> Json:
    finding = case.finding
    several = f"{count(finding.times, 'case')}. " * (finding.times > 1)
    alone = f"{several}The costliest, {money.cents(finding.case_usd)}: " * (finding.case_usd != finding.usd)
    link = {"conversation": finding.conversation, "thread": case.thread[1], "request": case.request}
    return {"cost": money.cents(finding.usd), "detail": alone + finding.detail, "call": finding.call, "link": link}


def _conversation(report: Report, conversation: Conversation, charts: dict[Thread, Json]) -> Json:
    kinds: Counter[str] = Counter()
    for part in conversation.parts:
        kinds.update(part.kinds)
    own_first = sorted(conversation.parts, key=lambda part: (part.about.thread != conversation.id, -part.cost))
    threads = dict.fromkeys((conversation.agent, part.about.thread) for part in own_first)
    usd = dollars(conversation.cost) if conversation.cost or not report.audit.totals.unpriced else None
    return {
        "id": conversation.id,
        "title": title_of(conversation),
        "agent": AGENTS[conversation.agent].title,
        "project": conversation.project,
        "first": min(part.about.first for part in conversation.parts),
        "last": max(part.about.last for part in conversation.parts),
        "requests": conversation.requests,
        "subagents": conversation.subagents,
        "usd": float(usd or 0),
        "cost": money.cents(usd),
        "kinds": [f"{LABELS[kind]} {money.cents(dollars(cost))}" for kind, cost in kinds.most_common() if cost],
        "charts": [charts[thread] for thread in threads if thread in charts and charts[thread]["requests"]],
    }


def _chart(report: Report, part: Audited) -> Json:
    line = auditor.timeline(part, report.audit.selection, report.catalog)
    points = line.points
    present = {source for point in points for source, size in point.tokens.items() if size}
    order = [*((kind, "") for kind in BOTTOM_UP), *reversed(part.featured)]
    names = dict(zip(part.featured, told_apart(list(map(report.shown, part.featured)), _LONGEST_LABEL)))
    drawn = dollars(sum(point.cost for point in points))
    name = f"Subagent: {part.about.title or part.about.thread}" if part.about.parent else "Main conversation"
    return {
        "thread": part.about.thread,
        "name": f"{name} ({count(line.requests, 'request')}, {money.cents(drawn if drawn else None)})",
        "stride": line.stride,
        "requests": [point.request for point in points],
        "times": [point.time for point in points],
        "series": [
            {**_series(part, source, names), "tokens": [point.tokens[source] for point in points]}
            for source in order
            if source in present
        ],
        "added": [_added(report, point) for point in points],
        "cost": [float(dollars(point.cost - point.premium)) for point in points],
        "premium": [float(dollars(point.premium)) for point in points],
        "costs": [money.dollars(dollars(point.cost) if point.cost else None) for point in points],
        "misses": [point.cause and f"{money.dollars(dollars(point.premium))} extra: {point.cause}" for point in points],
        "compactions": [point.request for point in points if point.compacted],
    }


def _added(report: Report, point: Point) -> list[tuple[int, str]]:
    ranked = [(size, source) for source, size in point.added.most_common() if size]
    named = [(size, report.shown(source) or LABELS[source[0]]) for size, source in ranked[:_MOST_ADDED]]
    rest = sum(size for size, _ in ranked[_MOST_ADDED:])
    return [*named, (rest, "the rest")] if rest else named


def _series(part: Audited, source: Source, names: dict[Source, str]) -> Json:
    kind, name = source
    if name:
        return {"kind": kind, "featured": True, "name": names[source]}
    others = kind != TOOL and any(kind == featured for featured, _ in part.featured)
    return {"kind": kind, "featured": False, "name": "other " * others + LABELS[kind], "meaning": MEANINGS[kind]}
