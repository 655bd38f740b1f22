"""Telling the user, once for each window, that it is nearly used up, and how much room the other agent has."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from ..hosts.identity import Host
from ..system import files, inbox, paths
from ..system.errors import LeadlineError
from ..transcripts.agents import CLAUDE, CODEX, Agent
from . import glance, phrases, readings
from .readings import Reading

_FORMAT = 1
_JITTER = 600  # seconds by which two readings of one window may differ on its reset
_TIP = "usage-limit"  # the subject of its letter


def due(host: Host, now: float) -> str:
    """The warning for the windows that have had none yet, or nothing. They count as told from here on."""
    agent, told = CLAUDE if host is Host.CLAUDE else CODEX, _told()
    near = [
        reading
        for reading in readings.of(agent)
        if glance.is_nearly_used(reading.used_percent) and not reading.has_expired(now)
        if not _is_told(reading, told.get(_key(reading), 0), now)
    ]
    if not near:
        return ""
    with suppress(OSError):  # a warning that repeats is better than none
        files.write_record(_told_file(), _FORMAT, {"told": told | {_key(each): each.ends_at for each in near}})
    used = " and ".join(_share(reading, now, with_reset=True) for reading in near)
    return f"Leadline: {agent.title} has used {used}. {way_out(host, now)}"


def way_out(host: Host, now: float) -> str:
    """The other agent's room, and the command that hands the conversation to it."""
    other, command = (CODEX, "/to-codex") if host is Host.CLAUDE else (CLAUDE, "$leadline:to-claude")
    return f"{_room(other, now)} {command} hands this conversation to {other.title}, and needs no model request."


def leave_tip(session: str, advice: str) -> None:
    """Show the advice at the conversation's next prompt."""
    inbox.leave(session, {"to_user": f"Leadline: {advice}"}, subject=_TIP)


def withdraw_tip(session: str) -> None:
    inbox.withdraw(session, _TIP)


def _room(agent: Agent, now: float) -> str:
    windows = [reading for reading in readings.of(agent) if not reading.name]
    if not windows:
        return f"How much room {agent.title} has is not known."
    seen = phrases.moment(max(reading.seen_at for reading in windows), now)
    if not (running := [reading for reading in windows if not reading.has_expired(now)]):
        return f"{agent.title}'s limits have reset since it last reported them ({seen})."
    used = " and ".join(_share(reading, now, with_reset=reading.used_percent >= 100) for reading in running)
    return f"As of {seen}, {agent.title} has used {used}."


def _share(reading: Reading, now: float, *, with_reset: bool) -> str:
    share = f"{phrases.percent(reading.used_percent)} of its {reading.label} limit"
    return f"{share} (resets {phrases.moment(reading.resets_at, now)})" if with_reset and reading.resets_at else share


def _is_told(reading: Reading, told_until: int, now: float) -> bool:
    return abs(reading.resets_at - told_until) < _JITTER if reading.resets_at else now < told_until


def _key(reading: Reading) -> str:
    return f"{reading.agent.name} {reading.label}"


def _told() -> dict[str, int]:
    """The end of the last window of each kind that the user was warned of."""
    try:
        return {key: int(end) for key, end in (files.read_record(_told_file(), _FORMAT) or {})["told"].items()}
    except (LeadlineError, OSError, KeyError, TypeError, ValueError, AttributeError):
        return {}


def _told_file() -> Path:
    return paths.cache() / "limit-warnings.json"
