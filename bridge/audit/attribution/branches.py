"""Takes entries out of the context at a compaction, a rewind or a pruning, and brings back a resumed branch."""

from __future__ import annotations

from collections.abc import Collection

from ..sources.kinds import PREFIX
from .context import Context, Entry

_MOST_SET_ASIDE = 5000


class Branches:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.set_aside: list[Entry] = []  # the conversation may yet go back to these

    def cut(self, reason: str, kept: Collection[int]) -> tuple[int, list[Entry]]:
        """Returns how many tokens from the start are as they were, and the entries that have left for good."""
        before = self._context.pop()
        known = before + self.set_aside if reason == "rewind" else before
        staying = sorted((entry for entry in known if entry.number in kept), key=_place)
        # A rewind to nothing may start another agent, with a prefix of its own.
        if before and (staying or reason != "rewind") and not (staying and staying[0].source[0] == PREFIX):
            staying = [before[0], *(entry for entry in staying if entry is not before[0])]
        self._context.push(staying)

        remaining = set(staying)
        left = [entry for entry in (*self.set_aside, *before) if entry not in remaining]
        for entry in left:
            entry.whole = False
        self.set_aside = [] if reason == "compaction" else left[-_MOST_SET_ASIDE:]
        unchanged = 0
        for old, new in zip(before, staying):
            if old is not new:
                break
            unchanged += new.tokens
        return unchanged, left[: len(left) - len(self.set_aside)]

    def sweep(self) -> list[Entry]:
        """Remove and return the entries that have shrunk to nothing."""
        prefix, *entries = self._context.pop()
        self._context.push([prefix, *(entry for entry in entries if entry.tokens)])
        return [entry for entry in entries if not entry.tokens]


def _place(entry: Entry) -> tuple[int, bool]:
    return entry.number, entry.source[0] != PREFIX
