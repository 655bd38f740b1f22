"""A scenario file: a date, models and a workload."""

from __future__ import annotations

import json
from decimal import Decimal
from typing import Any, NamedTuple

from ...system.errors import UsageError
from .. import fields
from . import workload

FORMAT = 1
LARGEST = 100_000_000


class Scenario(NamedTuple):
    at: object = None
    models: dict[str, object] = {}  # noqa: RUF012 (by field: an id or a description)
    workload: dict[str, Any] = {}  # noqa: RUF012


def parse(content: bytes, name: str) -> Scenario:
    if len(content) > LARGEST:
        raise UsageError(f"{name} is over {LARGEST // 10**6} MB. Give token counts instead of text.")

    def without_twins(pairs: list[tuple[str, object]]) -> dict[str, object]:
        found: dict[str, object] = {}
        for key, value in pairs:
            if found.setdefault(key, value) != value:
                raise UsageError(f"{name} has {key!r} twice. Keep one.")
        return found

    try:
        document = json.loads(content, parse_float=Decimal, object_pairs_hook=without_twins)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{name} is not valid JSON ({error}). Correct it.") from None
    given = fields.record(name, document, ("at", "model", "models", "workload", "name", "version"))
    if fields.whole(f"{name}: version", given.get("version", FORMAT)) > FORMAT:
        raise UsageError(f"{name} was written for a newer Leadline. Upgrade Leadline.")
    models: dict[str, object] = {}
    for key in "model", "models":
        if isinstance(listed := given.get(key), list):
            models |= {f"{name}: {key}[{index}]": model for index, model in enumerate(listed)}
        elif key in given:
            models[f"{name}: {key}"] = listed
    return Scenario(given.get("at"), models, fields.record(f"{name}: workload", given.get("workload"), workload.KEYS))
