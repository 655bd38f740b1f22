"""The models of the two sources, joined by name."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from . import names, rates
from .model import ALWAYS, Limits, Model, Price, start_of
from .rates import STANDARD
from .tables import NEWEST, Table

Json = dict[str, Any]


class Published:
    def __init__(self, rates_table: Table, limits_table: Table) -> None:
        self.rates, self.limits = rates_table, limits_table

    def find(self, given: str, provider: str = "") -> Model | None:
        seller = names.provider_id(provider)
        if seller in names.LOCAL:
            return None
        readings = list(names.readings(given))
        if seller in self.rates.providers:
            readings = [(seller, given), *(reading for reading in readings if reading[0])]
        for named, name in readings:
            # A proxy passes on a maker's price. It says nothing of the one reseller that happens to use a name.
            seller = named or (names.maker_of(name) if provider else self._seller_of(name))
            if model := self._sold_by(seller, names.key(name, seller)):
                return model
        return None

    def every(self, providers: Collection[str] | None = None) -> Iterator[Model]:
        """Each model of the rates' source, once for each provider."""
        for key, row in self.rates.rows().items():
            for seller, entry in row.items():
                if isinstance(entry, dict) and (providers is None or seller in providers):
                    yield self._model(seller, entry, self._details(seller, key))

    def ids(self) -> dict[str, list[str]]:
        """For each key, the ids that it stands for, its maker's first."""
        found = {}
        rows = self.rates.rows()
        for key, row in rows.items():
            entries = {seller: rows[it][seller] if isinstance(it, str) else it for seller, it in row.items()}
            found[key] = sorted(
                (_id(seller, entry["id"]) for seller, entry in entries.items()), key=lambda id: ("/" in id, id)
            )
        return found

    def _seller_of(self, name: str) -> str:
        """Whose price a bare name means: its maker's, or that of the one provider that uses the name."""
        if maker := names.maker_of(name):
            return maker
        sellers = list(self.rates.row(names.key(name)))
        return sellers[0] if len(sellers) == 1 else ""

    def _sold_by(self, seller: str, key: str) -> Model | None:
        if seller not in self.rates.providers:
            return None
        if entry := self._entry(seller, key):
            return self._model(seller, entry, self._details(seller, key, names.key(entry["id"], seller)))
        for maker in self.rates.providers[seller]["resells"]:
            if entry := self._entry(maker, key):
                # A reseller charges the maker's standard rates, but need not offer its modes or regions.
                model = self._model(seller, entry, self._details(seller, key) or self._details(maker, key))
                standard = {mode: prices for mode, prices in model.prices.items() if mode == STANDARD}
                return model._replace(prices=standard, regions={}, borrowed_from=maker)
        details = self.limits.row(key).get(seller)
        return self._model(seller, {"id": details["id"]}, details) if details else None

    def _entry(self, seller: str, key: str) -> Json | None:
        for name in key, *names.stems(key):
            entry = self.rates.row(name).get(seller)
            if isinstance(entry, str):
                entry = self.rates.row(entry)[seller]
            # Where the source lists snapshots one by one, their prices differ: another date is not one of them.
            if isinstance(entry, dict) and (name == key or entry.get("snapshots")):
                return entry
        return None

    def _details(self, seller: str, *keys: str) -> Json:
        """LiteLLM's row for the id as it was given, else for the model that it is priced as."""
        candidates = [name for key in keys for name in (key, *names.stems(key))]
        for name in *candidates, candidates[-1].removesuffix("-0") + NEWEST:
            if details := self.limits.row(name).get(seller):
                return dict(details)
        return {}

    def _model(self, seller: str, entry: Json, details: Json) -> Model:
        window, max_input = entry.get("window"), details.get("max_input")
        return Model(
            id=_id(seller, entry["id"]),
            provider=seller,
            prices={mode: tuple(_price(it, mode) for it in lists) for mode, lists in entry.get("prices", {}).items()},
            # Where the sources differ, the larger window is taken, so that no possible request is refused.
            limits=Limits(window and max(window, max_input or 0), *map(details.get, Limits._fields[1:])),
            regions={region: Decimal(factor) for region, factor in details.get("regions", {}).items()},
            source=self.rates.edition.source if "prices" in entry else "",
            url=details.get("url") or self.rates.providers[seller]["url"] or None,
            limits_source=" and ".join(
                table.edition.source for table, used in ((self.rates, window), (self.limits, details)) if used
            ),
            retires=date.fromisoformat(details["retires"]) if "retires" in details else None,
            successor=_successor(seller, details["successor"]) if "successor" in details else None,
            deprecated=entry.get("deprecated", False),
            chat=not (entry.get("input_only") or details.get("other_kind")),
            other_charges=tuple(entry.get("other", ())),
            second_opinion={kind: Decimal(rate) for kind, rate in details.get("rates", {}).items()},
        )


def _id(seller: str, name: str) -> str:
    return name if names.maker_of(name) == seller else f"{seller}/{name}"


def _successor(seller: str, litellm_key: str) -> str:
    """A maker's own SDK takes no prefix, as in LiteLLM's `gemini/gemini-3-flash`."""
    prefix, _, name = litellm_key.partition("/")
    return name if names.provider_id(prefix) == names.maker_of(name) == seller else litellm_key


def _price(period: Json, mode: str) -> Price:
    return Price(
        tuple(rates.listed(prices, above, mode, period.get("backdated", False)) for above, prices in period["tiers"]),
        start_of(date.fromisoformat(period["since"])) if "since" in period else ALWAYS,
        (period["hours"][0], period["hours"][1]) if "hours" in period else None,
    )
