"""Decides what left the context when the prompt got smaller and no marker in the transcript says why."""

from __future__ import annotations

from ..sources.kinds import INHERITED, REASONING, RESULTS
from ..totals import divide
from .context import SPLIT, Context, Entry

Losses = list[tuple[Entry, int]]
_CLOSE = 50  # tokens: a whole reply is taken to be gone only if that results for the gap
_LEAST_RESTORED, _MOST_RESTORED = 0.5, 1.25  # a guess is undone if it took this much of what has come back


class Shrinker:
    """Each method returns by how many tokens it made the context, with the entries about to enter it, smaller."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._cleared: Losses = []  # by the last guess
        self.history = 0  # tokens that were taken for the prefix, and proved to be history
        self.edited_at: int | None = None  # the first position that changed, since the caller last reset it

    def drop_replies(self, reply: list[Entry], missing: int, slack: int, *, answered: bool) -> int:
        """Drop whichever of these comes nearest to the `missing` tokens, if any is nearer than dropping nothing.

        Some providers are never sent reasoning back, many only until the user speaks, and none a reply that was
        interrupted. One whose calls were `answered` was sent. More than `slack` too much is never dropped.
        """
        latest = [entry for entry in reply if entry.source is REASONING]
        earlier = [entry for entry in self._context.entries if entry.source is REASONING and entry.tokens]
        if answered and not (latest or earlier):
            return 0
        choices = [[], latest, latest + earlier]
        if not answered:
            choices += [choice for choice in (reply, reply + earlier) if abs(_size(choice) - missing) < _CLOSE]
        size, choice = min(((_size(choice), choice) for choice in choices), key=lambda pair: abs(pair[0] - missing))
        return self._take(_in_turn(choice, size if size <= missing + slack else missing))

    def guess(self, new: list[Entry], missing: int, cached: int) -> int:
        """Take the `missing` tokens from beyond what the cache still served, which cannot have changed.

        Agents clear reasoning and their oldest results first, so those go first here, then the rest in proportion.
        """
        entries = self._context.entries
        unsure = entries[self._context.index_at(cached) :]
        likely = [entry for entry in (*unsure, *new) if entry.source is REASONING]
        self._cleared = _in_turn(likely + [entry for entry in unsure if entry.source[0] in RESULTS], missing)
        taken = self._take(self._cleared)
        for group in unsure, new, entries[:]:
            losses = _in_proportion(group, missing - taken)
            self._cleared += losses
            taken += self._take(losses)
        return taken

    def restore(self, excess: int) -> int:
        """Undo the last guess if about as much has come back: the prompt was small only for a request or a few."""
        present = set(self._context.entries) if self._cleared else set()
        back = [(entry, -loss) for entry, loss in self._cleared if entry in present]
        if not excess * _LEAST_RESTORED < -sum(loss for _, loss in back) < excess * _MOST_RESTORED:
            return 0
        self._cleared = []
        return self._take(back)

    def rescale(self, missing: int) -> int:
        """Another tokenizer counts the same context differently. `missing` is negative if it counts more."""
        context = self._context
        before, entries = context.size, context.pop()
        for entry, tokens in zip(entries, divide(max(0, before - missing), [entry.tokens for entry in entries])):
            entry.tokens = tokens
        context.push(entries)
        return before - context.size

    def part_history_from_prefix(self, missing: int) -> int:
        """If a compaction seems to shrink the prefix, the transcript began in mid-conversation: some was history."""
        prefix, *others = self._context.pop()
        loss = min(missing, prefix.tokens)
        history = Entry(INHERITED, prefix.number, basis=SPLIT, priced=prefix.priced)
        for field in "entered", "entering", "carrying":
            stays, goes = divide(getattr(prefix, field), [prefix.tokens - loss, loss])
            setattr(prefix, field, stays)
            setattr(history, field, goes)
        prefix.tokens -= loss
        self.history += loss
        self._context.push([prefix, history, *others])
        return loss

    def _take(self, losses: Losses) -> int:
        context, losers = self._context, {entry for entry, loss in losses if loss}
        if not losers:
            return 0
        start = next((index for index, entry in enumerate(context.entries) if entry in losers), len(context.entries))
        if reopened := context.pop(start):
            self.edited_at = context.size if self.edited_at is None else min(context.size, self.edited_at)
        for entry, loss in losses:
            entry.tokens -= loss
            entry.whole = entry.whole and not loss
        context.push(reopened)
        return sum(loss for _, loss in losses)


def _size(entries: list[Entry]) -> int:
    return sum([entry.tokens for entry in entries])


def _in_turn(entries: list[Entry], wanted: int) -> Losses:
    losses = []
    for entry in entries:
        if loss := min(wanted, entry.tokens):
            losses.append((entry, loss))
            wanted -= loss
    return losses


def _in_proportion(entries: list[Entry], wanted: int) -> Losses:
    sizes = [entry.tokens for entry in entries] if wanted else []
    return list(zip(entries, divide(min(wanted, sum(sizes)), sizes)))
