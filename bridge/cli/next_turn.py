"""`leadline estimate` with no workload: the next turn of a conversation, here and on Codex's default model."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .. import terminal
from ..errors import LeadlineError
from ..handoff.codex import models as codex_models
from ..pricing.catalog import Catalog
from ..pricing.estimates import assumptions, next_turn, report
from ..pricing.estimates.assumptions import Assumption
from ..pricing.estimates.estimate import Estimate
from ..pricing.model import Model
from ..runtime import environment

# What is said of any workload, and here is either said otherwise or beside the point.
_UNSAID = (
    *("cache_assumed", "cache_saves", "cache_loses_money", "cache_minimum_unknown", "no_cache", "no_reasoning"),
    *("framing_not_counted", "priced_at", "priced_as"),
)
_COLD = "It starts with a cold cache and the whole context. A hand-off may carry less, under Codex's own system prompt."


def price(transcript: Path, catalog: Catalog, names: list[str], at: float) -> tuple[list[Estimate], list[Any], str]:
    """The estimates, their records for JSON, and the text."""
    environment.require()
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(_codex_default)
        now = _standing(transcript)
        codex, trouble = asked.result()

    def model(name: str, provider: str = "") -> Model:
        return catalog.find(name, provider) or Model(name)

    places = {"Here": next_turn.here(now, model(now.last.model, now.last.provider), at)}
    if codex:
        places["Codex"] = next_turn.elsewhere(now, codex, model(codex), at)
    places |= {name: next_turn.elsewhere(now, name, catalog.require(name), at) for name in names}

    shared = next_turn.assumptions(now, at) + trouble
    records, rows, sections = [], [], [report.bullets("Assumptions", shared)]
    for place, first in places.items():
        further = next_turn.once_warm(first)
        notes = [note for note in assumptions.of(first) if note.code not in _UNSAID]
        if place == "Codex":
            notes.append(Assumption("cold_start", _COLD))
        records.append({"place": place, **report.record(first, shared + notes), "further_request_usd": further.total})
        if reason := assumptions.why_no_total(first):
            notes.insert(0, Assumption(first.status, reason))
        context = "~" * bool(first.counts) + f"{first.workload.system:,}"
        costs = report.amount(first, first.total), report.amount(further, further.total) if first.parts else ""
        rows.append((first.name if place == first.name else f"{place}: {first.name}", context, *costs))
        sections.append(report.bullets(first.name, notes))
    table = terminal.table(("Next turn", "Context", "First request", "Each further"), rows, right=(1, 2, 3), shrink=0)
    return list(places.values()), records, report.paragraphs(table, *sections)


def _standing(transcript: Path) -> next_turn.Standing:
    from ..transcripts import readers
    from ..transcripts.conversation import Details

    now = None
    if transcript.exists() and transcript.stat().st_size:
        now = next_turn.standing(readers.events(readers.at(transcript)[0], Details()))
    if not now:
        raise LeadlineError(
            f"{transcript} holds no reply yet, so there is no next turn to price. "
            "Send a message first, or give a workload: see `leadline estimate --help`."
        )
    return now


def _codex_default() -> tuple[str | None, list[Assumption]]:
    try:
        model, why_not = codex_models.default_model(), "It is not installed."
    except LeadlineError as error:
        model, why_not = None, str(error)
    return model, [] if model else [Assumption("codex_not_priced", f"Codex is not priced. {why_not}")]
