"""What Claude Code's status line shows. The host's own figures come first; older hosts send fewer of them."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from ..pricing import money
from ..pricing.catalog import Catalog
from ..pricing.requests import rates_of
from ..system import wording
from ..system.errors import LeadlineError
from ..transcripts.claude.recent import Recent, recent
from . import glance, phrases

_PROMPT_FIELDS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_ONE_CENT = Decimal("0.01")


class Limit(NamedTuple):
    minutes: int
    used_percent: float
    resets_at: int | None  # seconds since 1970


class Status(NamedTuple):
    """A figure that is not known is None."""

    usd: Decimal | None  # as the host reckons it
    context_tokens: int | None
    context_window: int | None
    cache_expires_at: int | None  # seconds since 1970
    cache_miss_usd: Decimal | None  # what writing the context to the cache again costs, over reading it
    limits: Sequence[Limit] = ()


def of(event: Mapping[str, object]) -> Status:
    path, last = event.get("transcript_path"), Recent([], False)
    with suppress(OSError, ValueError):
        last = recent(path) if isinstance(path, str) else last
    context = sum(_number(event, "context_window", "current_usage", kind) or 0 for kind in _PROMPT_FIELDS)
    expires = _number(event, "prompt_cache", "expires_at")
    if last.requests:
        context = context or last.requests[0].context
        if "prompt_cache" not in event and last.cache_seconds:
            expires = last.requests[0].time + last.cache_seconds
    if last.compacted:
        context, expires = 0, None
    usd = _number(event, "cost", "total_cost_usd")
    return Status(
        None if usd is None else Decimal(str(round(usd, 10))),
        int(context) or None,
        int(_number(event, "context_window", "context_window_size") or 0) or None,
        int(expires) if expires else None,
        _cache_miss_usd(last, int(context)) if expires else None,
        list(_limits(event)),
    )


def line(status: Status, now: float) -> str:
    """The cache's end is a time of day, since the host does not redraw an idle line and a countdown would go stale."""
    parts = [] if status.usd is None else [money.cents(status.usd)]
    if tokens := status.context_tokens:
        share = f" ({tokens / status.context_window:.0%})" if status.context_window else ""
        parts.append(f"context {wording.rounded(tokens)}{share}")
    for minutes, used, resets in status.limits:
        if not resets or resets > now:
            until = f" until {phrases.moment(resets, now)}" if resets and used >= glance.NEARLY_USED else ""
            parts.append(f"{phrases.length(minutes)} {phrases.percent(used)}{until}")
    if expires := status.cache_expires_at:
        cache = f"cache until {time.strftime('%H:%M', time.localtime(expires))}" if expires > now else "cache expired"
        if (miss := status.cache_miss_usd) and miss >= _ONE_CENT:
            cache += f" ({'then' if expires > now else 'next request'} +{money.cents(miss)})"
        parts.append(cache)
    return " · ".join(parts)


def _limits(event: Mapping[str, object]) -> Iterator[Limit]:
    for kind, minutes in phrases.CLAUDE_MINUTES.items():
        if (used := _number(event, "rate_limits", kind, "used_percentage")) is not None:
            yield Limit(minutes, used, int(_number(event, "rate_limits", kind, "resets_at") or 0) or None)


def _cache_miss_usd(last: Recent, context: int) -> Decimal | None:
    if not last.requests:
        return None
    try:
        rates = rates_of(last.requests[0], Catalog())
    except (LeadlineError, OSError):  # such as a mistake in the price overrides, which every other command reports
        return None
    if not rates:
        return None
    write = rates.cache_write_1h if last.cache_seconds == 3600 else rates.cache_write_5m
    return ((write - rates.cache_read) * context).scaleb(-6)


def _number(fields: object, *path: str) -> float | None:
    for name in path:
        fields = fields.get(name) if isinstance(fields, Mapping) else None
    return fields if isinstance(fields, (int, float)) and 0 <= fields < 10**10 else None
