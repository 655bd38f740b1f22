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
    found = {agent.name: readings.of(agent) for agent in (CLAUDE, CODEX)}
    notes = [
        f"{agent.title} has reported no limits. {_WHEN_REPORTED[agent.name]}"
        for agent in (CLAUDE, CODEX)
        if all(reading.name for reading in found[agent.name])
    ]
    current = [each for own in found.values() for each in own if not (each.name and each.has_expired(now))]
    return Limits(list(map(Window, current)), notes, now)
