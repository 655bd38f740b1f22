"""`leadline estimate` with no workload: the next turn here, after /compact or /clear, and on Codex."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..handoff import options, to_codex
from ..hosts.codex import prefix, program
from ..pricing.catalog import Catalog
from ..pricing.estimates import assumptions, fresh_start, next_turn, report
from ..pricing.estimates.assumptions import Assumption
from ..pricing.estimates.estimate import Estimate
from ..pricing.model import Model
from ..pricing.tokens import ratios
from ..pricing.tokens.counting import ESTIMATED, Count
from ..system import terminal
from ..system.errors import LeadlineError
from ..transcripts.claude.recent import Recent, first_request, recent

_REQUESTS_AVERAGED = 20
# What is said of any workload, and here is either said otherwise or beside the point.
_UNSAID = (
    *("cache_assumed", "cache_saves", "cache_loses_money", "cache_minimum_unknown", "no_cache", "no_reasoning"),
    *("framing_not_counted", "priced_at", "priced_as"),
)


def price(transcript: Path, catalog: Catalog, names: list[str], at: float) -> tuple[list[Estimate], list[Any], str]:
    """The estimates, their records for JSON, and the text."""
    now = _recent(transcript)
    shared = next_turn.assumptions(now, at)

    def model(name: str) -> Model:
        return catalog.find(name) or Model(name)

    places = {"Here": next_turn.here(now, model(now.requests[0].model), at)}
    try:
        codex, carried = _hand_off(transcript)
        places["Codex"] = next_turn.elsewhere(now, codex, model(codex), at, carried)
    except LeadlineError as error:
        shared.append(Assumption("codex_not_priced", f"The turn on Codex is not priced. {error}"))
    places |= {name: next_turn.elsewhere(now, name, catalog.require(name), at) for name in names}

    opening = first_request(transcript) or now.requests[-1]
    if choices := fresh_start.choices(places["Here"], opening.context):
        shared.append(fresh_start.assumption(opening.context))

    records, rows, sections = [], [], [report.bullets("Assumptions", shared)]
    for place, first in places.items():
        further = next_turn.once_warm(first)
        notes = [note for note in assumptions.of(first) if note.code not in _UNSAID]
        if place == "Codex":
            notes.append(Assumption("cold_start", "It starts with a cold cache."))
        records.append({"place": place, **report.record(first, shared + notes), "further_request_usd": further.total})
        if reason := assumptions.why_no_total(first):
            notes.insert(0, Assumption(first.status, reason))
        context = "~" * bool(first.counts) + f"{first.workload.system:,}"
        costs = report.amount(first, first.total), report.amount(further, further.total) if first.parts else ""
        rows.append((first.name if place == first.name else f"{place}: {first.name}", context, *costs))
        sections.append(report.bullets(first.name, notes))
    table = terminal.table(("Next turn", "Context", "First request", "Each further"), rows, right=(1, 2, 3), shrink=0)
    records[0]["choices"] = [choice._asdict() for choice in choices]
    answer = [fresh_start.table(choices), terminal.wrap(fresh_start.advice(choices))] if choices else []
    # The answer comes last, since a slash command's reply is read from its end.
    return list(places.values()), records, report.paragraphs(*sections, table, *answer)


def _recent(transcript: Path) -> Recent:
    found = recent(transcript, _REQUESTS_AVERAGED)
    if found.requests:
        return found
    cause = "was just compacted, so its size is not known" if found.compacted else "holds no reply of Claude Code's yet"
    raise LeadlineError(
        f"{transcript} {cause}. Send a message first, or give a workload: see `leadline estimate --help`."
    )


def _hand_off(transcript: Path) -> tuple[str, Count]:
    """Codex's default model, and the size of its prompt after /to-codex."""
    codex = program.require()
    draft = to_codex.preview(to_codex.Request(transcript, budget=options.BUDGET.value()))
    own = prefix.read(codex, draft.folder if draft.folder.is_dir() else Path.cwd())
    tokens = ratios.estimate("\n".join([own.tools, *own.messages]), ratios.family_of(draft.choice.model))
    method = f"from what /to-codex would carry over, of which {tokens:,} are Codex's own instructions"
    method += (
        " and tools" if own.tools else ". This Codex does not show its tools and base prompt, so they are left out"
    )
    return draft.choice.model, Count(draft.snapshot.tokens + tokens, ESTIMATED, method)
