"""LiteLLM's price file as a table: limits, retirements and source pages, and its rates as a second opinion."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from datetime import date
from typing import Any

from .. import names
from ..tables import Rows
from . import numbers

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


def extract(file: Any, sellers: Collection[str]) -> tuple[Json, Rows]:
    """The rows of the providers that have rates."""
    rows: Rows = {}
    # Several of LiteLLM's rows can share a key. A maker's own service comes before its cloud's, a short id first.
    for name, fields in sorted(file.items(), key=lambda item: (_is_second_outlet(item[1]), len(item[0]))):
        outlet = str(fields.get("litellm_provider"))
        seller = names.provider_id(outlet.partition("-")[0])
        prefix, _, rest = name.partition("/")
        bare = rest if rest and names.provider_id(prefix) == seller else name
        is_regional_copy = seller in ("aws", "azure") and "/" in bare
        if seller in sellers and (seller in names.MAKERS or fields.get("mode") in _CHAT) and not is_regional_copy:
            rows.setdefault(names.key(bare, seller), {}).setdefault(seller, _entry(bare, fields))
    return {}, rows


def _is_second_outlet(fields: Json) -> bool:
    return str(fields.get("litellm_provider")).startswith(("vertex", "chatgpt", "azure_ai"))


def _entry(name: str, fields: Json) -> Json:
    entry: Json = {"id": name, **{limit: numbers.limit(fields.get(field)) for limit, field in _LIMITS.items()}}
    entry["rates"] = {kind: numbers.price(fields[field], 6) for kind, field in _RATES.items() if fields.get(field)}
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
    entry["regions"] = {region: numbers.price(factor) for region, factor in factors.items() if factor}
    return {field: value for field, value in entry.items() if value}
