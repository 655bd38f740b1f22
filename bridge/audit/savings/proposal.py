"""A change that might save money, before it is weighed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

FEWEST_CONVERSATIONS = 5  # fewer show too little of how someone works


class Proposal(NamedTuple):
    title: str
    detail: str  # what it does, in a sentence or two
    settings: Mapping[str, object]  # empty for a habit
    gains: Sequence[str]  # the names of the replayed gains that it has
    assumption: str = ""  # empty where the replay is exact
    freed: Sequence[str] = ()  # those of its gains that make room in a list
    refills: Sequence[str] = ()  # what would take that room, as far as it goes
    cautious: str = ""  # the name of a gain that must not be a loss
    fewest: int = 0  # transcripts that it must apply to
