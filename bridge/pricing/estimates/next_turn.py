"""The next request of a conversation that is under way: where it is, and on another model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ... import wording
from ...transcripts.conversation import Cut, Event, Item, Request
from .. import ratios
from ..counting import ESTIMATED, Count
from ..model import Model
from ..rates import STANDARD
from .assumptions import Assumption
from .estimate import Estimate, priced
from .workload import LIFETIMES, Workload


class Standing(NamedTuple):
    """Where a conversation stands."""

    last: Request
    context: int  # what the next request sends before the user's message
    cached: int  # the part of it that the last request left in the cache
    cache: str | None
    reply: int  # the mean output of a request
    requests: int
    turns: int
    since_cut: bool  # the context was compacted or rewound after the last request


def standing(events: Iterable[Event]) -> Standing | None:
    last, cache, cut = None, None, False
    outputs: dict[str, int] = {}
    sizes: list[int] = []  # in characters, by item
    kept: set[int] = set()  # the items in the context
    turns = sent = 0
    for event in events:
        if isinstance(event, Item):
            kept.add(len(sizes))
            sizes.append(len(event.text))
            turns += event.kind == "prompt"
        elif isinstance(event, Cut):
            if not cut:
                sent = sum(sizes[number] for number in kept)
            kept, cut = {number for number in event.kept if number < len(sizes)}, True
        elif not event.aside:
            last, cut = event, False
            outputs[event.key] = max(event.output, outputs.get(event.key, 0))
            if event.cache_write or (event.cache_read and not cache):
                cache = "1h" if event.cache_write_1h else "5m"
    if not last:
        return None
    context, cached = last.context + last.output, last.cache_read + last.cache_write
    if cut:
        ratio, now = ratios.family_of(last.model).dense_code, sum(sizes[number] for number in kept)
        context, cached = round(max(0, context - sent / ratio) + now / ratio), 0
    reply = round(sum(outputs.values()) / len(outputs))
    return Standing(last, context, cached, cache, reply, len(outputs), max(1, turns), cut)


def here(now: Standing, model: Model, at: float) -> Estimate:
    warm = now.cache and at - now.last.time < LIFETIMES[now.cache]
    workload = Workload(
        system=now.context,
        output=now.reply,
        cache=now.cache,
        mode=now.last.mode or STANDARD,
        region=now.last.region,
        cached=now.cached if warm else 0,
    )
    counts = {"system": Count(now.context, ESTIMATED, "from what the last compaction or rewind kept")}
    return priced(Estimate(now.last.model, model, at, workload, counts if now.since_cut else {}))


def elsewhere(now: Standing, name: str, model: Model, at: float) -> Estimate:
    """The same context and reply on a model that has not seen them."""
    ours, theirs = ratios.family_of(now.last.model), ratios.family_of(model.id)
    context, reply = (round(size * ours.dense_code / theirs.dense_code) for size in (now.context, now.reply))
    cache = now.cache if model.provider == "anthropic" else "5m"
    counts = {"system": Count(context, ESTIMATED, f"from its size here, with the ratios of {theirs.name}")}
    workload = Workload(system=context, output=reply, cache=cache)
    return priced(Estimate(name, model, at, workload, {} if ours is theirs and not now.since_cut else counts))


def once_warm(first: Estimate) -> Estimate:
    """The request after that one, which finds its prompt in the cache."""
    workload = first.workload
    return first.varied(system=workload.system + workload.output, cached=workload.system)


def assumptions(now: Standing, at: float) -> list[Assumption]:
    found = [
        Assumption(
            "reply_assumed",
            f"The reply is this conversation's mean, {wording.count(now.reply, 'token')} with reasoning. "
            "Your next message and the results of tools are not counted.",
        ),
        Assumption(
            "requests_per_turn",
            f"Each tool call takes a further request. So far there are {now.requests / now.turns:.1f} to a message.",
        ),
    ]
    left = LIFETIMES[now.cache] - max(0, at - now.last.time) if now.cache else 0
    if not now.cache:
        found.append(Assumption("no_cache", "This conversation has not used the prompt cache."))
    elif now.since_cut:
        found.append(Assumption("cache_expired", "The context was compacted or rewound, so all of it counts as new."))
    elif left > 0:
        found.append(Assumption("cache_assumed", f"The cache here stays warm for {wording.duration(left)} more."))
    else:
        found.append(Assumption("cache_expired", f"The cache here expired {wording.duration(-left)} ago."))
    return found
