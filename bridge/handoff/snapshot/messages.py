"""Steps as the messages that the other agent gets: within the budget, masked, and ending in the take-over note."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...pricing.tokens import ratios
from ...system import wording
from ...system.errors import UsageError
from . import budget, notes
from . import steps as forms
from .steps import Message, Step
from .whole import Whole

_PER_MESSAGE = 20  # tokens
_SAMPLED_STEPS, _SAMPLE = 60, 300
_TRIES = 7
_AIM = 0.97  # of the budget
_FULL = 0.85  # a snapshot that had to be cut is accepted once it takes this share of the budget
_MAY_FIT = 1.5  # up to so many times the room, the sample may have misjudged, and the whole is measured
_LONGEST_TITLE, _TITLE_SOURCE = 70, 4_000


class Snapshot(NamedTuple):
    messages: list[Message]
    tokens: int  # estimated
    masked: int
    losses: budget.Losses
    tight: bool  # something was cut


def left_out(losses: budget.Losses, masked: int) -> list[str]:
    return [f"{wording.count(masked, 'credential')} (masked)"] * bool(masked) + budget.describe(losses)


def prepare(whole: Whole, briefing: notes.Briefing, *, limit: int, model: str, start: int = 0) -> Snapshot:
    """The steps from `start` on, since a thread may hold the earlier ones already."""
    steps = whole.steps[start:]
    sample = "\n".join(step.head[:_SAMPLE] + step.body[:_SAMPLE] for step in steps[:: len(steps) // _SAMPLED_STEPS + 1])
    room = int(_AIM * limit * (len(sample) + 1) / (_estimate(sample, model) + 1)) if len(sample) > 1_000 else 3 * limit
    size = budget.size(steps)
    if size < _MAY_FIT * room:
        messages = _messages(steps, notes.write(whole, briefing, room, spare=None)[0])
        if (count := tokens(messages, model)) <= limit:
            return Snapshot(messages, count, whole.masked, {}, False)
    best: Snapshot | None = None
    under: tuple[int, int] = (0, 0)  # the last room that was too small, with its tokens
    over: tuple[int, int] | None = None
    for _ in range(_TRIES):
        note, losses = notes.write(whole, briefing, room, spare=room - size)
        fitted = budget.fit(steps, max(0, room - len(note)), whole.lines[start:])
        messages = _messages(fitted.steps, note)
        count, losses = tokens(messages, model), budget.together(fitted.losses, losses)
        if count <= limit and (not best or count > best.tokens):
            best = Snapshot(messages, count, whole.masked, losses, bool(losses))
        if best and (not best.tight or best.tokens > _FULL * limit):
            break
        # The sample misjudged how dense the text is, and the part that is kept may be denser than the rest.
        under, over = ((room, count), over) if count <= limit else (under, (room, count))
        (low, fewer), (high, more) = (under, over) if over else ((0, 0), under)
        room = int(low + (high - low) * (_AIM * limit - fewer) / (more - fewer))
    if not best:
        raise UsageError(
            f"The take-over note alone is over the budget of {limit:,} tokens. Shorten it or raise --budget."
        )
    return best


def tokens(messages: Sequence[Message], model: str) -> int:
    return _estimate("\n".join(message.text for message in messages), model) + _PER_MESSAGE * len(messages)


def title(text: str, whole: Whole) -> str:
    """One short line, without the conversation's credentials."""
    return wording.clipped(" ".join(_valid(whole.mask(text[:_TITLE_SOURCE])).split()), _LONGEST_TITLE)


def _messages(steps: Sequence[Step], note: str) -> list[Message]:
    messages = forms.as_messages([*(step for step in steps if step.kind != "given"), Step("user", "", note)])
    if messages[0].role != "user":  # Codex drops whatever comes before the first prompt
        messages.insert(0, Message("user", notes.OPENING))
    return [Message(role, _valid(text)) for role, text in messages]


def _valid(text: str) -> str:
    """Codex's importer drops a message that holds half of a surrogate pair."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def _estimate(text: str, model: str) -> int:
    """Never under a token for four bytes, which is how Codex decides whether an imported thread needs compacting."""
    return max(ratios.estimate(text, ratios.family_of(model)), len(text.encode("utf-8", "replace")) // 4)
