"""Adds an entry that has left the context for good to the totals: its cost to its sources, and any finding."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..sources import origins
from ..sources.kinds import NOTICE, PREFIX, RESULTS, Excerpt, Source
from ..totals import Evidence, Totals, divide
from . import reloads
from .context import ESTIMATED, SPLIT, Entry

LARGE_RESULT, FIXED_PREFIX = "large_result", "prefix"
LARGE, LONG = 2000, 10  # a result of this many tokens, carried by this many requests


def shares(parts: Sequence[Excerpt], text: str) -> list[int]:
    """One result of several commands is divided by their limits on lines, and the rest of its lines evenly."""
    limits = [part.lines for part in parts]
    if not any(limits) or all(limits):
        return limits
    lines = text.count("\n") + 1
    rest = max(lines - sum(limits), lines // 10) // limits.count(0) + 1
    return [limit or rest for limit in limits]


def is_in_every_conversation(first_notice: Source) -> bool:
    """Unlike a file that the first prompt happened to mention."""
    kind, name = first_notice
    return kind == NOTICE or name.endswith(("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "MEMORY.md"))


def add(entries: Iterable[Entry], totals: Totals, time: int) -> None:
    """`time` is that of the last request which carried them."""
    for entry in entries:
        entry.whole = False
        for gain, share in entry.avoidable:
            gain.cost += int((entry.entering + entry.carrying) * share)
            gain.last = time
        if entry.origin is None:
            _add(entry, entry.source, entry.basis, entry.entered, entry.entering, entry.carrying, totals)
            continue
        amounts = (divide(amount, entry.shares) for amount in (entry.entered, entry.entering, entry.carrying))
        for part, tokens, entering, carrying in zip(entry.origin.parts, *amounts):
            _add(entry, part.source, max(entry.basis, SPLIT), tokens, entering, carrying, totals)


def _add(entry: Entry, source: Source, basis: int, tokens: int, entering: int, carrying: int, totals: Totals) -> None:
    if not (tokens or entering or carrying):
        return
    cost = totals.sources.get(source) or totals.of(source)
    cost.entering += entering
    cost.carrying += carrying
    if tokens:
        cost.loads += 1
        cost.tokens += tokens
        if tokens > cost.largest:
            cost.largest = tokens
        if basis == SPLIT:
            cost.split += tokens
        elif basis == ESTIMATED:
            cost.estimated += tokens
        if not entry.priced:
            cost.unpriced += tokens
    size = tokens or entry.tokens // (len(entry.shares) or 1)  # a fork carries what it did not load
    if size > reloads.SMALLEST:
        if entry.finding or source[0] == PREFIX:
            kind, paid = entry.finding or FIXED_PREFIX, entering + carrying
        elif size >= LARGE and entry.requests >= LONG and source[0] in RESULTS:
            kind, paid = LARGE_RESULT, carrying
        else:
            return
        call = origins.call_of(entry.item) if entry.item else ""
        requests = entry.requests + bool(tokens)
        totals.note((kind, *source), Evidence(int(tokens > 0), tokens, paid, paid, size, requests, entry.request, call))
