"""A model's rates, limits and provenance, as text and as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..system import terminal
from . import money, names, notices
from .catalog import OVERRIDES
from .model import ALWAYS, Model, Price, day_of
from .rates import MODES, TOKEN_KINDS, Rates

COLUMNS = ("model", "provider", *TOKEN_KINDS, "context_window", "max_input", "max_output", "retires", "source", "url")
_LIMITS = ("context window", "input", "output", "shortest cacheable prefix")


def search(models: Iterable[Model], words: Sequence[str], at: float) -> list[Model]:
    """The models whose provider and id hold every word: makers' own first, later versions first, retired last."""
    wanted = [(_whole_numbers(names.key(word)), names.provider_id(word)) for word in words]
    found = [
        model
        for model in models
        if all(seller == model.provider or word.search(names.key(model.id)) for word, seller in wanted)
    ]
    found.sort(key=lambda model: _version_order(model.id), reverse=True)
    return sorted(found, key=lambda model: ("/" in model.id, model.provider, model.is_retired(at)))


def _version_order(model_id: str) -> str:
    """Numbers compare as numbers, and after letters."""
    return re.sub(r"\d+", lambda digits: f"~{digits[0]:0>9}", names.key(model_id))


def _whole_numbers(word: str) -> re.Pattern[str]:
    """So that 5 is not found in a date."""
    return re.compile(r"(?<!\d)" * word[:1].isdigit() + re.escape(word) + r"(?!\d)" * word[-1:].isdigit())


def record(model: Model, at: float) -> dict[str, Any]:
    rates = model.rates(at)
    return {
        "model": model.id,
        "provider": model.provider or None,
        **{kind: getattr(rates, kind, None) for kind in TOKEN_KINDS},
        **model.limits._asdict(),
        "rates": [row for price in _in_force(model, at) for row in _rows(price)],
        "scheduled": [row for price in _scheduled(model, at) for row in _rows(price)],
        "regions": dict(model.regions),
        "other_charges": model.other_charges,
        "retires": model.retires,
        "successor": model.successor,
        "deprecated": model.deprecated,
        "disputed": {
            kind: {"used": ours, "litellm": theirs} for kind, (ours, theirs) in notices.disputed(model, at).items()
        },
        "source": model.source or None,
        "limits_source": model.limits_source or None,
        "url": model.url,
    }


def overview(models: Sequence[Model], at: float) -> str:
    def row(model: Model) -> tuple[str, ...]:
        rates, limits = model.rates(at), model.limits
        prices = map(money.rate, (rates.input, rates.cache_read, rates.output)) if rates else (money.UNKNOWN, "", "")
        notes = {
            "yours": OVERRIDES in model.source,
            "retired": model.is_retired(at),
            "tiers": any(price.tiers[1:] for price in model.in_force(at)),
            "by hour": model.in_force(at)[1:],
            "changing": model.scheduled(at),
            "disputed": notices.disputed(model, at),
        }
        window = limits.context_window or limits.max_input
        return model.id, *prices, f"{window:,}" if window else "", ", ".join(note for note, on in notes.items() if on)

    header = "Model", "Input", "Cached", "Output", "Window", "Note"
    return terminal.table(header, map(row, models), right=(1, 2, 3, 4), shrink=0)


def sheet(name: str, model: Model, at: float) -> str:
    title = model.id if name.lower() == model.id.lower() else f"{name}, priced as {model.id}"
    if model.prices:
        heading = terminal.wrap(f"{title}: dollars per million tokens on {day_of(at)}{notices.forecast(at)}")
        blocks = [heading, _table("Mode", _in_force(model, at), dated=False)]
    else:
        blocks = [terminal.wrap(f"{title}: no price. Add its rates to your overrides file.")]
    if changes := _scheduled(model, at):
        blocks.append(_table("Later", changes, dated=True))
        if any(notices.is_forecast(change.since) for change in changes):
            blocks[-1] += "\n" + terminal.wrap("A forecast is a scheduled price, and can be cancelled.")
    blocks.append("\n".join(terminal.wrap(line, "", "  ") for line in _facts(model, at)))
    return "\n\n".join(blocks)


def _in_force(model: Model, at: float) -> list[Price]:
    return [price for mode in MODES if mode in model.prices for price in model.in_force(at, mode)]


def _scheduled(model: Model, at: float) -> list[Price]:
    """Without the days on which a source merely began to list a mode."""

    def figures(price: Price) -> list[Rates]:
        return [tier._replace(backdated=False) for tier in price.tiers]

    return [
        price
        for mode in MODES
        for before, price in zip(model.prices.get(mode, ()), model.prices.get(mode, ())[1:])
        if price.since > at and figures(price) != figures(before)
    ]


def _rows(price: Price) -> Iterator[dict[str, Any]]:
    for tier in price.tiers:
        since = None if price.since == ALWAYS else day_of(price.since)
        yield {**tier._asdict(), "since": since, "hours": _hours(price), "forecast": notices.is_forecast(price.since)}


def _hours(price: Price) -> str | None:
    return price.hours and "-".join(f"{second // 3600:02}:{second // 60 % 60:02}" for second in price.hours) + " UTC"


def _table(title: str, prices: list[Price], *, dated: bool) -> str:
    rows = [row for price in prices for row in _rows(price)]
    headers = {"input": "Input", "cache_read": "Cache read", "cache_write_5m": "Write 5m", "cache_write_1h": "Write 1h"}
    if all(row["cache_write_1h"] == row["cache_write_5m"] for row in rows):
        del headers["cache_write_1h"]
        headers["cache_write_5m"] = "Cache write"
    headers["output"] = "Output"

    def label(row: dict[str, Any]) -> str:
        parts = (
            row["mode"],
            row["above"] and f"over {row['above']:,}",
            row["hours"],
            dated and f"from {row['since']}",
            dated and row["forecast"] and "forecast",
            row["backdated"] and "assumed",
        )
        return ", ".join(part for part in parts if part)

    cells = ([label(row), *(money.rate(row[kind]) for kind in headers)] for row in rows)
    return terminal.table((title, *headers.values()), cells, right=range(1, len(headers) + 1))


def _facts(model: Model, at: float) -> Iterator[str]:
    if rates := model.rates(at):
        if any(price.tiers[1:] for price in _in_force(model, at)):
            yield "A prompt over a threshold reprices the whole request."
        for fee in "web_searches", "requests":
            if getattr(rates, fee):
                yield f"{notices.KINDS[fee].capitalize()}: {money.rate(getattr(rates, fee))} a thousand."
    for region, factor in model.regions.items():
        yield f"Inference in the {region.upper()} only: {factor} times the token rates."
    if model.other_charges:
        units = (unit.rpartition("_")[0].replace("_", " ") for unit in model.other_charges)
        yield f"Also billed, but not priced by Leadline: {', '.join(units)}."
    limits = [f"{name} {size:,}" for name, size in zip(_LIMITS, model.limits) if size]
    yield f"Limits in tokens: {', '.join(limits)}." if limits else "No limits are listed."
    yield from filter(
        None,
        (
            notices.undated(model, at),
            notices.borrowing(model),
            notices.retirement(model, at),
            notices.disagreement(model, at),
        ),
    )
    if not model.prices and model.second_opinion:
        listed = ", ".join(f"{money.rate(rate)} {notices.KINDS[kind]}" for kind, rate in model.second_opinion.items())
        yield f"LiteLLM lists {listed}. Leadline bills by genai-prices alone."
    sources = [
        f"{what} from {source}."
        for what, source in (("Rates", model.source), ("Limits", model.limits_source))
        if source
    ]
    yield " ".join(sources)
    if model.url:
        yield f"Cited page, which Leadline has not opened: {model.url}"
