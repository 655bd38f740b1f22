"""Sizes what entered the context between two requests by the growth of the prompt, which their usage gives."""

from __future__ import annotations

from math import ceil

from msgspec import Struct

from ...pricing.tokens import ratios
from ...transcripts.conversation import Request, Setup
from ..sources.kinds import GROWTH, REASONING, SUMMARIES, TEXT, Source
from ..totals import divide
from .context import ESTIMATED, MEASURED, SPLIT, Context, Entry
from .shrinking import Shrinker

FRAME = 10  # tokens of role and id around a result, on OpenAI's and Anthropic's models alike; they count with the call
# Growth is taken as the size of the new items while it is within these bounds of their estimate.
LEAST, MOST, SLACK = 0.35, 2.0, 150
_SURELY = 0.6  # of a rough estimate: growth above this hides no shrinking
_WORST_ESTIMATE = 1.25  # a first prompt that is larger than this times its estimate holds something unrecorded
_SHORT = 4000  # characters: a shorter result in ASCII is estimated nearly as well from its length alone
_IMAGE = 1600  # tokens, where a picture shares one growth with another
_SMALLEST_HISTORY = 5000
_MORE_THAN_TEXT = frozenset({"ToolSearch", "tool_search", "web_search"})


class Arrivals(Struct):
    """What has come since the last request."""

    entries: list[Entry]  # all but that request's reply, which the other fields describe
    output: int = 0
    reasoning: int = 0
    number: int = -1  # of its first item
    characters: int = 0  # of its text and tool calls
    thought: int = 0  # characters of its reasoning, and at least 1 if it has any
    results: int = 0  # that answer its calls
    was_typed: bool = False  # the entries hold a prompt

    def reply(self, family: ratios.Family) -> list[Entry]:
        """A reply comes back as large as it was billed, unless the recorded output is a placeholder."""
        if self.number < 0:
            return []
        estimate, thought = int(self.characters / family.dense_code), self.thought / family.dense_code
        visible, reasoning, basis = self.output - self.reasoning, self.reasoning, MEASURED
        if visible < estimate * LEAST or self.output < thought * LEAST:
            visible, reasoning, basis = estimate, reasoning or int(thought), ESTIMATED
        elif thought and not reasoning and visible > estimate:
            visible, reasoning, basis = estimate, visible - estimate, SPLIT
        text = Entry(TEXT, self.number, visible + FRAME * self.results, basis)
        return [Entry(REASONING, self.number, reasoning, basis), text] if reasoning else [text]


class Sizer:
    """Keeps one context exactly as large as each request's prompt."""

    def __init__(self, context: Context, prefix: Source) -> None:
        self._context, self._prefix = context, prefix
        self._model, self.family = "", ratios.OTHER
        self.setup: Setup | None = None
        self.shrinker = Shrinker(context)

    def size(self, request: Request, prompt: int, arrivals: Arrivals, compacted: bool) -> list[Entry]:
        """The new entries, which with the context make up the `prompt` tokens of the request."""
        context, shrinker, items, family = self._context, self.shrinker, arrivals.entries, self.family
        if request.model != self._model:
            self._model, self.family = request.model, ratios.family_of(request.model)
        reply = arrivals.reply(self.family)
        growth = prompt - context.size
        for entry in reply:
            growth -= entry.tokens

        # Most items are alone, and their length is enough to believe the growth.
        if len(items) == 1 and context.size and self.family is family and items[0].item:
            rough = len(items[0].item.text) / family.dense_code
            if rough * _SURELY <= growth <= rough * MOST + SLACK:
                items[0].tokens, items[0].basis = growth, MEASURED
                return reply + items

        estimate = sum(map(self._estimate, items))
        if not context.entries:
            return self._first(prompt, reply + items)
        missing = estimate - growth
        if self.family is not family:
            growth += shrinker.rescale(missing)
        elif compacted and missing > _SMALLEST_HISTORY + sum(entry.tokens for entry in context.entries[1:]):
            growth += shrinker.part_history_from_prefix(missing)
        elif missing > 0 and (growth < estimate * LEAST or arrivals.was_typed):
            growth += shrinker.drop_replies(reply, missing, estimate // 4 + SLACK, answered=arrivals.results > 0)
        elif growth > estimate * MOST + SLACK:
            growth += shrinker.restore(-missing)
        return self._share(request, reply, items, growth)

    def _estimate(self, entry: Entry) -> int:
        if item := entry.item:
            if item.kind == "result" and len(item.text) < _SHORT and item.text.isascii():
                entry.tokens = ceil(len(item.text) / self.family.dense_code)
            else:
                entry.tokens = ratios.estimate(item.text, self.family)
            entry.tokens += item.images * _IMAGE
        return entry.tokens

    def _first(self, prompt: int, new: list[Entry]) -> list[Entry]:
        """The fixed prefix is what the first prompt holds beyond the transcript's items."""
        estimate = sum(entry.tokens for entry in new)
        if self.setup:  # all of the prompt is recorded, so its size shows how far off the estimates are
            texts = self.setup.system, *(tool.text for tool in self.setup.tools)
            whole = estimate + sum(ratios.estimate(text, self.family) for text in texts)
            if whole * LEAST < prompt < whole * _WORST_ESTIMATE:
                _resize(new, estimate := estimate * prompt // whole, SPLIT)
        rest = prompt - estimate
        if rest < 0:
            _resize(new, prompt, ESTIMATED)
        return [Entry(self._prefix, new[0].number if new else -1, max(rest, 0), SPLIT), *new]

    def _share(self, request: Request, reply: list[Entry], items: list[Entry], growth: int) -> list[Entry]:
        """Divide the growth beyond the reply among the items, which hold their estimates, if it can be theirs."""
        new, takers, unseen = reply + items, [], []
        estimate = 0
        for entry in reply:
            if entry.basis == ESTIMATED or not items:
                takers.append(entry)
                estimate += entry.tokens
        growth += estimate
        for entry in items:
            estimate += entry.tokens
            if _is_more_than_its_text(entry):
                unseen.append(entry)
        takers += items
        basis = MEASURED if len(takers) == 1 else SPLIT

        if unseen and (rest := growth - estimate + sum(entry.tokens for entry in unseen)) > 0:
            _resize(unseen, rest, basis)
        elif growth > estimate * MOST + SLACK * len(takers):
            new.append(Entry(GROWTH, new[-1].number if new else -1, growth - estimate, SPLIT))
        # A cache hit on all of the old context proves that none of it went.
        elif growth >= estimate * LEAST or (growth > 0 and request.cache_read >= self._context.size):
            _resize(takers, growth, basis)
        elif (
            estimate - growth <= FRAME * len(new)
            and (rest := sum(entry.tokens for entry in new) + growth - estimate) > 0
        ):
            _resize(new, rest, SPLIT)  # the provider's framing is smaller than ours
        else:
            self.shrinker.guess(new, estimate - growth, request.cache_read)
        return new


def _is_more_than_its_text(entry: Entry) -> bool:
    """Pictures, encrypted summaries and loaded tool definitions are billed, but the transcript has no text for them."""
    item = entry.item
    return item is not None and (item.images > 0 or entry.source is SUMMARIES or item.tool in _MORE_THAN_TEXT)


def _resize(entries: list[Entry], total: int, basis: int) -> None:
    for entry, tokens in zip(entries, divide(total, [entry.tokens for entry in entries])):
        entry.tokens, entry.basis = tokens, basis
