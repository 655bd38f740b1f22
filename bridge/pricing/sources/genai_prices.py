"""genai-prices' feed as a table: each model's exact names, and its full price lists by mode and date."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from typing import Any

from .. import names, tables
from ..model import DAY
from ..rates import MODES, STANDARD, TOKEN_KINDS
from ..tables import Rows

Json = dict[str, Any]
Hours = tuple[int, int]

_KINDS = {
    "input_mtok": "input",
    "cache_read_mtok": "cache_read",
    "cache_write_mtok": "cache_write_5m",
    "cache_write_1h_mtok": "cache_write_1h",
    "output_mtok": "output",
    "web_searches_kcount": "web_searches",
    "requests_kcount": "requests",
}


def extract(feed: Any) -> tuple[Json, Rows]:
    """The providers and the rows. A row's entry is a model, or the key of the row that holds it."""
    providers: Json = {}
    rows: Rows = {}
    for provider in feed["providers"] if isinstance(feed, dict) else feed:
        seller = names.provider_id(provider["id"])
        providers[seller] = {
            "url": str(next(iter(provider.get("pricing_urls") or ()), "")),
            "resells": [names.provider_id(other) for other in provider.get("fallback_model_providers") or ()],
        }
        for model in provider["models"]:
            rows.setdefault(names.key(model["id"], seller), {}).setdefault(seller, _entry(model))
        for model in provider["models"]:
            for clause, text in _clauses(model["match"]):
                if clause != "regex" and text[0] != "/" and text[-1] not in "-.:@":  # else a part of a name
                    rows.setdefault(names.key(text, seller), {}).setdefault(seller, names.key(model["id"], seller))
    return providers, rows


def _clauses(rule: Json) -> Iterator[tuple[str, str]]:
    ((clause, operand),) = rule.items()
    if clause in ("or", "and"):
        for inner in operand:
            yield from _clauses(inner)
    else:
        yield clause, operand


def _entry(model: Json) -> Json:
    listed = model["prices"] if isinstance(model["prices"], list) else [{"prices": model["prices"]}]
    if model["id"].endswith(":free") and not listed[0]["prices"]:
        listed = [{"prices": {"input_mtok": 0, "output_mtok": 0}}]
    units = {unit for each in listed for unit, price in each["prices"].items() if price is not None}
    entry = {
        "id": model["id"],
        "window": tables.limit(model.get("context_window")),
        "deprecated": bool(model.get("deprecated")),
        "snapshots": any(clause != "equals" for clause, _ in _clauses(model["match"])),
        "other": sorted(units - _KINDS.keys()),
        "input_only": "output_mtok" not in units,
    }
    answers_otherwise = entry["input_only"] and any(unit.startswith("output") for unit in units)
    if all(each["prices"].get("input_mtok") is not None for each in listed) and not answers_otherwise:
        by_mode = {mode: _variants(model, mode) for mode in MODES}
        with suppress(ValueError):  # a price that we cannot express leaves this model unpriced, and the others whole
            entry["prices"] = {
                mode: list(_periods(model["id"], listed, variants))
                for mode, variants in by_mode.items()
                if variants or mode == STANDARD
            }
    return {field: value for field, value in entry.items() if value}


def _variants(model: Json, mode: str) -> list[Json]:
    selectors = [{selector: mode} for selector in ("processing", "service_tier", "speed")]
    return [variant for variant in model.get("price_variants") or () if variant["when"] in selectors]


def _periods(model_id: str, listed: list[Json], variants: list[Json]) -> Iterator[Json]:
    """The feed lays dated prices, daily windows and a mode's partial prices over one another. This flattens them."""
    conditions = [_condition(each) for each in listed + variants]
    windows = sorted({hours for _, hours in conditions if hours})
    first_listed = min((_condition(variant)[0] for variant in variants), default="")

    def tiers_on(day: str, hours: Hours | None) -> list[Any]:
        def standard(day: str) -> Json:
            return dict(next((each for each in reversed(listed) if _holds(each, day, hours)), listed[0])["prices"])

        prices = standard(known := max(day, first_listed))
        for variant in reversed(variants):
            if _holds(variant, known, hours):
                prices |= {unit: price for unit, price in variant["prices"].items() if price is not None}
        if standard(day) != standard(known):
            prices = _in_proportion(standard(day), prices["input_mtok"], standard(known)["input_mtok"])
        return _tiers(model_id, prices)

    previous = None
    for day in sorted({"", *(since for since, _ in conditions)}):
        all_day = tiers_on(day, None)
        lists = [(None, all_day), *((hours, tiers) for hours in windows if (tiers := tiers_on(day, hours)) != all_day)]
        if (lists, day < first_listed) != previous:
            for hours, tiers in lists:
                period = {"since": day, "hours": hours, "backdated": day < first_listed, "tiers": tiers}
                yield {field: value for field, value in period.items() if value}
        previous = lists, day < first_listed


def _condition(listed: Json) -> tuple[str, Hours | None]:
    constraint = listed.get("constraint") or {}
    if constraint.keys() - {"start_date", "start_time", "end_time"}:
        raise ValueError(f"a price has the unknown condition {constraint}")
    since = date.fromisoformat(constraint["start_date"]).isoformat() if "start_date" in constraint else ""
    if "start_time" not in constraint:
        return since, None
    return since, (_second(constraint["start_time"]), _second(constraint["end_time"]))


def _second(text: str) -> int:
    clock = time.fromisoformat(text.replace("Z", "+00:00"))
    offset = clock.utcoffset()
    return (clock.hour * 3600 + clock.minute * 60 + clock.second - (offset.seconds if offset else 0)) % DAY


def _holds(listed: Json, day: str, hours: Hours | None) -> bool:
    since, window = _condition(listed)
    return since <= day and window in (None, hours)


def _in_proportion(prices: Json, in_mode: Any, standard: Any) -> Json:
    """The feed dates a mode from the day it was checked. Before that, the mode keeps its ratio to standard rates."""
    factor = Decimal(_at(in_mode, 0)) / (Decimal(_at(standard, 0)) or 1)

    def scaled(price: Any) -> Json:
        steps = [{"start": start, "price": Decimal(_at(price, start)) * factor} for start in _starts(price)]
        return {"base": Decimal(_at(price, 0)) * factor, "tiers": steps}

    return {unit: scaled(price) if _KINDS.get(unit) in TOKEN_KINDS else price for unit, price in prices.items()}


def _tiers(model_id: str, prices: Json) -> list[Any]:
    known = {_KINDS[unit]: price for unit, price in prices.items() if unit in _KINDS and price is not None}
    tiers = []
    for above in sorted({0, *(start for price in known.values() for start in _starts(price))}):
        rates = {kind: _at(price, above) for kind, price in known.items()}
        if "cache_write_5m" in rates:
            # Resellers of Claude often list the 5-minute write alone. An hour costs twice the input rate.
            doubled = tables.price(2 * Decimal(rates["input"]))
            rates.setdefault("cache_write_1h", doubled if "claude" in model_id else rates["cache_write_5m"])
        tiers.append([above, rates])
    return tiers


def _starts(price: Any) -> list[int]:
    return [int(tier["start"]) for tier in price["tiers"]] if isinstance(price, dict) else []


def _at(price: Any, above: int) -> str:
    if not isinstance(price, dict):
        return tables.price(price)
    passed = sorted((int(tier["start"]), tier["price"]) for tier in price["tiers"] if int(tier["start"]) <= above)
    return tables.price(passed[-1][1] if passed else price["base"])
