"""Sizes what entered the context between two requests from the growth of the prompt, which their usage gives exactly."""

from __future__ import annotations

from ..pricing import ratios
from ..transcripts.conversation import Request
from .context import ESTIMATED, MEASURED, SPLIT, Context, Entry
from .sources import GROWTH, PREFIX, PROMPTS, REASONING, RESULTS, SUMMARIES, TEXT, Source
from .tally import divide

# The role and id around a result, on OpenAI's and Anthropic's models alike. They count with the call.
FRAME = 10
# Growth is taken as the size of the new items while it is within these bounds of their estimate.
LEAST, MOST, SLACK = 0.35, 2.0, 150
_IMAGE = 1600  # tokens, where a picture must share one growth with something else


class Arrivals:
    """What has come since the last request."""

    __slots__ = ("characters", "entries", "number", "output", "reasoning", "results", "thought")

    def __init__(self, request: Request | None = None) -> None:
        self.entries: list[Entry] = []  # all but that request's reply
        self.results = 0
        self.output = request.output if request else 0
        self.reasoning = request.reasoning if request else 0
        self.number = -1  # of the reply's first item
        self.characters = 0  # of its text and tool calls
        self.thought = False

    def reply(self, family: ratios.Family) -> list[Entry]:
        """The reply comes back as large as it was billed, unless the recorded output is a placeholder."""
        estimate = int(self.characters / family.dense_code)
        visible, reasoning, basis = self.output - self.reasoning, self.reasoning, MEASURED
        if visible < estimate * LEAST:
            visible, basis = estimate, ESTIMATED
        elif self.thought and not reasoning and visible > estimate:
            visible, reasoning, basis = estimate, visible - estimate, SPLIT
        text = Entry(TEXT, self.number, tokens=visible + FRAME * self.results, basis=basis)
        return [Entry(REASONING, self.number, tokens=reasoning, basis=basis), text] if reasoning else [text]


class Sizer:
    """Keeps one context exactly as large as each request's prompt."""

    def __init__(self, context: Context, prefix: Source) -> None:
        self._context, self._prefix = context, prefix
        self._model, self._family = "", ratios.OTHER
        self._cleared: list[tuple[Entry, int]] = []  # by the last request, with the tokens that each lost
        self.edited_at: int | None = None  # the first position at which the last request changed the old context

    def size(self, request: Request, prompt: int, arrivals: Arrivals) -> list[Entry]:
        """The new entries, which with the context make up the `prompt` tokens of the request."""
        context, items, family = self._context, arrivals.entries, self._family
        if request.model != self._model:
            self._model, self._family = request.model, ratios.family_of(request.model)
        reply = arrivals.reply(self._family) if arrivals.number >= 0 else []
        cleared, self._cleared, self.edited_at = self._cleared, [], None
        growth = prompt - context.size
        for entry in reply:
            growth -= entry.tokens

        if len(items) == 1 and context.entries and self._family is family:
            # Most results are alone, and need only a rough estimate to be believed.
            only = items[0]
            rough = len(only.item.text) / family.dense_code if only.item else 0
            if rough * 0.6 <= growth <= rough * MOST + SLACK and only.source is not PROMPTS:
                only.tokens, only.basis = growth, MEASURED
                return [*reply, only]

        estimate = sum(map(self._estimate, items))
        if not context.entries:
            return self._first(prompt, reply + items)
        if self._family is not family:  # another tokenizer counts the same context differently
            growth += self._rescale(growth - estimate)
        elif growth < estimate:
            growth += self._drop_reasoning(reply, items, estimate - growth, estimate)
        elif cleared and growth > estimate * MOST + SLACK:
            growth -= self._restore(cleared, growth - estimate)
        return self._share(request, reply, items, growth, estimate)

    def _estimate(self, entry: Entry) -> int:
        if item := entry.item:
            entry.tokens = ratios.estimate(item.text, self._family) + item.images * _IMAGE
        return entry.tokens

    def _first(self, prompt: int, new: list[Entry]) -> list[Entry]:
        """The fixed prefix is what the first prompt holds beyond the transcript's items."""
        rest = prompt - sum(entry.tokens for entry in new)
        if rest < 0:
            _resize(new, prompt)
        return [Entry(self._prefix, new[0].number if new else -1, tokens=max(rest, 0), basis=SPLIT), *new]

    def _share(
        self, request: Request, reply: list[Entry], items: list[Entry], growth: int, estimate: int
    ) -> list[Entry]:
        new = reply + items
        unseen = [entry for entry in items if _is_more_than_its_text(entry)]
        guessed = [entry for entry in reply if entry.basis == ESTIMATED]
        takers = guessed + items or reply
        held = 0 if takers is items else sum(entry.tokens for entry in (guessed if guessed or items else reply))
        growth, estimate = growth + held, estimate + held
        # A cache hit on all of the old context proves that none of it went.
        intact = request.cache_read >= self._context.size

        if unseen and (rest := growth - estimate + sum(entry.tokens for entry in unseen)) > 0:
            _resize(unseen, rest, MEASURED if len(takers) == 1 else SPLIT)
        elif growth > estimate * MOST + SLACK * len(takers) or (growth > 0 and not takers):
            new.append(Entry(GROWTH, new[-1].number if new else -1, tokens=growth - estimate, basis=SPLIT))
        elif growth >= estimate * LEAST or (intact and growth > 0):
            _resize(takers, growth, MEASURED if len(takers) == 1 else SPLIT)
        else:
            self._shrink(request, new, estimate - growth, intact)
        return new

    def _drop_reasoning(self, reply: list[Entry], items: list[Entry], missing: int, estimate: int) -> int:
        """Many models are not sent their earlier reasoning once the user has spoken. Returns the tokens dropped."""
        if missing < estimate * (1 - LEAST) and not any(entry.source is PROMPTS for entry in items):
            return 0
        thoughts = [entry for entry in (*self._context.entries, *reply) if entry.source is REASONING and entry.tokens]
        total = sum(entry.tokens for entry in thoughts)
        if not 0 < total < 2 * missing:
            return 0
        self._take([(entry, entry.tokens) for entry in thoughts])
        return total

    def _shrink(self, request: Request, new: list[Entry], missing: int, intact: bool) -> None:
        """The prompt got smaller and no marker says why.

        What the cache still served has not changed. Beyond that, agents clear reasoning and their oldest results
        first, so those go first here, and then everything in proportion.
        """
        context = self._context
        unsure = context.entries[context.index_at(request.cache_read) :]
        losses: list[tuple[Entry, int]] = []
        for entry in (
            *(entry for entry in (*unsure, *new) if entry.source is REASONING),
            *(entry for entry in unsure if entry.source[0] in RESULTS),
        ):
            if loss := min(missing, entry.tokens):
                losses.append((entry, loss))
                missing -= loss
        self._take(losses)
        for group in (
            new if intact else [entry for entry in unsure if entry.source[0] != PREFIX],
            [*context.entries, *new],
        ):
            sizes = [entry.tokens for entry in group]
            if loss := min(missing, sum(sizes)):
                self._take(more := list(zip(group, divide(loss, sizes))))
                losses += more
                missing -= loss
        self._cleared = losses

    def _restore(self, cleared: list[tuple[Entry, int]], excess: int) -> int:
        """One small prompt between two large ones was a passing thing, such as a request that failed."""
        present = set(self._context.entries)
        back = [(entry, -loss) for entry, loss in cleared if entry in present]
        total = -sum(loss for _, loss in back)
        if not 0 < total < 2 * excess:
            return 0
        self._take(back)
        return total

    def _rescale(self, change: int) -> int:
        entries, size = self._context.pop(), 0
        size = sum(entry.tokens for entry in entries)
        _resize(entries, max(0, size + change))
        self._context.push(entries)
        return size - self._context.size

    def _take(self, losses: list[tuple[Entry, int]]) -> None:
        """Take tokens from entries, whether they are in the context already or about to enter it."""
        context, losers = self._context, {entry for entry, loss in losses if loss}
        start = next((index for index, entry in enumerate(context.entries) if entry in losers), len(context.entries))
        reopened = context.pop(start)
        if reopened:
            self.edited_at = context.size if self.edited_at is None else min(context.size, self.edited_at)
        for entry, loss in losses:
            entry.tokens -= loss
            entry.whole = entry.whole and not loss
        context.push(reopened)


def _is_more_than_its_text(entry: Entry) -> bool:
    """Pictures, encrypted summaries and loaded tool definitions are billed, but the transcript has no text for them."""
    item = entry.item
    return item is not None and (item.images > 0 or entry.source is SUMMARIES or item.tool.lower() in _LOADS_TOOLS)


_LOADS_TOOLS = frozenset({"toolsearch", "tool_search", "web_search"})


def _resize(entries: list[Entry], total: int, basis: int | None = None) -> None:
    for entry, tokens in zip(entries, divide(total, [entry.tokens for entry in entries])):
        entry.tokens = tokens
        if basis is not None:
            entry.basis = basis
