"""What a site's cap costs, and what is wrong with the site."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ..pricing import money, names
from ..pricing.catalog import Catalog, overrides_file
from ..pricing.model import DAY, Model
from ..pricing.rates import Rates, Tokens
from . import model_ids
from .calls.sites import Role, Site
from .scanner import Scanned

_MOST_SUGGESTIONS = 10  # unknown ids that get any, since each reads the whole catalog
_NOTICE = 90 * DAY  # of a model's retirement
_ENDING = ("retired_model", "deprecated_model", "unlisted_model")
# LiteLLM drops a model some time after it retires. It also lacks a few new ones, which these generations are not.
_OLD_GENERATIONS = re.compile(
    r"claude-(?:v1|[23])|gpt-[34]|o1|gemini-(?:pro|1|flash-1)|openai/(?:text-)?(?:davinci|ada)"
)


class Flag(NamedTuple):
    code: str
    severity: str  # "error" if the request would be refused, else "warning". A "note" fails no check.
    text: str


class Finding(NamedTuple):
    path: str
    site: Site
    listed: Model | None
    rates: Rates | None
    flags: tuple[Flag, ...] = ()

    @property
    def max_output(self) -> int | None:
        return self.listed.limits.max_output if self.listed else None

    @property
    def cap(self) -> int | None:
        return self.site.cap.tokens if self.site.cap else None

    @property
    def is_call(self) -> bool:
        return self.site.role is Role.CALL

    @property
    def cap_status(self) -> str:
        if self.is_call and self.site.cap is None:
            return "none"
        return "unknown" if self.cap is None else "known"

    @property
    def fails_check(self) -> bool:
        return any(flag.severity != "note" for flag in self.flags)

    def cost(self, tokens: int | None) -> Decimal | None:
        """Of that many tokens in each reply. A reply that the model cannot give has none."""
        if tokens is None or not self.is_call or self.rates is None or tokens > (self.max_output or tokens):
            return None
        return self.rates.cost(Tokens(output=tokens * self.site.replies)).output

    def summary(self) -> str:
        """The cap and what it costs, in a few words."""
        cap = self.site.cap
        if not self.is_call:
            return "set outside a call"
        if self.listed and not self.listed.chat:
            return "not priced by text output"
        if cap is None:
            if self.max_output and self.cost(self.max_output):
                return f"no cap, {self._price(self.max_output)} at the model's {self.max_output:,}"
            return "no cap"
        if cap.doubt:
            cases = [f"{self._price(limit.tokens)} if {limit.tokens:,}" for limit in cap.limits[:3]]
            return ", ".join(["cap not known", *cases])
        return f"cap {cap.tokens:,}, {self._price(cap.limits[0].tokens)}"

    def _price(self, tokens: int) -> str:
        if tokens > (self.max_output or tokens):
            return "over the limit"
        if (cost := self.cost(tokens)) is None:
            return money.UNKNOWN
        replies = f" for {self.site.replies:,} replies" if self.site.replies > 1 else ""
        return f"up to {money.dollars(cost)}{replies}"


class Pricer:
    def __init__(self, catalog: Catalog, at: float) -> None:
        self.catalog, self.at = catalog, at
        self._find = cache(catalog.find)
        self._suggestions: dict[str, list[str]] = {}

    def findings(self, files: Sequence[Scanned]) -> list[Finding]:
        """Every call, and each setting or mention of a model that has ended or is about to."""
        sites = [(file, site) for file in files for site in file.sites]
        imported = {(os.path.abspath(at[0]), at[1], site.model) for _, site in sites if (at := site.defined_at)}
        found = []
        for file, site in sites:
            finding = self.finding(file.path, site)
            if site.role is not Role.CALL:
                has_a_call = (os.path.abspath(file.path), site.span.start.line, site.model) in imported
                if has_a_call or file.is_test or not any(flag.code in _ENDING for flag in finding.flags):
                    continue
            if site.is_ignored:
                finding = finding._replace(flags=())
            elif file.is_test:  # most tests call a fake, and one that calls the real model fails by itself
                finding = finding._replace(flags=tuple(flag._replace(severity="note") for flag in finding.flags))
            found.append(finding)
        return found

    def finding(self, path: str, site: Site) -> Finding:
        listed = self._find(site.model) if site.model else None
        # Where rates depend on the hour, a call may come at the dearest.
        by_hour = [price.tiers[0] for price in listed.in_force(self.at)] if listed else []
        finding = Finding(path, site, listed, max(by_hour, key=lambda rates: rates.output, default=None))
        return finding._replace(flags=tuple(self._flags(finding)))

    def _flags(self, finding: Finding) -> Iterator[Flag]:
        site, listed, most = finding.site, finding.listed, finding.max_output
        if listed is None:
            if site.model and site.role is Role.CALL and not _is_local(site.model):
                # Open models have more hosts, and so more spellings, than any source lists.
                is_a_slip = site.model.lower().rpartition("/")[2].rpartition(":")[2].startswith(model_ids.MAIN_FAMILIES)
                yield Flag("unknown_model", "warning" if is_a_slip else "note", self._unknown(site.model))
            return
        for limit in site.cap.limits if site.cap and listed.chat else ():
            if most and limit.tokens > most:
                text = f"The cap of {limit.tokens:,} is above {site.model}'s output limit of {most:,}. Lower it."
                yield Flag("cap_above_limit", "error" if finding.cap else "warning", text)
        advice = f"Move to {listed.successor or 'a current model'}."
        if listed.is_retired(self.at):
            yield Flag("retired_model", "error", f"{site.model} is listed as retired since {listed.retires}. {advice}")
        elif listed.deprecated or (listed.retires and listed.is_retired(self.at + _NOTICE)):
            when = f"to retire on {listed.retires}" if listed.retires else "as deprecated"
            yield Flag("deprecated_model", "warning", f"{site.model} is listed {when}. {advice}")
        elif listed.source and not listed.limits.max_output and _OLD_GENERATIONS.match(listed.id):
            text = f"{site.model} is old, and no source lists its limits any more, so it has most likely retired."
            yield Flag("unlisted_model", "warning", f"{text} {advice}")

    def _unknown(self, model: str) -> str:
        if model not in self._suggestions and len(self._suggestions) < _MOST_SUGGESTIONS:
            self._suggestions[model] = self.catalog.suggestions(model)
        if close := self._suggestions.get(model):
            return f"No source lists {model}. Did you mean {', '.join(close)}?"
        return f"No source lists {model}. Check it with `leadline prices`, or add it to {overrides_file()}."


def _is_local(model: str) -> bool:
    return next(names.readings(model))[0] in names.LOCAL or model_ids.is_ollama_tag(model)
