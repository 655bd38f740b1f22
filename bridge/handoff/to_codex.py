"""A hand-off to Codex. Codex takes longer to start than the rest of us to load, so it is started first."""

from __future__ import annotations

import gc
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..hosts.codex import program
from ..hosts.codex.server import Server
from ..system.errors import LeadlineError
from . import places
from .codex import staging

if TYPE_CHECKING:
    from .delivery import Delivery
    from .draft import Draft


class Request(NamedTuple):
    transcript: Path
    note: str = ""
    model: str = ""
    effort: str = ""
    budget: int | None = None
    masking: bool = True


def hand_off(request: Request) -> Delivery:
    _check_exists(request.transcript)
    codex = program.require()
    gc.disable()  # a transcript's records hold no cycles, and looking for some takes a tenth of the time
    may_be_a_repeat = places.record_path(request.transcript).exists()
    with staging.turn(), Server(codex, on_demand=may_be_a_repeat) as server:
        from ..system import terminal
        from .delivery import deliver

        terminal.progress("Handing over to Codex…")
        try:
            return deliver(request, server)
        finally:
            terminal.progress()


def preview(request: Request) -> Draft:
    """What a new thread would get. It writes nothing, and needs no Codex."""
    from .draft import Draft

    _check_exists(request.transcript)
    if not (codex := program.find()):
        return Draft(request)
    with Server(codex) as server:
        draft = Draft(request)
        draft.aim(server)
        return draft


def nothing_to_hand_over(transcript: Path) -> LeadlineError:
    return LeadlineError(
        f"Conversation {transcript.stem[:8]} has no messages yet, so there is nothing to hand over. "
        "Start `codex` yourself, or choose another with `leadline to-codex --pick`."
    )


def _check_exists(transcript: Path) -> None:
    """Claude Code writes a transcript only after the first prompt."""
    if not transcript.is_file() or not transcript.stat().st_size:
        raise nothing_to_hand_over(transcript)
