"""From a recorded request to its price, and what a total of such prices leaves out or assumes."""

from __future__ import annotations

import json
from collections.abc import Collection
from decimal import Decimal

from ..system import wording
from ..transcripts.conversation import UNKNOWN_MODEL, Request
from . import money
from .catalog import Catalog, overrides_file
from .rates import STANDARD, Rates, Tokens

Caveat = tuple[str, str]  # a kind, and the model or mode that it is about
UNPRICED = "unpriced"
_SENTENCES = {
    "taken for": "Taken for a gateway's spelling of a listed model, and priced as that: {}.",
    "standard": "At standard rates, since none are listed for the mode that was used: {}.",
    "backdated": "Taken from a later price list, since none is listed for those days: {}.",
    "searches": "Web searches are left out, since no fee is listed for {}.",
}
_MOST_NAMED = 12


def rates_of(request: Request, catalog: Catalog) -> Rates | None:
    """The rates of its date, tier and mode, or None if its model has no known price."""
    model = catalog.billed_as(request.model, request.provider)
    return model.rates(request.time, request.context, request.mode or STANDARD, request.region) if model else None


def tokens_of(request: Request) -> Tokens:
    brief = request.cache_write - request.cache_write_1h
    return Tokens(request.input, request.cache_read, brief, request.cache_write_1h, request.output, request.searches)


def caveats(model: str, provider: str, mode: str, rates: Rates | None, searches: int, catalog: Catalog) -> set[Caveat]:
    """What must be said of requests that were recorded with these names, and were given these rates."""
    if not rates:
        return {(UNPRICED, model)}
    found = set()
    if not catalog.find(model, provider) and (listed := catalog.billed_as(model, provider)):
        found.add(("taken for", f"{model} as {listed.id}"))
    if mode not in ("", STANDARD, rates.mode):
        found.add(("standard", f"{model} ({mode})"))
    if rates.backdated:
        found.add(("backdated", f"the {mode or STANDARD} rates of {model}"))
    if searches and rates.web_searches is None:
        found.add(("searches", model))
    return found


def sentences(found: Collection[Caveat]) -> list[str]:
    def about(kind: str) -> list[str]:
        return sorted(name for each, name in found if each == kind)

    said = []
    if named := [model for model in about(UNPRICED) if model != UNKNOWN_MODEL]:
        blank = {"rates": dict.fromkeys(("input", "cache_read", "output"))}
        line = json.dumps({"models": dict.fromkeys(named[:_MOST_NAMED], blank)}, ensure_ascii=False)
        said.append(
            f"Left out of the dollars, for want of a price: {some(named)}. Run `leadline prices refresh`, or put "
            f"this in {overrides_file()}, with dollars per million tokens in place of each null: {line}"
        )
    if (UNPRICED, UNKNOWN_MODEL) in found:
        said.append("Left out of the dollars: requests whose model was not recorded, such as OpenCode's titles.")
    return said + [sentence.format(some(about(kind))) for kind, sentence in _SENTENCES.items() if about(kind)]


def missing_output_sentence(tokens: int, usd: Decimal | None) -> str:
    """For the sum of `Request.missing_output`, and what that would cost at the requests' rates for output."""
    amount = f"{wording.rounded(tokens)} output tokens" + (f" ({money.dollars(usd)})" if usd else "")
    return (
        f"The total is short by about {amount}, or more with hidden reasoning: for some replies Claude Code recorded "
        "only a placeholder for the output. The estimate is from their length."
    )


def some(names: Collection[str], most: int = _MOST_NAMED) -> str:
    return ", ".join(sorted(names)[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
