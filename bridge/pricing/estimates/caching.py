"""What an estimate assumes of the prompt cache, and whether caching pays."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from ...system import wording
from .. import money
from . import simulation
from .estimate import Estimate
from .workload import LIFETIMES, Workload


def assumptions(estimate: Estimate) -> Iterator[tuple[str, str]]:
    workload, rates = estimate.workload, estimate.parts[0].rates
    if not workload.cache:
        cached = estimate.varied(cache="5m").total
        saves = cached is not None and estimate.total is not None and cached < estimate.total
        hint = f" With --cache 5m the total would be {money.dollars(cached)}." if saves else ""
        yield "no_cache", f"Nothing is cached.{hint}"
        return
    lifetime = LIFETIMES[workload.cache]
    scope = "system prompt" if workload.cache_scope == "system" else "whole prompt"
    is_shared = bool(workload.per_day and workload.system >= (estimate.model.limits.min_cacheable or 1))
    start = "" if workload.cached or is_shared else " Each conversation starts cold, so its first request only writes."
    yield "cache_assumed", f"The {scope} is cached for {wording.duration(lifetime)}.{start}"
    if is_shared:
        yield "arrivals_assumed", _arrivals(workload)
    if expired := [turn for turn, gap in enumerate(workload.gaps, 2) if gap >= lifetime]:
        more = f" and {wording.count(len(expired) - 1, 'later turn')}" if expired[1:] else ""
        yield (
            "cache_expired",
            f"The cache has expired before turn {expired[0]:,}{more}, so its history is written again.",
        )
    elif workload.turns > 1 and not workload.gaps:
        yield "gaps_assumed", "Each turn comes before the cache expires. Give --gaps if there are longer pauses."
    yield from _minimum(estimate)
    if rates.cache_read == rates.input:
        yield "cache_not_offered", "No cache discount is listed, so cached tokens cost the input rate."
    elif workload.cache == "1h" and rates.cache_write_1h <= rates.cache_write_5m:
        yield (
            "cache_lifetime_not_listed",
            "No separate 1-hour write rate is listed. The model may not keep entries so long.",
        )
    yield from _gain(estimate.total, estimate.varied(cache=None).total)


def _arrivals(workload: Workload) -> str:
    percent = 100 * workload.chance_of_a_warm_start()
    share = "over 99%" if percent > 99 else f"{percent:.0f}%" if percent >= 1 else "under 1%"
    return (
        f"Conversations arrive at random around the clock, and share a cache entry that ends with the system prompt, "
        f"so {share} of them find it cached. Traffic that comes in office hours or in bursts finds it more often."
    )


def _gain(cached: Decimal | None, plain: Decimal | None) -> Iterator[tuple[str, str]]:
    if cached is None or plain is None:
        return
    difference = money.dollars(abs(cached - plain))
    if cached > plain:
        yield "cache_loses_money", f"Caching loses {difference}: without it the total is {money.dollars(plain)}."
    elif cached < plain:
        yield "cache_saves", f"Caching saves {difference}, if no entry is evicted early."


def _minimum(estimate: Estimate) -> Iterator[tuple[str, str]]:
    workload, least = estimate.workload, estimate.model.limits.min_cacheable
    only_system = workload.cache_scope == "system"
    if least is None:
        yield "cache_minimum_unknown", "No minimum cacheable prefix is listed, so even a short one counts as cached."
    elif (workload.system if only_system else workload.prompt(1)) < least:
        first = None if only_system else simulation.first_turn_above(workload, least - 1)
        when = f"before turn {first:,}" if first else "at all"
        yield "below_cache_minimum", f"A prefix under {least:,} tokens is not cached, so nothing is cached {when}."
