"""The next request of a conversation that is under way: where it is, and on another model."""

from __future__ import annotations

from ...system import wording
from ...transcripts.claude.recent import Recent
from ..model import Model
from ..rates import STANDARD
from ..tokens import ratios
from ..tokens.counting import ESTIMATED, Count
from .assumptions import Assumption
from .estimate import Estimate, priced
from .workload import LIFETIMES, Workload

_CACHES = {seconds: name for name, seconds in LIFETIMES.items()}


def here(recent: Recent, model: Model, at: float) -> Estimate:
    last = recent.requests[0]
    workload = Workload(
        system=last.context + last.output,
        output=_mean_reply(recent),
        cache=_CACHES.get(recent.cache_seconds or 0),
        mode=last.mode or STANDARD,
        region=last.region,
        cached=last.cache_read + last.cache_write if _warm_for(recent, at) > 0 else 0,
    )
    return priced(Estimate(last.model, model, at, workload, {}))


def elsewhere(recent: Recent, name: str, model: Model, at: float, carried: Count | None = None) -> Estimate:
    """The same on a model that has not seen the context, or that gets only what a hand-off has `carried`."""
    last = recent.requests[0]
    ours, theirs = ratios.family_of(last.model), ratios.family_of(model.id)
    scale = ours.dense_code / theirs.dense_code
    context = round((last.context + last.output) * scale)
    if not carried and ours is not theirs:
        carried = Count(context, ESTIMATED, f"from its size here, with the ratios of {theirs.name}")
    workload = Workload(
        system=carried.tokens if carried else context,
        output=round(_mean_reply(recent) * scale),
        cache=_CACHES.get(recent.cache_seconds or 0) if model.provider == "anthropic" else "5m",
    )
    return priced(Estimate(name, model, at, workload, {"context": carried} if carried else {}))


def once_warm(first: Estimate) -> Estimate:
    """The request after that one, which finds its prompt in the cache."""
    workload = first.workload
    return first.varied(system=workload.system + workload.output, cached=workload.system)


def assumptions(recent: Recent, at: float) -> list[Assumption]:
    reply = (
        f"A reply is {wording.count(_mean_reply(recent), 'token')} with reasoning, the mean of the last "
        f"{wording.count(len(recent.requests), 'request')}. Each tool call takes a further request. "
        "Your next message and the results of tools are not counted."
    )
    if not recent.cache_seconds:
        cache = Assumption("no_cache", "The last request used no prompt cache.")
    elif (left := _warm_for(recent, at)) > 0:
        cache = Assumption("cache_assumed", f"The cache here stays warm for {wording.duration(left)} more.")
    else:
        cache = Assumption("cache_expired", f"The cache here expired {wording.duration(-left)} ago.")
    return [Assumption("reply_assumed", reply), cache]


def _mean_reply(recent: Recent) -> int:
    return round(sum(request.output for request in recent.requests) / len(recent.requests))


def _warm_for(recent: Recent, at: float) -> float:
    return (recent.cache_seconds or 0) - max(0, at - recent.requests[0].time)
