"""LiteLLM's price file as a table: limits, retirements and source pages, and its rates as a second opinion."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import Any

from .. import names, tables
from ..model import day_of
from ..tables import NEWEST, Rows

Json = dict[str, Any]

_CHAT = ("chat", "responses")
_LIMITS = {
    "max_input": "max_input_tokens",
    "max_output": "max_output_tokens",
    "min_cacheable": "prompt_cache_min_tokens",
}
_RATES = {
    "input": "input_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write_5m": "cache_creation_input_token_cost",
    "output": "output_cost_per_token",
}


def extract(file: Any, sellers: Collection[str]) -> Rows:
    """The rows of the providers that have rates."""
    rows: Rows = {}
    for name, fields in sorted(file.items(), key=_precedence):
        outlet = str(fields.get("litellm_provider"))
        seller = names.provider_id(outlet.partition("-")[0])
        prefix, _, rest = name.partition("/")
        bare = rest if rest and names.provider_id(prefix) == seller else name
        is_regional_copy = seller in ("aws", "azure") and "/" in bare
        if seller in sellers and (seller in names.MAKERS or fields.get("mode") in _CHAT) and not is_regional_copy:
            rows.setdefault(names.key(bare, seller), {}).setdefault(seller, _entry(bare, fields))
    for name in sorted(rows, reverse=True):
        if dated := re.fullmatch(r"(.+)-20\d{6}", name):
            rows[dated[1] + NEWEST] = rows[name] | rows.get(dated[1] + NEWEST, {})
    return {name: row for name, row in rows.items() if not _is_spare(name, rows)}


def _is_spare(name: str, rows: Rows) -> bool:
    return name.endswith(NEWEST) and rows[name].keys() <= rows.get(name.removesuffix(NEWEST), {}).keys()


def with_retired(rows: Rows, earlier: Rows, now: float) -> Rows:
    """LiteLLM deletes a model some time after it retires, while source code goes on naming it."""
    today = day_of(now).isoformat()
    for name, row in earlier.items():
        for seller, entry in row.items():
            if seller == names.maker_of(name) and entry.get("retires", today) < today:
                rows.setdefault(name, {}).setdefault(seller, {**entry, "rates": {}})
    return rows


def _precedence(row: tuple[str, Json]) -> tuple[bool, bool, int]:
    """Rows can share a key. A maker's own service comes before its cloud's, and Bedrock's US region before others."""
    name, fields = row
    is_second_outlet = str(fields.get("litellm_provider")).startswith(("vertex", "chatgpt", "azure_ai"))
    return is_second_outlet, not name.startswith("us."), len(name)


def _entry(name: str, fields: Json) -> Json:
    entry: Json = {"id": name, **{limit: tables.limit(fields.get(field)) for limit, field in _LIMITS.items()}}
    with suppress(ValueError):
        entry["rates"] = {kind: tables.price(fields[field], 6) for kind, field in _RATES.items() if fields.get(field)}
    entry["other_kind"] = fields.get("mode") not in _CHAT
    if str(fields.get("source")).startswith("https://"):
        entry["url"] = fields["source"].split()[0]
    with suppress(KeyError, TypeError, ValueError):
        entry["retires"] = date.fromisoformat(fields["deprecation_date"]).isoformat()
        entry["successor"] = str(fields["successor_model"])
    factors = {
        "us": fields.get("provider_specific_entry", {}).get("us")
        or fields.get("regional_processing_uplift_multiplier_us"),
        "eu": fields.get("regional_processing_uplift_multiplier_eu"),
    }
    entry["regions"] = {region: tables.price(factor) for region, factor in factors.items() if factor}
    return {field: value for field, value in entry.items() if value}
