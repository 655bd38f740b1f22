"""Each agent's windows, with the conversations that used them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from ..transcripts.agents import CLAUDE, CODEX
from . import readings
from .readings import Reading

_WHEN_REPORTED = {
    CLAUDE.name: "It gives them to the plugin with each reply, on a subscription and not on an API key.",
    CODEX.name: "It records them with each reply, on a ChatGPT plan and not on an API key.",
}


class Use(NamedTuple):
    """What one conversation's requests within a window would cost at API prices."""

    id: str
    project: str
    usd: Decimal | None


class Window(NamedTuple):
    reading: Reading
    usd: Decimal | None = None
    conversations: Sequence[Use] = ()  # the costliest first


class Limits(NamedTuple):
    windows: list[Window]
    notes: list[str]
    now: float


def reported(now: float) -> Limits:
    """The hosts' figures alone. This needs no private environment."""
    windows, notes = [], []
    for agent in CLAUDE, CODEX:
        found = readings.of(agent)
        windows += [Window(each) for each in found if not (each.name and each.has_expired(now))]
        if all(each.name for each in found):
            notes.append(f"{agent.title} has reported no limits. {_WHEN_REPORTED[agent.name]}")
    return Limits(windows, notes, now)


def can_be_explained(window: Window, now: float) -> bool:
    """Whether it is known when the window began, and that all of its agent's requests count towards it."""
    reading = window.reading
    return bool(reading.minutes and reading.resets_at and not reading.name and not reading.has_expired(now))


def with_conversations(limits: Limits) -> Limits:
    """This brings the usage index up to date, and so needs the private environment."""
    from ..pricing.catalog import Catalog
    from ..usage import history, notes
    from ..usage.selection import Selection
    from ..usage.summary import Question

    wanted = [window.reading for window in limits.windows if can_be_explained(window, limits.now)]
    questions = [
        Question(("conversation",), Selection(since=each.ends_at - 60 * (each.minutes or 0), agents=(each.agent.name,)))
        for each in wanted
    ]
    reports = history.reports(questions, Catalog())
    windows = list(limits.windows)
    for reading, report in zip(wanted, reports):
        uses = [Use(row.names[1], row.names[2], row.usd) for row in report.summary.rows]
        windows[windows.index(Window(reading))] = Window(reading, report.summary.total.usd, uses)
    shortfalls = dict.fromkeys(note for report in reports for note in notes.of(report))
    return Limits(windows, [*limits.notes, *shortfalls], limits.now)
