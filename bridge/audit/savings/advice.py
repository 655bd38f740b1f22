"""Weighs each proposal on the user's history, and advises only those that gain."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ...pricing.estimates.fresh_start import EXTRA_REQUESTS, SUMMARY_OUTPUT
from ...system.wording import count, rounded
from ...transcripts.agents import CLAUDE, PI
from .. import levers
from ..auditor import History
from ..totals import Gain, Replays, dollars
from . import settings, unused
from .proposal import FEWEST_CONVERSATIONS, Proposal

# The share of an agent's cost that a change must save. One that may alter how the agent works must save more.
_WORTH_EXACT, _WORTH_ASSUMED = Decimal("0.005"), Decimal("0.02")


class Saving(NamedTuple):
    """The field names are those of the JSON."""

    title: str
    agent: str
    saves_usd: Decimal  # net, and negative for a loss
    share: Decimal  # of what that agent cost
    basis: Literal["exact", "assumed"]
    assumption: str | None
    detail: str
    file: Path | None
    settings: Mapping[str, object]
    not_advised: str | None  # the reason, where it is not


class Advice(NamedTuple):
    savings: list[Saving]  # largest first
    declined: list[Saving]
    agents: list[str]  # those with enough history to advise on
    conversations: int  # of those agents, that were replayed


def of(history: History) -> Advice:
    weighed, agents = [], []
    for agent, selected in sorted(history.selected.items()):
        whole = history.whole[agent]
        if selected.cost and whole.conversations >= FEWEST_CONVERSATIONS:
            agents.append(agent)
            present = settings.current(agent)
            for alternatives in _proposals(agent, whole):
                if not any(each.settings and settings.holds(present, each.settings) for each in alternatives):
                    each = [_weigh(agent, proposal, selected, whole) for proposal in alternatives]
                    weighed.append(max(each, key=lambda saving: (not saving.not_advised, saving.saves_usd)))
    weighed = sorted((saving for saving in weighed if saving.saves_usd), key=lambda saving: -saving.saves_usd)
    return Advice(
        [saving for saving in weighed if not saving.not_advised],
        [saving for saving in weighed if saving.not_advised],
        agents,
        sum(history.selected[agent].conversations for agent in agents),
    )


def _weigh(agent: str, proposal: Proposal, selected: Replays, whole: Replays) -> Saving:
    def cost(replays: Replays, names: Sequence[str]) -> int:
        return sum(replays.gains[name].cost for name in names if name in replays.gains)

    def saved(replays: Replays) -> int:
        return cost(replays, proposal.gains) - min(cost(replays, proposal.freed), cost(replays, proposal.refills))

    net, overall = saved(selected), saved(whole)
    share = Decimal(net) / selected.cost
    gain = whole.gains[proposal.gains[0]]
    reasons = (
        (net <= 0, "It would have cost more than it saved."),
        (overall <= 0, "It loses over the rest of your history."),
        (
            proposal.cautious and cost(whole, [proposal.cautious]) <= 0,
            "It loses if the agent re-reads more than usual.",
        ),
        (gain.transcripts < proposal.fewest, "Too few conversations show whether it would go on saving."),
        (overall <= gain.best, "All of the gain is in one conversation."),
        (
            share < (_WORTH_ASSUMED if proposal.assumption else _WORTH_EXACT),
            "It saves too little to be worth a change.",
        ),
    )
    return Saving(
        title=proposal.title,
        agent=agent,
        saves_usd=round(dollars(net), 6),
        share=round(share, 4),
        basis="assumed" if proposal.assumption else "exact",
        assumption=proposal.assumption or None,
        detail=proposal.detail,
        file=settings.file_of(agent) if proposal.settings else None,
        settings=proposal.settings,
        not_advised=next((reason for applies, reason in reasons if applies), None),
    )


def _proposals(agent: str, whole: Replays) -> Iterator[list[Proposal]]:
    """Each list holds alternatives, such as the values of one setting."""
    groups = [[proposal] for proposal in (*_lifetimes(agent, whole), *_caps(agent))] + _compactions(agent)
    if agent == CLAUDE.name:
        groups += ([proposal] for proposal in unused.proposals(whole))
    for group in groups:
        if applying := [proposal for proposal in group if whole.gains.get(proposal.gains[0], Gain()).cost]:
            yield applying


def _lifetimes(agent: str, whole: Replays) -> Iterator[Proposal]:
    """Only a change from the lifetime that the latest requests had: a plan or a variable may have set it since."""
    hour, minutes = (whole.gains.get(name, Gain()) for name in (levers.HOUR_CACHE, levers.MINUTES_CACHE))
    longer = "Writing to the cache costs more, and a pause of 5 to 60 minutes no longer means writing it all again."
    shorter = "Writing to the cache costs less, and any longer pause means writing it all again."
    # A few pauses decide the gain, so a few conversations without any prove nothing.
    proposal = partial(Proposal, fewest=FEWEST_CONVERSATIONS)
    if agent == PI.name and hour.last > minutes.last:
        detail, assumption = f"Start Pi with PI_CACHE_RETENTION=long. {longer}", "Your provider offers that to Pi."
        yield proposal("Keep the cache for an hour", detail, {}, [levers.HOUR_CACHE], assumption)
    if agent != CLAUDE.name:
        return
    if hour.last > minutes.last:
        yield proposal("Keep the cache for an hour", longer, {"promptCacheTtl": "1h"}, [levers.HOUR_CACHE])
    else:
        yield proposal("Keep the cache for 5 minutes", shorter, {"promptCacheTtl": "5m"}, [levers.MINUTES_CACHE])
    title = "Keep subagents' cache for an hour"
    yield proposal(title, longer, {"subagentPromptCacheTtl": "1h"}, [levers.SUBAGENT_HOUR_CACHE])


def _compactions(agent: str) -> list[list[Proposal]]:
    compaction = levers.COMPACTION.get(agent, levers.UNMEASURED_COMPACTION)
    assumption = (
        f"The work goes as well after a compaction. Each is charged a summary of {rounded(SUMMARY_OUTPUT)} "
        f"tokens, {rounded(compaction.kept)} kept beside the prefix, and {rounded(compaction.reread)} tokens of "
        f"re-reading in {count(EXTRA_REQUESTS, 'request')}."
    )

    def proposal(title: str, detail: str, change: dict[str, object], gain: str) -> Proposal:
        return Proposal(title, detail, change, [gain], assumption, cautious=levers.CAUTIOUS + gain)

    earlier = [
        proposal(
            f"Compact at {rounded(limit - compaction.margin)} tokens",
            "Every request pays for the whole context, so a long one costs more than summarising it.",
            {compaction.setting: limit},
            levers.compact_at(limit),
        )
        for limit in compaction.limits
    ]
    habit = (
        f"Type /compact before a pause that will outlast the cache, if the context is over "
        f"{rounded(levers.LARGE_AT_PAUSE)} tokens and you mean to come back. Only the summary is then sent again."
    )
    return [earlier, [proposal("Compact before a pause", habit, {}, levers.BEFORE_PAUSE)]]


def _caps(agent: str) -> Iterator[Proposal]:
    assumption = f"The model goes back for {levers.FETCHED_AGAIN:.0%} of what is cut, with one more request each time."
    for cap in levers.CAPS.get(agent, ()):
        limit = count(cap.tokens, "token") if cap.tokens else count(cap.characters, "character")
        yield Proposal(cap.title, f"A result is cut at {limit}.", cap.settings, [cap.title], assumption)
