"""Whether to compact a conversation, clear it or go on with it, by what its coming requests would cost."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import NamedTuple

from ...system import terminal, wording
from .. import money
from .assumptions import Assumption
from .estimate import Estimate
from .next_turn import once_warm

# Medians of 71 compactions in published Claude Code transcripts, in tokens.
SUMMARY_OUTPUT = 5_000  # the summary, with the reasoning that leads to it
KEPT = 17_000  # the summary and the files that are attached again
READ_AGAIN = 11_500  # how much more the context grows over the next 30 requests than it would have
EXTRA_REQUESTS = 3  # in which that is read
_SOON = 30  # requests; a choice that pays only later than this is no better than going on


class Choice(NamedTuple):
    name: str
    context: int
    first_usd: Decimal  # up to and with the next request
    further_usd: Decimal  # for each one after it
    pays_after: int | None = None  # requests, from which on it has cost less than going on


def choices(next_request: Estimate, prefix: int) -> list[Choice]:
    """`prefix` is the size of the instructions and tools, which stay. There are none if the model has no price."""
    workload, first, further = next_request.workload, next_request.total, once_warm(next_request).total
    summary = next_request.varied(output=SUMMARY_OUTPUT).total
    if first is None or further is None or summary is None:
        return []
    going_on = Choice("go on", workload.system, first, further)
    found = [going_on]
    for name, added, before in ("/compact", KEPT + READ_AGAIN, summary), ("/clear", READ_AGAIN, 0):
        size = min(prefix + added, workload.system)  # no more is kept or read again than there was
        start = next_request.varied(system=size, cached=min(prefix, workload.cached))
        each = once_warm(start).total or Decimal()
        choice = Choice(name, size, before + (start.total or Decimal()) + EXTRA_REQUESTS * each, each)
        found.append(choice._replace(pays_after=_pays_after(choice, going_on)))
    return found


def _pays_after(choice: Choice, going_on: Choice) -> int | None:
    gain = going_on.further_usd - choice.further_usd
    return 1 + max(0, math.ceil((choice.first_usd - going_on.first_usd) / gain)) if gain > 0 else None


def advice(found: list[Choice]) -> str:
    _, compact, clear = found
    new_task = ""
    if clear.pays_after and clear.pays_after <= _SOON:
        new_task = f" For another task, /clear costs less {_from_when(clear.pays_after)}."
    if not compact.pays_after:
        return f"Go on: compacting would not make this context cheaper.{new_task}"
    verdict = "Compact" if compact.pays_after <= _SOON else "Go on, unless much work is left"
    return f"{verdict}: /compact costs less {_from_when(compact.pays_after)}.{new_task}"


def _from_when(requests: int) -> str:
    return "at once" if requests == 1 else f"after about {requests:,} requests"


def table(found: list[Choice]) -> str:
    rows = [
        (
            it.name,
            "~" * (it is not found[0]) + f"{it.context:,}",
            money.dollars(it.first_usd),
            money.dollars(it.further_usd),
        )
        for it in found
    ]
    return terminal.table(("Compact or clear?", "Context", "To next reply", "Each further"), rows, right=(1, 2, 3))


def assumption(prefix: int) -> Assumption:
    return Assumption(
        "compaction_assumed",
        f"Instructions and tools are {wording.count(prefix, 'token')}, as in the first request. A compaction writes "
        f"{SUMMARY_OUTPUT:,} and keeps {KEPT:,}. After it or /clear, {READ_AGAIN:,} are read again in "
        f"{EXTRA_REQUESTS} requests. What the model forgets is not priced.",
    )
