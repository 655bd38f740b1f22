"""An audit's result, as the terminal, JSON, CSV and the page all show it."""

from __future__ import annotations

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from ..pricing import money
from ..pricing.catalog import Catalog
from ..system.wording import count, rounded
from ..transcripts.agents import AGENTS
from . import findings
from .auditor import Audit
from .sources.kinds import FILE, LABELS, RESULTS, UNEXPLAINED, Source, shown
from .totals import SourceCost, dollars

_BYTES_PER_TOKEN = 4  # as the tools that guess have it
_ESTIMATED_SHARE = 0.1  # a row with more of its tokens estimated is marked
_ID_SHOWN = 13  # characters: the first 8 of a Codex id only tell the minute
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


class Row(NamedTuple):
    """One source. The field names are those of the JSON and the CSV."""

    kind: str
    name: str
    loads: int
    tokens: int
    usd: Decimal | None
    entering_usd: Decimal | None
    carried_usd: Decimal | None
    split_tokens: int
    estimated_tokens: int
    unpriced_tokens: int
    guess_tokens: int | None  # for a file: its size times its loads

    @property
    def is_estimated(self) -> bool:
        return self.estimated_tokens > _ESTIMATED_SHARE * self.tokens

    def figures(self) -> list[str]:
        """Loads, tokens, the guess, and the dollars of entering, of being carried and of both, for a person."""
        tokens = ("~" if self.is_estimated else "") + rounded(self.tokens)
        guess = rounded(self.guess_tokens) if self.guess_tokens else ""
        return [f"{self.loads:,}", tokens, guess, *map(money.cents, (self.entering_usd, self.carried_usd, self.usd))]


class Report(NamedTuple):
    audit: Audit
    title: str  # what was audited
    extent: str  # and how much that is
    total: Decimal
    ranked: list[Source]  # costliest first, and the unpriced by their tokens
    kinds: dict[str, SourceCost]  # costliest first
    guessed: int  # the tokens of all files, as size times accesses
    measured: int  # and as they entered the context
    themes: list[findings.Theme]
    notes: list[str]  # what the total leaves out
    catalog: Catalog

    @property
    def total_shown(self) -> str:
        return money.dollars(self.total if self.total or not self.audit.totals.unpriced else None)

    def shown(self, row: Row) -> str:
        return shown((row.kind, row.name), self.audit.projects)

    def case(self, finding: findings.Finding) -> str:
        """Its costliest case. Among several conversations, with enough of an id to audit that one."""
        is_needed = self.audit.conversations > 1 and finding.conversation
        return f"{finding.detail}, in {finding.conversation[:_ID_SHOWN]}" if is_needed else finding.detail

    def share(self, usd: Decimal | None) -> str:
        if usd is None or not self.total:
            return ""
        share = usd / self.total
        return "<0.1%" if 0 < share < Decimal("0.001") else f"{share:.{int(0 < share < Decimal('0.02'))}%}"

    def rows(self, kinds: Collection[str] = LABELS) -> Iterator[Row]:
        """Costliest first. Each is made when it is asked for, since a long history has many."""
        costs = self.audit.totals.sources
        return (_row(*source, costs[source]) for source in self.ranked if source[0] in kinds)

    def result_tokens(self) -> dict[str, int]:
        """How the results of tools were sized."""
        results = SourceCost()
        for kind in RESULTS & self.kinds.keys():
            results.add(self.kinds[kind])
        measured = results.tokens - results.split - results.estimated
        return {"measured": measured, "split": results.split, "estimated": results.estimated}

    def usd(self, *kinds: str) -> Decimal:
        return dollars(sum(self.kinds[kind].total for kind in kinds if kind in self.kinds))

    def findings(self) -> list[findings.Finding]:
        found = [finding for theme in self.themes for finding in theme.findings]
        return sorted(found, key=lambda finding: (-(finding.usd or 0), -finding.tokens))

    def data(self) -> dict[str, Any]:
        totals = self.audit.totals
        return {
            "total_usd": self.total,
            "requests": totals.requests,
            "conversations": self.audit.conversations,
            "unpriced": sorted(totals.unpriced),
            "notes": self.notes,
            "kinds": {kind: self.usd(kind) for kind in self.kinds},
            "result_tokens": self.result_tokens(),
            "size_times_accesses": {"guess_tokens": self.guessed, "measured_tokens": self.measured},
            "sources": [row._asdict() for row in self.rows()],
            "findings": [finding._asdict() for finding in self.findings()],
            "price_data": self.catalog.provenance(),
        }


def of(audit: Audit, catalog: Catalog) -> Report:
    totals = audit.totals
    costs = totals.sources
    # The total is summed apart from the sources, so this is a check: attribution is built to leave nothing over.
    if rest := totals.cost - sum(cost.total for cost in costs.values()):
        totals.of((UNEXPLAINED, "dollars that were not attributed")).entering += rest
    kinds = defaultdict(SourceCost, {UNEXPLAINED: SourceCost()})
    for (kind, _), cost in costs.items():
        kinds[kind].add(cost)
    title, extent = _scope(audit)
    return Report(
        audit=audit,
        title=title,
        extent=extent,
        total=dollars(totals.cost),
        ranked=sorted(sorted(costs), key=lambda it: (costs[it].total, costs[it].tokens), reverse=True),
        kinds=dict(sorted(kinds.items(), key=lambda pair: (-pair[1].total, pair[0]))),
        guessed=sum(_guess(name, cost) for (kind, name), cost in costs.items() if kind == FILE),
        measured=kinds[FILE].tokens if FILE in kinds else 0,
        themes=findings.themes(totals, audit.projects),
        notes=_notes(audit),
        catalog=catalog,
    )


def _row(kind: str, name: str, cost: SourceCost) -> Row:
    priced = cost.total or not cost.unpriced
    usd, entering, carried = (dollars(part) if priced else None for part in (cost.total, cost.entering, cost.carrying))
    guess = _guess(name, cost) if kind == FILE else None
    return Row(
        kind, name, cost.loads, cost.tokens, usd, entering, carried, cost.split, cost.estimated, cost.unpriced, guess
    )


def _guess(path: str, cost: SourceCost) -> int:
    """What other tools report. Only this looks at the disk, and never at a UNC path."""
    size = 0
    if os.path.isabs(path) and not path.startswith(("//", "\\\\")) and not path.lower().endswith(_NOT_TEXT):
        try:
            status = os.stat(path)
            size = status.st_size // _BYTES_PER_TOKEN if stat.S_ISREG(status.st_mode) else 0
        except (OSError, ValueError):
            size = 0
    return max(size, cost.largest) * cost.loads


def _scope(audit: Audit) -> tuple[str, str]:
    requests = count(audit.totals.requests, "request")
    if audit.conversations != 1 or not (first := audit.first):
        return count(audit.conversations, "conversation"), requests
    subagents = f", {count(audit.subagents, 'subagent')}" if audit.subagents else ""
    return first.name, f"{AGENTS[first.transcript.agent].title}, {requests}{subagents}"


def _notes(audit: Audit) -> list[str]:
    totals, unreadable = audit.totals, audit.unreadable
    notes = (
        (totals.unpriced, f"No price, so not in the total: {', '.join(sorted(totals.unpriced))}."),
        (totals.unlisted, f"No listed rate, so at standard rates or left out: {', '.join(sorted(totals.unlisted))}."),
        (
            totals.inherited and not audit.everything,
            f"Left out: {count(totals.inherited, 'request')} copied from another conversation.",
        ),
        (audit.deleted, f"`leadline usage` also counts {count(audit.deleted, 'request')} whose transcripts are gone."),
        (totals.damaged, f"Skipped {count(totals.damaged, 'damaged line')}."),
        (totals.unknown, f"Left out the usage in {count(totals.unknown, 'record')} of an unknown kind."),
        (unreadable, f"Could not read {count(len(unreadable), 'transcript')}, such as {min(unreadable, default='')}."),
    )
    return [note for applies, note in notes if applies]
