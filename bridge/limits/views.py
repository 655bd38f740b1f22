"""The limits as text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timezone
from itertools import zip_longest
from pathlib import PurePath

from ..pricing import money
from ..system import terminal, wording
from ..transcripts.agents import CLAUDE, CODEX
from . import glance, phrases, titles
from .windows import Limits, Window

MOST_CONVERSATIONS = 3  # for each agent, so that all fits a window of 24 lines
_SHORT_ID = 8  # characters, which `leadline audit` takes
_SHORTEST_NAME, _LONGEST_NAME, _OTHER_COLUMNS, _SHARE_COLUMN = 12, 60, 23, 8  # widths


def as_data(limits: Limits) -> dict[str, object]:
    return {
        "windows": [_fields(window, limits.now) for window in limits.windows if not window.reading.name],
        "other_limits": [
            {"name": window.reading.name, **_fields(window, limits.now)}
            for window in limits.windows
            if window.reading.name
        ],
        "notes": limits.notes,
    }


def as_text(limits: Limits, here: str = "", *, whole: bool = False) -> str:
    """`here` is the name of the transcript in which the user asked. The windows come last, to stay in view."""
    header = "Agent", "Limit", "Used", "Resets", "As of"
    rows = [_row(window, limits.now) for window in limits.windows]
    parts = [
        _conversations([window for window in limits.windows if window.conversations], here, whole=whole),
        "\n".join(map(terminal.wrap, limits.notes)),
        terminal.table(header, rows, right=[2]) if rows else "",
    ]
    return "\n\n".join(filter(None, parts))


def _fields(window: Window, now: float) -> dict[str, object]:
    reading = window.reading
    return {
        "agent": reading.agent.name,
        "minutes": reading.minutes,
        "used_percent": None if reading.has_expired(now) else reading.used_percent,
        "expired": reading.has_expired(now),
        "resets_at": reading.resets_at and datetime.fromtimestamp(reading.resets_at, timezone.utc),
        "seen_at": datetime.fromtimestamp(reading.seen_at, timezone.utc),
        "usd": window.usd,
        "conversations": [
            {"conversation": use.id, "project": use.project, "usd": use.usd} for use in window.conversations
        ],
    }


def _row(window: Window, now: float) -> list[str]:
    reading = window.reading
    used, resets = phrases.percent(reading.used_percent), "not reported"
    if reading.used_percent >= glance.NEARLY_USED:
        used = terminal.paint(used, "red")
    if reading.has_expired(now):
        used, resets = "expired", f"by {phrases.moment(reading.ends_at, now)}"
    elif reading.resets_at:
        resets = f"{phrases.moment(reading.resets_at, now)}, in {_countdown(reading.resets_at - now)}"
    age = now - reading.seen_at
    seen = "just now" if age < 60 else f"{wording.duration(age)} ago"
    return [reading.agent.title, reading.label, used, resets, seen]


def _countdown(seconds: float) -> str:
    hours, minutes = divmod(-int(-seconds // 60), 60)
    days, hours = divmod(hours, 24)
    return f"{days}d {hours}h" if days else f"{hours}h {minutes}m" if hours else f"{minutes}m"


def _conversations(windows: Sequence[Window], here: str, *, whole: bool) -> str:
    """A row for each conversation, and a column for each length of window."""
    lengths = sorted({window.reading.minutes or 0 for window in windows})
    header = ["Agent", "Id", "Conversation", *map(phrases.length, lengths)]
    room = min(_LONGEST_NAME, max(_SHORTEST_NAME, terminal.columns() - _OTHER_COLUMNS - _SHARE_COLUMN * len(lengths)))
    rows, left_out = [], 0
    for agent in CLAUDE, CODEX:
        own = {window.reading.minutes: window for window in windows if window.reading.agent is agent}
        # The first of each window, then the second of each, and so on.
        by_rank = zip_longest(*(window.conversations for window in own.values()))
        ranked = list({use.id: use for uses in by_rank for use in uses if use}.values())
        shown = ranked if whole else ranked[:MOST_CONVERSATIONS]
        left_out += len(ranked) - len(shown)
        shares = [_shares(own[minutes]) if minutes in own else {} for minutes in lengths]
        for use in shown:
            short = "this one" if use.id and here.endswith(use.id) else use.id[:_SHORT_ID]
            name = ": ".join(filter(None, [PurePath(use.project).name, titles.of(agent, use.id)]))
            rows.append([agent.title, short, wording.clipped(name, room), *(each.get(use.id, "") for each in shares)])
    if not rows:
        return ""
    more = f" (--all adds {left_out:,})" if left_out else ""
    table = terminal.table(header, rows, right=range(3, len(header)), shrink=2)
    return f"Shares of what this computer used, by cost{more}:\n{table}"


def _shares(window: Window) -> dict[str, str]:
    return {
        use.id: f"{use.usd / window.usd:.0%}" if use.usd is not None and window.usd else money.cents(use.usd)
        for use in window.conversations
    }
