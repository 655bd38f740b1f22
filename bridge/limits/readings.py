"""The latest figures that each host was given for its subscription's windows. Standard library only."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..system import files, lines
from ..system.errors import LeadlineError, NewerFormatError
from ..system.terminal import printable
from ..transcripts import times
from ..transcripts.agents import CLAUDE, CODEX, Agent
from . import glance
from .phrases import CLAUDE_MINUTES, WEEK, length

STORE_FORMAT = 1  # of each value that hooks/limits.js stores

# With an API key no rollout has a reading, so the search for one must end.
_MOST_ROLLOUTS = 50
_MOST_LINES = 300  # from the end of each
_TIME_IN_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}(?=-7)")  # a UUIDv7 begins with its time


class Reading(NamedTuple):
    agent: Agent
    name: str  # empty for the plan's own windows; else the host's name for a further limit, such as one model's
    minutes: int | None
    used_percent: float
    resets_at: int | None  # seconds since 1970
    seen_at: int

    @property
    def label(self) -> str:
        return printable(f"{self.name} {length(self.minutes)}".strip()) or "usage"

    @property
    def ends_at(self) -> int:
        """When the window resets or, if the host did not say, the latest that it can."""
        return self.resets_at or self.seen_at + 60 * (self.minutes or WEEK)

    def has_expired(self, now: float) -> bool:
        return self.ends_at <= now


def of(agent: Agent) -> list[Reading]:
    """The plan's own windows come first, from the shortest to the longest."""
    found = _of_claude() if agent is CLAUDE else _of_codex()
    return sorted(found, key=lambda reading: (reading.name, reading.minutes or 0))


def _of_claude() -> list[Reading]:
    found = []
    for store in glance.claude_stores():
        try:
            values = files.read_record(Path(store), STORE_FORMAT) or {}
        except (LeadlineError, OSError):
            continue  # the file is Claude Code's, so its repair is not ours to advise on
        for kind, value in values.items():
            with suppress(KeyError, TypeError, ValueError, AttributeError):
                if value["version"] > STORE_FORMAT:
                    raise NewerFormatError(f"{store} was written by a newer Leadline. Upgrade Leadline.")
                minutes, resets = CLAUDE_MINUTES.get(kind), times.from_text(value.get("resetsAt") or "", 0)
                percent, seen = _percent(value["percentUsed"]), times.from_text(value["seenAt"], 0)
                found.append(Reading(CLAUDE, "" if minutes else kind, minutes, percent, resets or None, seen))
    found.sort(key=lambda reading: reading.seen_at)
    return list({(reading.name, reading.minutes): reading for reading in found}.values())


def _of_codex() -> list[Reading]:
    rollouts = [each for folder in CODEX.folders() for each in CODEX.find(CODEX.name, folder, [])]
    rollouts = [rollout for rollout in rollouts if rollout.path.endswith(".jsonl")]  # Codex compresses only old ones
    rollouts.sort(key=lambda rollout: rollout.modified, reverse=True)
    latest: dict[str, list[Reading]] = {}  # by the limit's name
    for rollout in rollouts[:_MOST_ROLLOUTS]:
        if "" in latest and rollout.modified // 10**9 < latest[""][0].seen_at:
            break
        with suppress(OSError, LeadlineError):
            for windows in _in_rollout(rollout.path):
                name = windows[0].name
                if name not in latest or windows[0].seen_at > latest[name][0].seen_at:
                    latest[name] = windows
                if not name:
                    break
    return [reading for windows in latest.values() for reading in windows]


def _in_rollout(path: str) -> Iterator[list[Reading]]:
    """The windows of each reply, the last reply first.

    A fork repeats its parent's events under new times, so the search ends at a turn that is older than the thread.
    """
    started = _TIME_IN_ID.search(os.path.basename(path))
    in_turn: list[list[Reading]] = []
    with open(path, "rb") as file:
        for _, line in islice(lines.backwards(file, file.seek(0, os.SEEK_END)), _MOST_LINES):
            if b'"rate_limits"' in line:
                in_turn += filter(None, [_windows(lines.decode(line) or {})])
            elif in_turn and (turn := re.search(rb'"turn_id": ?"([\w-]+)"', line)):
                began = _TIME_IN_ID.match(turn[1].decode())
                if began and started and began[0] < started[0]:
                    return
                yield from in_turn
                in_turn = []
    yield from in_turn


def _windows(record: dict[str, Any]) -> list[Reading]:
    """Which window is `primary` differs between plans, so they are known by their length."""
    try:
        limits, seen = record["payload"]["rate_limits"], times.from_text(record["timestamp"], 0)
        is_plan = limits.get("limit_id") in (None, "codex")
        name = "" if is_plan else str(limits.get("limit_name") or limits["limit_id"])
        return [
            Reading(
                CODEX,
                name,
                int(window.get("window_minutes") or 0) or None,
                _percent(window["used_percent"]),
                times.from_milliseconds(1000 * int(window.get("resets_at") or 0), 0) or None,
                seen,
            )
            for window in (limits.get("primary"), limits.get("secondary"))
            if window and seen
        ]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return []


def _percent(value: float) -> float:
    if not (math.isfinite(value) and value >= 0):
        raise ValueError(value)
    return value
