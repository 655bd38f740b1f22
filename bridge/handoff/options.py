"""The hand-off's settings."""

from __future__ import annotations

from ..hosts.codex.program import CODEX
from ..system.settings import Setting, one_of, switch, whole_number

PLACES = ("auto", "app", "vscode", "terminal", "none")
LEAST_BUDGET, MOST_BUDGET = 2_000, 2_000_000


def _budget(text: str) -> int | None:
    if text.lower() == "auto":
        return None
    digits = text[:-1] + "000" if text.lower().endswith("k") else text
    try:
        return whole_number(LEAST_BUDGET, MOST_BUDGET)(digits)
    except ValueError as error:
        raise ValueError(f"auto or {error}, such as 50k") from None


OPEN = Setting("open", "auto", one_of(*PLACES), "Where a hand-off opens its thread: " + ", ".join(PLACES) + ".")
BUDGET: Setting[int | None] = Setting(
    "budget", None, _budget, "The most tokens that a hand-off carries. By default, half of the target model's window."
)
MASK = Setting("mask", True, switch, "Whether a hand-off masks credentials.")
SETTINGS = (OPEN, BUDGET, MASK, CODEX)
