"""All that is known of one finding, with its sources, as Markdown."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from ..pricing import money, notices
from ..pricing.model import Model, day_of
from .findings import Finding


def markdown(finding: Finding, at: float, data_age: str) -> str:
    paragraphs = [*_call(finding), *(flag.text for flag in finding.flags)]
    if finding.listed:
        paragraphs += [*_prices(finding.listed, at), *_sources(finding.listed)]
    link = [f"<{finding.listed.url}>"] if finding.listed and finding.listed.url else []
    return "\n\n".join([f"**{_escaped(finding.site.model or '')}**", *map(_escaped, [*paragraphs, data_age]), *link])


def _call(finding: Finding) -> Iterator[str]:
    site = finding.site
    if site.is_default:
        yield "This is the default: another model may be chosen at run time."
    if site.defined_at:
        yield f"Named at {os.path.basename(site.defined_at[0])}:{site.defined_at[1]}."
    detail = f": {site.cap.doubt}" if site.cap and site.cap.doubt else ""
    where = f" (line {site.cap.limits[0].line})" if site.cap and not detail else ""
    yield f"Output of one call: {finding.summary()}{where}{detail}."


def _prices(listed: Model, at: float) -> Iterator[str]:
    price = listed.price(at)
    for tier in price.tiers if price else ():
        when = f"Above {tier.above:,} prompt tokens" if tier.above else "Per million tokens"
        yield f"{when}: input {money.rate(tier.input)}, output {money.rate(tier.output)}."
    for later in listed.scheduled(at):
        yield f"Forecast from {day_of(later.since)}: output {money.rate(later.tiers[0].output)}."
    if listed.in_force(at)[1:]:
        yield "The rates depend on the hour. The cost above is that of the dearest."
    yield from filter(None, (notices.borrowing(listed), notices.disagreement(listed, at)))
    limits = {"output": listed.limits.max_output, "context window": listed.limits.context_window}
    if known := [f"{name} {tokens:,}" for name, tokens in limits.items() if tokens]:
        yield f"Limits: {', '.join(known)}."


def _sources(listed: Model) -> Iterator[str]:
    prices = f"prices from {listed.source}" if listed.prices else "with no price"
    yield f"Listed as {listed.id}, {prices}{f', limits from {listed.limits_source}' * bool(listed.limits_source)}."


def _escaped(words: str) -> str:
    """Names from the user's code must not become links or markup. Backticks stay, as they only mark code."""
    pieces = re.split(r"(`[^`]*`)", words)
    return "".join(piece if piece[:1] == "`" else re.sub(r"([\\*_\[\]<>])", r"\\\1", piece) for piece in pieces)
