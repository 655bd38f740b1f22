"""An output cap, and how sure it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Limit(NamedTuple):
    tokens: int
    line: int


class Cap(NamedTuple):
    """Where a `Cap` may be None, that means that none is set."""

    limits: tuple[Limit, ...] = ()  # the one that holds or, where there is doubt, some that may
    doubt: str = ""  # why the cap cannot be known

    @property
    def tokens(self) -> int | None:
        return None if self.doubt else self.limits[0].tokens


def either(caps: Sequence[Cap | None], doubt: str) -> Cap | None:
    """The cap where any one of these may hold."""
    limits = {limit.tokens: limit for cap in caps if cap for limit in cap.limits}
    if len({cap and (cap.doubt or cap.tokens) for cap in caps}) <= 1 and len(limits) <= 1:
        return caps[0] if caps else None
    return Cap(tuple(limits.values()), doubt)
