"""An audit's result, as the terminal, JSON, CSV and the page all show it."""

from __future__ import annotations

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

from ..pricing import money, requests
from ..pricing.catalog import Catalog
from ..system import file_names, terminal
from ..system.wording import count, rounded
from ..transcripts.agents import AGENTS, CODEX
from . import findings
from .attribution.entry_cost import FIXED_PREFIX
from .attribution.misses import CACHE_MISS
from .auditor import Audit, Conversation
from .savings import advice
from .savings.advice import Advice, Saving
from .savings.proposal import FEWEST_CONVERSATIONS
from .sources.kinds import FILE, LABELS, RESULTS, UNEXPLAINED, Source, shown
from .totals import SourceCost, Totals, dollars

COMPARED = ("Total", "Requests", "Each", "Prefix", "Misses")
COMPARED_MEANING = "Each is the cost of a request; Prefix and Misses are parts of that."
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
        """Loads, tokens, and the dollars of entering, of being carried and of both, for a person."""
        tokens = ("~" if self.is_estimated else "") + rounded(self.tokens)
        return [f"{self.loads:,}", tokens, *map(money.cents, (self.entering_usd, self.carried_usd, self.usd))]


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
    advice: Advice
    shown: Callable[[Source], str]  # a source's name for a person
    notes: list[str]  # what the total leaves out
    catalog: Catalog

    @property
    def total_shown(self) -> str:
        return money.dollars(_total(self.audit.totals))

    @property
    def missed(self) -> Decimal:
        return dollars(_found(self.audit.totals, CACHE_MISS))

    def advice_heading(self) -> str:
        agents, recent = self.advice.agents, "" if self.audit.selection else "recent "
        whose = f"{AGENTS[agents[0]].title} " if len(agents) == 1 else ""
        replayed = count(self.advice.conversations, f"{recent}{whose}conversation")
        if self.advice.savings:
            return f"What to change, replayed on {replayed}"
        if agents:
            return f"No change would pay, replayed on {replayed}"
        if self.audit.totals.unpriced and not self.total:
            return "No advice, for want of a price"
        return f"No advice yet: it takes {FEWEST_CONVERSATIONS} {recent}conversations with one agent"

    def where(self, saving: Saving) -> str:
        file = file_names.short(str(saving.file), ())
        return f"Put this at the top of {file}:" if saving.agent == CODEX.name else f"Merge this into {file}:"

    def declined(self, saving: Saving) -> str:
        net = f"{'saves' if saving.saves_usd > 0 else 'loses'} {money.dollars(abs(saving.saves_usd))}"
        return f"{saving.title} in {AGENTS[saving.agent].title} ({net}, {saving.basis}). {saving.not_advised}"

    def comparison(self) -> list[list[str]]:
        """This period and the one before, each with its name and the figures of `COMPARED`."""
        rows = []
        for audit in (self.audit, self.audit.before) if self.audit.before else ():
            totals, name = audit.totals, audit.selection.period() if audit.selection else ""
            costs = totals.cost, _found(totals, FIXED_PREFIX), _found(totals, CACHE_MISS)
            each = [f"${dollars(cost // totals.requests):.4f}" if totals.cost else "" for cost in costs]
            rows.append([name, money.cents(_total(totals)), f"{totals.requests:,}", *each])
        return rows

    def case(self, finding: findings.Finding) -> str:
        """Its costliest case. Among several conversations, with enough of an id to audit that one."""
        is_needed = len(self.audit.conversations) > 1 and finding.conversation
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
            "conversations": len(self.audit.conversations),
            "unpriced": totals.unpriced,
            "notes": self.notes,
            "savings": [saving._asdict() for saving in self.advice.savings],
            "not_advised": [saving._asdict() for saving in self.advice.declined],
            "periods": [_period(audit) for audit in (self.audit, self.audit.before) if audit and self.audit.before],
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
    names = _names(audit)
    return Report(
        audit=audit,
        title=title,
        extent=extent,
        total=dollars(totals.cost),
        ranked=sorted(sorted(costs), key=lambda it: (costs[it].total, costs[it].tokens), reverse=True),
        kinds=dict(sorted(kinds.items(), key=lambda pair: (-pair[1].total, pair[0]))),
        guessed=sum(_guess(name, cost) for (kind, name), cost in costs.items() if kind == FILE),
        measured=kinds[FILE].tokens if FILE in kinds else 0,
        themes=findings.themes(audit, names),
        advice=advice.of(audit.history) if audit.history else Advice([], [], [], 0),
        shown=names,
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


def told_apart(names: list[str], width: int) -> list[str]:
    """Shortened names. Those that would then look the same begin where they differ instead."""
    short = [terminal.shorten(name, width) for name in names]
    for text, times in Counter(short).items():
        if times > 1:
            alike = [index for index, each in enumerate(short) if each == text]
            columns = zip(*(names[index] for index in alike))
            shared = "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
            start = max(shared.rfind("/"), len(shared) - width // 4) + 1
            for index in alike:
                short[index] = terminal.shorten("…" + names[index][start:], width)
    return short


def title_of(conversation: Conversation) -> str:
    return conversation.title or f"Conversation {conversation.id[:_ID_SHOWN]}"


def _scope(audit: Audit) -> tuple[str, str]:
    extent = [count(audit.totals.requests, "request")]
    if selection := audit.selection:
        agents, project = [AGENTS[name].title for name in selection.agents], selection.project
        extent += filter(None, [selection.period(), " and ".join(agents), f"in {project}" if project else ""])
    if len(audit.conversations) != 1:
        return count(len(audit.conversations), "conversation"), ", ".join(extent)
    (only,) = audit.conversations
    extent += [count(only.subagents, "subagent")] * bool(only.subagents)
    return title_of(only), ", ".join(dict.fromkeys([AGENTS[only.agent].title, *extent]))


def _names(audit: Audit) -> Callable[[Source], str]:
    """A file is named from its project on, unless that gives two files one name, as two checkouts do."""
    projects = {each.project for each in audit.conversations if each.project}

    @cache
    def times_given() -> Counter[str]:
        return Counter(shown(source, projects) for source in audit.totals.sources if source[0] == FILE)

    @cache
    def name(source: Source) -> str:
        short = shown(source, projects)
        return shown(source, ()) if source[0] == FILE and times_given()[short] > 1 else short

    return name


def _total(totals: Totals) -> Decimal | None:
    return dollars(totals.cost) if totals.cost or not totals.unpriced else None


def _found(totals: Totals, kind: str) -> int:
    return sum(evidence.cost for subject, evidence in totals.evidence.items() if subject[0] == kind)


def _period(audit: Audit) -> dict[str, object]:
    return {
        "period": audit.selection and audit.selection.period(),
        "total_usd": _total(audit.totals),
        "requests": audit.totals.requests,
        "conversations": len(audit.conversations),
        "prefix_usd": dollars(_found(audit.totals, FIXED_PREFIX)),
        "cache_miss_usd": dollars(_found(audit.totals, CACHE_MISS)),
    }


def _notes(audit: Audit) -> list[str]:
    totals, unreadable, gone = audit.totals, audit.unreadable, count(audit.deleted, "request")
    earlier = audit.before.totals.caveats if audit.before else set()
    notes = (
        (totals.missing_output, requests.missing_output_sentence(totals.missing_output, dollars(totals.missing_cost))),
        (
            totals.inherited and not audit.selection,
            f"Left out: {count(totals.inherited, 'request')} copied from another conversation.",
        ),
        (audit.deleted, f"`leadline usage` also counts {gone} whose transcripts are gone."),
        (totals.damaged, f"Skipped {count(totals.damaged, 'damaged line')}."),
        (totals.unknown, f"Left out the usage in {count(totals.unknown, 'record')} of an unknown kind."),
        (unreadable, f"Could not read {count(len(unreadable), 'transcript')}, such as {min(unreadable, default='')}."),
    )
    return [*requests.sentences(totals.caveats | earlier), *audit.notes, *(note for applies, note in notes if applies)]
