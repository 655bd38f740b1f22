"""Turns the evidence into findings, ranked by measured dollars, each with what to change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from ..pricing import money
from ..system.wording import count, duration
from ..transcripts.agents import AGENTS
from .attribution import misses
from .attribution.entry_cost import FIXED_PREFIX, LARGE_RESULT
from .attribution.misses import CACHE_MISS
from .attribution.reloads import DUPLICATE, READ_AFTER_WRITE
from .sources.kinds import COMMAND, FILE, MCP, NOTICE, PREFIX, TOOL, shown
from .totals import Evidence, Subject, Totals, dollars

# Below either of these, all the findings of one kind together do not repay a change of habits.
WORTH_SHARE, WORTH_DOLLARS = Decimal("0.02"), Decimal("0.05")
NOT_WORTH = "Not worth fixing."

_TITLES = {
    LARGE_RESULT: "Large results carried for long",
    FIXED_PREFIX: "The fixed prefix",
    DUPLICATE: "Identical re-loads",
    READ_AFTER_WRITE: "Files read back after writing",
}
SHORT_TITLES = {
    LARGE_RESULT: "large results",
    FIXED_PREFIX: "the prefix",
    DUPLICATE: "identical re-loads",
    READ_AFTER_WRITE: "read-backs",
    CACHE_MISS: "cache misses",
}
_LARGE_RESULT_ADVICE = {
    FILE: "Search first and read only the lines needed, or let a subagent read it.",
    COMMAND: "Narrow the command or filter its output; send long output to a file.",
    TOOL: "Ask for less, or let a subagent make the call and report back.",
    MCP: "Ask this server for fewer fields or rows, or let a subagent call it.",
}
_PREFIX_ADVICE = {
    PREFIX: "Turn off unused MCP servers and tools",
    NOTICE: "Remove the skills, plugins and hooks that you do not use",
    FILE: "Shorten this file, which every request carries",
}
_MISS_ADVICE = {
    misses.PAUSE: "Compact before you step away, or start a new conversation after.",
    misses.BREAK: "Compact before a long break, or start a new conversation after it.",
    misses.SWITCH: "Choose the model and mode at the start, or compact before you switch.",
    misses.EDIT: "The agent dropped or rewrote earlier context. Compact between tasks, so that less is sent again.",
    misses.NEW_PREFIX: "Set up tools and MCP servers first, and keep clocks out of the system prompt.",
    misses.NO_CACHE: "Turn prompt caching on, or use a provider that offers it.",
    misses.UNKNOWN: "The provider seems to have lost its cache. Only a smaller context lowers this.",
}
_HOUR_CACHE = {"claude": "ENABLE_PROMPT_CACHING_1H=1", "pi": "PI_CACHE_RETENTION=long"}


class Finding(NamedTuple):
    kind: str
    name: str  # of the source; for a cache miss, the cause
    subject: str  # the kind of that source; for a cache miss, the agent
    times: int
    tokens: int
    usd: Decimal | None
    detail: str  # its costliest case
    call: str  # the tool call of that case, masked
    conversation: str  # the id of the one that holds that case
    advice: str
    worth_fixing: bool


class Theme(NamedTuple):
    """The findings of one kind, or the cache misses of one cause, costliest first."""

    title: str
    usd: Decimal | None
    times: int  # 0 for the prefix, which is always there
    tokens: int
    worth_fixing: bool
    findings: list[Finding]


def themes(totals: Totals, projects: Collection[str]) -> list[Theme]:
    groups: dict[str, list[tuple[Subject, Evidence]]] = defaultdict(list)
    for subject, evidence in sorted(
        totals.evidence.items(), key=lambda pair: (-pair[1].cost, -pair[1].tokens, pair[0])
    ):
        groups[_TITLES.get(subject[0]) or f"Cache misses: {subject[2]}"].append((subject, evidence))
    found = [_theme(title, group, totals, projects) for title, group in groups.items()]
    return sorted(found, key=lambda theme: (-(theme.usd or 0), -theme.tokens))


def _theme(title: str, group: list[tuple[Subject, Evidence]], totals: Totals, projects: Collection[str]) -> Theme:
    def usd(cost: int) -> Decimal | None:
        return dollars(cost) if cost or not totals.unpriced else None

    total = usd(sum(evidence.cost for _, evidence in group))
    tokens = sum(evidence.tokens for _, evidence in group)
    if total is None:
        worth = tokens >= WORTH_SHARE * sum(cost.tokens for cost in totals.sources.values())
    else:
        worth = total >= max(WORTH_DOLLARS, WORTH_SHARE * dollars(totals.cost))
    findings = [
        Finding(
            kind=subject[0],
            name=subject[2],
            subject=subject[1],
            times=evidence.count,
            tokens=evidence.tokens,
            usd=usd(evidence.cost),
            detail=_detail(subject, evidence, projects),
            call=evidence.worst_call,
            conversation=evidence.worst_conversation,
            advice=_advice(subject, evidence, totals) if worth else NOT_WORTH,
            worth_fixing=worth,
        )
        for subject, evidence in group
    ]
    times = sum(each.times for each in findings if each.kind != FIXED_PREFIX)
    return Theme(title, total, times, tokens, worth, findings)


def _detail(subject: Subject, evidence: Evidence, projects: Collection[str]) -> str:
    kind, about, name = subject
    tokens, more = count(evidence.worst_tokens, "token"), f" (1 of its {evidence.count:,})" * (evidence.count > 1)
    if kind == CACHE_MISS:
        pause = f" after {duration(evidence.worst_length)}" if name in (misses.PAUSE, misses.BREAK) else ""
        return f"{AGENTS[about].title} paid again for {tokens}{pause}{more}"
    what = f"{name}'s prompt and tools" if about == PREFIX else shown((about, name), projects)
    return f"{what}, {tokens} in {count(evidence.worst_length, 'request')}{more}"


def _advice(subject: Subject, evidence: Evidence, totals: Totals) -> str:
    kind, about, name = subject
    if kind == LARGE_RESULT:
        return _LARGE_RESULT_ADVICE[about]
    if kind == FIXED_PREFIX:
        average = evidence.tokens // evidence.count if evidence.count else evidence.worst_tokens
        saving = f" ({money.dollars(dollars(evidence.cost * 1000 // average))} per 1K tokens)"
        return f"{_PREFIX_ADVICE[about]}{saving if evidence.cost and average > 1000 else ''}."
    if kind == DUPLICATE:
        return "Tell the agent to use what it has already loaded."
    if kind == READ_AFTER_WRITE:
        return "Tell the agent to check a change with a diff or a test, not by reading the file."
    premium = totals.hour_premium.get(about, 0)
    if name == misses.PAUSE and about in _HOUR_CACHE and premium:
        if premium >= evidence.cost:
            return f"{_MISS_ADVICE[name]} A 1-hour cache would cost more than it saves."
        saving = money.dollars(dollars(evidence.cost - premium))
        return f"Set {_HOUR_CACHE[about]}; it would have saved about {saving} net."
    return _MISS_ADVICE[name]
