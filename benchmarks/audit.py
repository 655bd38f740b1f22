"""`audit` beside ccusage, which totals the same history and attributes none of it.

The history and ccusage's command are those of the `spend` suite. The audit must print the history's exact number of
requests. A first run has no stored results, and a next run has all of them. One conversation is the largest Claude
Code transcript in 10 MB of history, with advice from the stored results of the others, beside ccusage on all 10 MB.
Memory is the peak of the largest process.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path

from tests.rig import Home

from .measure import Row, costs, memory, race, slash, terminal
from .spend import ccusage, history


def rows(home: Home, large: bool) -> Iterator[Row]:
    yield from _everything(home, "10 MB", 10)
    yield from _one_conversation(home)
    yield from _everything(home, "1 GB", 1000, held=True)
    if large:
        yield from _everything(home, "10 GB", 10_000, held=True, runs=1)
    size, megabytes = ("1 GB", 1000) if large else ("100 MB", 100)
    yield from _everything(home, f"one {size} file", megabytes, one_file=True, held=large)


def _everything(home: Home, size: str, megabytes: int, *, one_file=False, held=False, runs=3) -> Iterator[Row]:
    history(home, megabytes, one_file=one_file)
    usage = json.loads(home.leadline("usage", "--by", "agent", "--json").stdout)
    expect = f"{sum(row['requests'] for row in usage['rows']):,} requests"
    store = Path(home.env["LEADLINE_HOME"], "cache/audit.sqlite3")
    peer, first, again = race(
        home,
        ccusage("cacheReadTokens"),
        terminal("audit", "--all", expect=expect, before=lambda: store.unlink(missing_ok=True)),
        terminal("audit", "--all", expect=expect),
        runs=runs,
        warm_up=runs > 1,
    )
    yield costs(f"audit --all, {size}, first run", first, peer, "ccusage", 2 if held else None)
    yield costs(f"audit --all, {size}, next run", again, peer, "ccusage")
    yield memory(f"audit --all, {size}, first run", first, 100)


def _one_conversation(home: Home) -> Iterator[Row]:
    transcript = max(home.path.glob(".claude/projects/*/*.jsonl"), key=os.path.getsize)
    commands = {
        "audit": terminal("audit", transcript, expect="Total $"),
        "/leadline:audit": slash(home, "audit", "", transcript, expect="Total $"),
        "audit --html": terminal("audit", transcript, "--html", expect="audit.html"),
    }
    peer, *timings = race(home, ccusage("cacheReadTokens"), *commands.values())
    for name, timing in zip(commands, timings):
        yield costs(f"{name}, one conversation", timing, peer, "ccusage")
