"""What an estimate rests on, in words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...system import wording
from .. import money, notices
from ..catalog import OVERRIDES
from ..model import DAY, day_of
from ..rates import MODES, STANDARD
from ..tokens.counting import ESTIMATED
from . import caching
from .estimate import DAYS_IN_MONTH, OK, UNPRICED, Estimate

_LIMITS = {
    "max_output": "writes {needed:,} tokens of output and reasoning, {excess:,} over the output limit of {allowed:,}",
    "max_input": "sends {needed:,} tokens, {excess:,} over the input limit of {allowed:,}",
    "context_window": "needs {needed:,} tokens for prompt and reply, {excess:,} over the context window of {allowed:,}",
}
_CAVEATS = {
    **{f"{mode}_not_offered": f"no {mode} rates" for mode in MODES},
    "tokens_estimated": "tokens estimated",
    "cache_not_offered": "no cache rates",
    "long_context": "long context",
    "promo_applied": "rates rise",
    "time_of_day": "varies by hour",
    "sources_disagree": "disputed",
    "retiring": "retiring",
    "retired": "retired",
}
_TEXTS = {"system": "system prompt", "user": "message", "output": "reply"}


class Assumption(NamedTuple):
    code: str
    text: str


def why_no_total(estimate: Estimate) -> str | None:
    if breach := estimate.breach:
        what = _LIMITS[breach.limit].format(**breach._asdict(), excess=breach.needed - breach.allowed)
        return f"Turn {breach.turn:,} {what} ({breach.limit})."
    if estimate.status != UNPRICED:
        return None
    if estimate.model.prices:
        return "No fee for web searches is listed. Give the model a web_search_per_1k, or leave the searches out."
    return "No rates are listed. Give the model rates in your overrides file or in a scenario."


def of(estimate: Estimate) -> list[Assumption]:
    topics = (
        (_counts, _shape, caching.assumptions, _tiers, _mode, _dates, _model) if estimate.status == OK else (_counts,)
    )
    return [Assumption(*found) for topic in topics for found in topic(estimate)]


def caveats(estimate: Estimate) -> list[str]:
    """The assumptions that change what a figure means, short enough for a table."""
    return list(dict.fromkeys(_CAVEATS[note.code] for note in of(estimate) if note.code in _CAVEATS))


def _counts(estimate: Estimate) -> Iterator[tuple[str, str]]:
    for size, count in estimate.counts.items():
        what, tokens = _TEXTS.get(size, size), wording.count(count.tokens, "token")
        if count.basis == ESTIMATED:
            yield "tokens_estimated", f"The {what} is about {tokens}, estimated {count.method}."
        else:
            yield "tokens_counted", f"The {what} is {tokens}, counted {count.method}."
    if estimate.counts:
        yield "framing_not_counted", "The few tokens that frame each message are not counted."


def _shape(estimate: Estimate) -> Iterator[tuple[str, str]]:
    workload = estimate.workload
    if workload.turns > 1:
        resent = (workload.user + workload.output) * workload.turns * (workload.turns - 1) // 2
        yield "history_resent", f"Each turn resends the earlier ones: {resent:,} tokens of history in a conversation."
    if workload.reasoning:
        yield (
            "reasoning_assumed",
            f"{workload.reasoning:,} reasoning tokens a turn are billed as output, and not resent.",
        )
    elif estimate.model.chat:
        yield "no_reasoning", "No reasoning tokens are added. They would be billed as output."
    if workload.web_searches:
        fee = money.rate(estimate.parts[0].rates.web_searches)
        yield (
            "web_searches",
            f"Web searches cost {fee} a thousand in any mode. The tokens of their results are not added.",
        )
    if workload.per_day:
        yield "volume_assumed", f"A month is {DAYS_IN_MONTH} days at the prices of the first."


def _tiers(estimate: Estimate) -> Iterator[tuple[str, str]]:
    for first, _, rates in estimate.parts:
        if rates.above:
            yield (
                "long_context",
                (
                    f"From turn {first:,} the prompt is over {rates.above:,} tokens, so each whole request costs "
                    f"{notices.in_and_out(rates)}."
                ),
            )
    longest = estimate.workload.prompt(estimate.workload.turns)
    standard = estimate.model.rates(estimate.at, longest)
    if standard and standard.above and not estimate.parts[-1].rates.above:
        yield (
            "long_context_not_listed",
            (f"Standard rates rise over {standard.above:,} tokens. No such tier is listed for this mode."),
        )


def _mode(estimate: Estimate) -> Iterator[tuple[str, str]]:
    mode, region, rates = estimate.workload.mode, estimate.workload.region, estimate.parts[0].rates
    if mode != rates.mode:
        yield f"{mode}_not_offered", f"No {mode} rates are listed, so standard rates apply."
    elif mode != STANDARD:
        yield f"{mode}_applied", f"{mode.capitalize()} rates apply: {notices.in_and_out(rates)}."
    if rates.backdated:
        yield (
            "mode_backdated",
            f"The source has {mode} rates only from a later date. Their ratio to standard is assumed.",
        )
    if factor := estimate.model.regions.get(region):
        yield "region_applied", f"Inference in the {region.upper()} only costs {factor} times the listed token rates."
    elif region:
        yield "region_not_offered", f"No surcharge for the {region.upper()} is listed, so none is added."


def _dates(estimate: Estimate) -> Iterator[tuple[str, str]]:
    model, mode = estimate.model, estimate.workload.mode
    priced_at = f"Prices are those of {day_of(estimate.at)} in UTC{notices.forecast(estimate.at)}."
    yield "priced_at", f"{priced_at} {notices.undated(model, estimate.at, mode) or ''}".strip()
    for change in model.scheduled(estimate.at, mode):
        later = estimate.varied(at=change.since).total
        if later is not None and estimate.total is not None and (later != estimate.total or change.ends_promotion):
            is_promotion = change.ends_promotion or (later > estimate.total and notices.is_forecast(change.since))
            ends = "The promotion ends" if change.ends_promotion else "These rates end"
            after = f"After that the total is {money.dollars(later)}{notices.forecast(change.since)}."
            yield (
                "promo_applied" if is_promotion else "price_change",
                f"{ends} on {day_of(change.since - DAY)}. {after}",
            )
            break
    if any(price.hours for price in model.in_force(estimate.at, mode)):
        yield "time_of_day", "The rates depend on the hour (UTC). Give --at a time to price another."


def _model(estimate: Estimate) -> Iterator[tuple[str, str]]:
    model, limits = estimate.model, estimate.model.limits
    if model.id and estimate.name.lower() != model.id.lower():
        yield "priced_as", f"It is priced as {model.id}."
    if OVERRIDES in model.source:
        yield "own_rates", f"The rates are from {model.source}."
    if text := notices.borrowing(model):
        yield "makers_rates", text
    if text := notices.retirement(model, estimate.at):
        yield "retired" if model.is_retired(estimate.at) else "retiring", text
    if text := notices.disagreement(model, estimate.at):
        yield "sources_disagree", text
    if fee := estimate.parts[0].rates.requests:
        yield "request_fee", f"Each request also costs {money.rate(fee.scaleb(-3))}."
    if any(unit.endswith("_mtok") for unit in model.other_charges):
        yield "text_only", "All tokens are priced as plain text. Other kinds have other rates: see `leadline prices`."
    known = {"input": limits.context_window or limits.max_input, "output": limits.max_output is not None}
    if unknown := [side for side, is_known in known.items() if not is_known]:
        yield "limits_unknown", f"No {' or '.join(unknown)} limit is listed, so that was not checked."
