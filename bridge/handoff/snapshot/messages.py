"""Steps as the messages that the other agent gets: within the budget, masked, and ending in the take-over note."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...pricing.tokens import ratios
from ...system import wording
from ...system.errors import UsageError
from ...system.wording import clipped
from . import budget, notes
from . import steps as forms
from .excerpts import Editor
from .steps import Message, Step

_PER_MESSAGE = 20  # tokens
_SAMPLED_STEPS, _SAMPLE = 60, 300
_TRIES, _FULL = 6, 0.8
_LONGEST_TITLE = 70


class Snapshot(NamedTuple):
    messages: list[Message]
    tokens: int  # estimated
    masked: int
    losses: budget.Losses
    tight: bool  # the budget took more than the middle of long outputs


def left_out(losses: budget.Losses, masked: int) -> list[str]:
    return [f"{wording.count(masked, 'credential')} (masked)"] * bool(masked) + budget.describe(losses)


def prepare(
    steps: Sequence[Step], note: Callable[[int, Editor], str], *, limit: int, model: str, masking: bool
) -> Snapshot:
    """`note` words the take-over note for a hand-off of so many characters."""
    sample = "\n".join(step.head[:_SAMPLE] + step.body[:_SAMPLE] for step in steps[:: len(steps) // _SAMPLED_STEPS + 1])
    room = int(0.97 * limit * (len(sample) + 1) / (_estimate(sample, model) + 1)) if len(sample) > 1_000 else 3 * limit
    best: Snapshot | None = None
    for _ in range(_TRIES):
        editor = Editor(masking=masking)
        closing = note(room, editor)
        fitted = budget.fit(steps, max(0, room - len(closing)), editor)
        messages = forms.as_messages([*fitted.steps, Step("user", "", closing)])
        if messages[0].role != "user":  # Codex drops whatever comes before the first prompt
            messages.insert(0, Message("user", notes.OPENING))
        messages = list(map(Message, (m.role for m in messages), editor.finish([m.text for m in messages])))
        size = tokens(messages, model)
        if size <= limit and (not best or size > best.tokens):
            best = Snapshot(messages, size, len(editor.secrets), fitted.losses, fitted.tight)
        if best and (not best.tight or best.tokens > _FULL * limit):
            break
        room = int(0.97 * room * limit / size)  # the sample misjudged how dense the text is
    if not best:
        raise UsageError(
            f"The take-over note alone is over the budget of {limit:,} tokens. Shorten it or raise --budget."
        )
    return best


def tokens(messages: Sequence[Message], model: str) -> int:
    return _estimate("\n".join(message.text for message in messages), model) + _PER_MESSAGE * len(messages)


def _estimate(text: str, model: str) -> int:
    """Never under a token for four bytes, which is how Codex decides whether an imported thread needs compacting."""
    return max(ratios.estimate(text, ratios.family_of(model)), len(text.encode("utf-8", "replace")) // 4)


def title(text: str, *, masking: bool) -> str:
    """One short line."""
    editor = Editor(masking=masking)
    words = " ".join(editor.finish([editor.excerpt(text, 4_000)])[0].split())
    return clipped(words, _LONGEST_TITLE)
