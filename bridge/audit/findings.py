"""Turns the evidence into findings, ranked by measured dollars, each with its costliest case."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from ..system.wording import count, duration
from ..transcripts.agents import AGENTS
from .attribution import misses
from .attribution.entry_cost import FIXED_PREFIX, LARGE_RESULT
from .attribution.misses import CACHE_MISS
from .attribution.reloads import DUPLICATE, READ_AFTER_WRITE
from .auditor import Audit, Thread
from .sources.kinds import COMMAND, FILE, MCP, NOTICE, PREFIX, TOOL, Source
from .totals import Evidence, Subject, dollars

# Below either of these, all the findings of one kind together do not repay a change of habits.
WORTH_SHARE, WORTH_DOLLARS = Decimal("0.02"), Decimal("0.05")
NOT_WORTH = "Not worth fixing."

_TITLES = {
    LARGE_RESULT: "Large results carried for long",
    FIXED_PREFIX: "Prefix, listings and instructions",
    DUPLICATE: "Identical re-loads",
    READ_AFTER_WRITE: "Files read back after writing",
}
_ADVICE = {
    (LARGE_RESULT, FILE): "Search first and read only the lines needed, or let a subagent read it.",
    (LARGE_RESULT, COMMAND): "Narrow the command or filter its output; send long output to a file.",
    (LARGE_RESULT, TOOL): "Ask for less, or let a subagent make the call and report back.",
    (LARGE_RESULT, MCP): "Ask this server for fewer fields or rows, or let a subagent call it.",
    (FIXED_PREFIX, PREFIX): "This is mostly the agent's own. The savings name any part that you can drop.",
    (FIXED_PREFIX, NOTICE): "The savings name anything in it that you never use.",
    (FIXED_PREFIX, FILE): "Shorten this file, which every request carries.",
    DUPLICATE: "Tell the agent to use what it has already loaded.",
    READ_AFTER_WRITE: "Tell the agent to check a change with a diff or a test, not by reading the file.",
}
_MISS_ADVICE = {
    misses.PAUSE: "The savings say whether a longer cache or compacting first would have paid.",
    misses.BREAK: "Start a new conversation after a long break, unless you need the old context.",
    misses.SWITCH: "Choose the model and mode at the start, or compact before you switch.",
    misses.CLEARED: "The agent made room by clearing old results. Start a new conversation for a new task.",
    misses.RESUMED: "A resume sends the context again. Keep the conversation open while you work.",
    misses.LOADED_TOOL: "Loading a tool costs least early in a conversation, while the context is small.",
    misses.LOADED_SKILL: "Loading a skill costs least early in a conversation, while the context is small.",
    misses.NEW_TOOLS: "Connect MCP servers and enable plugins before a conversation, not during it.",
    misses.NEW_SYSTEM: "Change instructions and output styles between conversations, not during one.",
    misses.EDIT: "A rewind, or the agent itself, changed what had been sent. Only a smaller context lowers this.",
    misses.NO_CACHE: "Turn prompt caching on, or use a provider that offers it.",
    misses.UNKNOWN: "The transcript does not say why. Only a smaller context lowers this.",
}


class Finding(NamedTuple):
    """The field names are those of the JSON and the CSV."""

    kind: str
    name: str  # of the source; for a cache miss, the cause
    subject: str  # the kind of that source; for a cache miss, the agent
    times: int
    tokens: int
    usd: Decimal | None  # of all its cases
    detail: str  # its costliest case
    call: str  # the tool call of that case, masked
    conversation: str  # the id of the one that holds that case
    advice: str
    worth_fixing: bool
    case_usd: Decimal | None  # of that case alone


class Located(NamedTuple):
    finding: Finding
    thread: Thread  # that holds its costliest case
    request: int


class Theme(NamedTuple):
    """The findings of one kind, or the cache misses of one cause, costliest first."""

    title: str
    usd: Decimal | None
    times: int  # 0 for the prefix, which is always there
    tokens: int
    worth_fixing: bool
    cases: list[Located]

    @property
    def findings(self) -> list[Finding]:
        return [case.finding for case in self.cases]


def themes(audit: Audit, shown: Callable[[Source], str]) -> list[Theme]:
    totals = audit.totals
    roots = {(each.agent, part.about.thread): each.id for each in audit.conversations for part in each.parts}
    has_unpriced = bool(totals.unpriced)

    def usd(cost: int) -> Decimal | None:
        return dollars(cost) if cost or not has_unpriced else None

    def finding(subject: Subject, evidence: Evidence, is_worth: bool) -> Finding:
        return Finding(
            kind=subject[0],
            name=subject[2],
            subject=subject[1],
            times=evidence.count,
            tokens=evidence.tokens,
            usd=usd(evidence.cost),
            detail=_detail(subject, evidence, shown),
            call=evidence.worst_call,
            conversation=roots.get(evidence.worst_thread, evidence.worst_thread[1]),
            advice=_advice(*subject) if is_worth else NOT_WORTH,
            worth_fixing=is_worth,
            case_usd=usd(evidence.worst_cost),
        )

    def theme(title: str, group: list[tuple[Subject, Evidence]]) -> Theme:
        group.sort(key=lambda pair: (-pair[1].cost, -pair[1].tokens, pair[0]))
        total, tokens = usd(sum(each.cost for _, each in group)), sum(each.tokens for _, each in group)
        if total is None:
            is_worth = tokens >= WORTH_SHARE * sum(cost.tokens for cost in totals.sources.values())
        else:
            is_worth = total >= max(WORTH_DOLLARS, WORTH_SHARE * dollars(totals.cost))
        cases = [Located(finding(key, each, is_worth), each.worst_thread, each.worst_request) for key, each in group]
        times = sum(each.count for subject, each in group if subject[0] != FIXED_PREFIX)
        return Theme(title, total, times, tokens, is_worth, cases)

    groups = defaultdict(list)
    for subject, evidence in totals.evidence.items():
        groups[_TITLES.get(subject[0]) or f"Cache misses: {subject[2]}"].append((subject, evidence))
    return sorted(map(theme, groups, groups.values()), key=lambda each: (-(each.usd or 0), -each.tokens, each.title))


def _detail(subject: Subject, evidence: Evidence, shown: Callable[[Source], str]) -> str:
    kind, about, name = subject
    tokens = count(evidence.worst_tokens, "token")
    if kind == CACHE_MISS:
        pause = f" after {duration(evidence.worst_length)}" if name in (misses.PAUSE, misses.BREAK) else ""
        return f"{AGENTS[about].title} paid again for {tokens}{pause}"
    return f"{shown((about, name))}, {tokens} in {count(evidence.worst_length, 'request')}"


def _advice(kind: str, about: str, name: str) -> str:
    return _MISS_ADVICE[name] if kind == CACHE_MISS else _ADVICE.get((kind, about)) or _ADVICE[kind]
