"""Which pull request a request was for. Claude Code links one to a conversation when it opens it, after the work."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from .charges import Conversation
from .index.tables import Entry

_SHARED_BRANCHES = frozenset({"", "main", "master", "trunk", "develop", "dev"})


class _Link(NamedTuple):
    time: int
    branch: str
    name: str


class PullRequests:
    """All work on a project's feature branch is for that branch's pull request, whichever agent did it.

    Work on a shared branch is for a pull request only if its own conversation has one.
    """

    def __init__(self, entries: Mapping[int, Entry], payers: Mapping[int, Conversation]) -> None:
        self._of_branch: dict[tuple[str, str], list[_Link]] = defaultdict(list)
        self._of_conversation: dict[Conversation, list[_Link]] = defaultdict(list)
        links = [
            (_Link(time, branch, name), payers[number])
            for number, entry in entries.items()
            for name, time, branch in entry.pull_requests
        ]
        self.times = [link.time for link, _ in links]
        for link, payer in sorted(links):
            self._of_branch[payer.project, link.branch].append(link)
            self._of_conversation[payer].append(link)

    def of(self, payer: Conversation, branch: str, time: int) -> str:
        """The next one to be opened, or else the last one on that branch, which later work amends."""
        is_shared = branch in _SHARED_BRANCHES
        links = self._of_conversation.get(payer, []) if is_shared else self._of_branch.get((payer.project, branch), [])
        found = [link for link in links if link.time >= time] or [it for it in reversed(links) if it.branch == branch]
        return found[0].name if found else ""
