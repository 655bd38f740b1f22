"""How far packed data may expand."""

from __future__ import annotations

from ....system import wording
from ..reading import DamagedError

MAX_EXPANDED = 2_000_000_000
MAX_RATIO = 250  # real XML packs up to about 100 to 1; a run of one byte packs 1,000 to 1
ANY_RATIO_UNDER = 20_000_000


def most_from(packed: int) -> int:
    return min(MAX_EXPANDED, max(ANY_RATIO_UNDER, MAX_RATIO * packed))


def check_expansion(packed: int, expanded: int) -> None:
    if expanded > most_from(packed):
        raise DamagedError(
            f"It expands from {wording.size(packed)} to {wording.size(expanded)}, past the limit "
            f"({MAX_RATIO} times its size, or {wording.size(MAX_EXPANDED)}). If it is genuine, split it."
        )
