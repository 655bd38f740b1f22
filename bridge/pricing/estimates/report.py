"""Estimates as text, as JSON and as rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from ...system import terminal, wording
from .. import money, notices
from ..model import day_of
from ..tokens.counting import ESTIMATED
from . import assumptions
from .assumptions import Assumption
from .estimate import OK, Estimate

COLUMNS = (
    *("model", "status", "total_usd", "per_conversation_usd", "per_day_usd", "per_month_usd", "token_basis"),
    *("limit", "first_impossible_turn", "reason", "at", "source", "url"),
)


def record(estimate: Estimate, notes: Iterable[Assumption]) -> dict[str, Any]:
    breach, priced = estimate.breach, estimate.status == OK
    return {
        "model": estimate.name,
        "priced_as": estimate.model.id,
        "status": estimate.status,
        "total_usd": estimate.total,
        "per_conversation_usd": estimate.dollars(),
        "per_day_usd": estimate.per_day,
        "per_month_usd": estimate.per_month,
        "token_basis": estimate.token_basis,
        "tokens_per_conversation": estimate.tokens._asdict() if priced else None,
        "usd_per_conversation": estimate.cost._asdict() if priced else None,
        "long_context_from_turn": next((part.first_turn for part in estimate.parts if part.rates.above), None),
        "assumptions": [note._asdict() for note in notes],
        "limit": breach and breach.limit,
        "first_impossible_turn": breach and breach.turn,
        "excess_tokens": breach and breach.needed - breach.allowed,
        "reason": assumptions.why_no_total(estimate),
        "at": day_of(estimate.at),
        "source": estimate.model.source or None,
        "url": estimate.model.url,
    }


def single(estimate: Estimate) -> str:
    workload, notes = estimate.workload, assumptions.of(estimate)
    if reason := assumptions.why_no_total(estimate):
        return paragraphs(terminal.wrap(f"{estimate.name}: no total. {reason}"), bullets("Assumptions", notes))
    headline = [f"{estimate.name}: {amount(estimate, estimate.total)} for {_work(estimate)}"]
    if workload.conversations > 1:
        headline.append(f"{amount(estimate, estimate.dollars())} a conversation")
    if workload.per_day:
        day, month = amount(estimate, estimate.per_day), amount(estimate, estimate.per_month)
        headline.append(f"{day} a day and {month} a month, at {wording.count(workload.per_day, 'conversation')} a day")
    lines = "\n".join(map(terminal.wrap, headline))
    return paragraphs(lines, _breakdown(estimate), bullets("Assumptions", notes))


def compared(estimates: Sequence[Estimate]) -> str:
    notes = [assumptions.of(estimate) for estimate in estimates]
    priced = [own for own, estimate in zip(notes, estimates) if estimate.status == OK]
    shared = [note for note in (priced or [[]])[0] if all(note in own for own in priced)]
    sections = [bullets("Assumptions", shared)]
    for estimate, own in zip(estimates, notes):
        reason = assumptions.why_no_total(estimate)
        rest = [note for note in own if note not in shared]
        sections.append(bullets(estimate.name, [Assumption(estimate.status, reason), *rest] if reason else rest))
    return paragraphs(terminal.wrap(f"The cost of {_work(estimates[0])}"), _totals(estimates), *sections)


def alternatives(than: Estimate, found: Sequence[Estimate]) -> str:
    """Those of the same provider, and the cheapest of each other one."""
    if not found:
        return terminal.wrap(f"No listed model in service fits this workload{' for less' * bool(than.parts)}.")
    cheapest = {other.model.provider: other for other in found}
    shown = [it for it in found if it.model.provider == than.model.provider or cheapest[it.model.provider] is it]
    rest = f" --csv lists all {len(found):,}, with their assumptions." if len(shown) < len(found) else ""
    return paragraphs(
        terminal.paint("Cheaper models that fit" if than.total is not None else "Models that fit", "bold")
        + "\n"
        + _totals(shown, than.total),
        terminal.wrap(f"A fit is by token limits alone, and says nothing of quality.{rest}"),
    )


def amount(estimate: Estimate, dollars: Decimal | None) -> str:
    if dollars is None:
        return "impossible" if estimate.breach else money.UNKNOWN
    return "about " * (estimate.token_basis == ESTIMATED) + money.dollars(dollars)


def bullets(title: str, notes: Sequence[Assumption]) -> str:
    lines = [terminal.wrap(note.text, "  - ") for note in notes]
    return "\n".join([terminal.paint(title, "bold"), *lines]) if lines else ""


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _work(estimate: Estimate) -> str:
    workload = estimate.workload
    if workload.turns == 1:
        return wording.count(workload.conversations, "request")
    return f"{wording.count(workload.conversations, 'conversation')} of {workload.turns:,} turns"


def _breakdown(estimate: Estimate) -> str:
    rows = []
    for _, tokens, rates in estimate.parts:
        for kind, number, cost in zip(tokens._fields, tokens, rates.cost(tokens)):
            is_fee = kind in ("web_searches", "requests")
            if cost or (number and not is_fee):
                label = notices.KINDS[kind] + ", long context" * bool(rates.above and not is_fee)
                rate = money.rate(getattr(rates, kind)) + ("/K" if is_fee else "/M")
                rows.append((label, f"{number:,}", rate, money.dollars(cost)))
    title = "Each conversation" if estimate.workload.conversations > 1 else "Billed as"
    return terminal.table((title, "Count", "Rate", "Cost"), rows, right=(1, 2, 3))


def _totals(estimates: Sequence[Estimate], baseline: Decimal | None = None) -> str:
    workload = estimates[0].workload
    columns = {"Model": [estimate.name for estimate in estimates]}
    columns["Conversation" if workload.turns > 1 else "Request"] = [amount(it, it.dollars()) for it in estimates]
    if workload.conversations > 1:
        columns["Total"] = [amount(it, it.total) if it.parts else "" for it in estimates]
    if workload.per_day:
        columns["Day"] = [amount(it, it.per_day) if it.parts else "" for it in estimates]
        columns["Month"] = [amount(it, it.per_month) if it.parts else "" for it in estimates]
    if baseline:
        columns["Saves"] = [f"{int(100 - 100 * (it.total or 0) / baseline)}%" for it in estimates]
    figures = range(1, len(columns))
    if any(notes := [", ".join(assumptions.caveats(it)) for it in estimates]):
        columns["Note"] = notes
    return terminal.table(list(columns), zip(*columns.values()), right=figures, shrink=0)
