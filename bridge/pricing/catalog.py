"""The prices in force on this machine: the user's own models, over the published ones. Standard library only."""

from __future__ import annotations

import time
import zlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..system import files, paths, wording
from ..system.errors import LeadlineError, UsageError
from . import names, tables
from .model import DAY, Model
from .published import Published

OVERRIDES = "your overrides"  # as a source
OVERRIDES_FORMAT = 1
STALE_AFTER = 30 * DAY


class UnknownModelError(LeadlineError):
    """No source has a model of that id."""


def overrides_file() -> Path:
    return paths.config() / "prices.json"


class Catalog:
    """Loads in a few milliseconds, and remembers each look-up. A long-lived process makes a new one to see changes."""

    def __init__(self) -> None:
        self.published = Published(tables.in_force(tables.RATES), tables.in_force(tables.LIMITS))
        self._found: dict[tuple[str, str], Model | None] = {}
        self._own: dict[str, Model] = {}
        overrides = files.read_record(overrides_file(), OVERRIDES_FORMAT)
        if overrides:
            self._add_own(overrides)
        checksums = self.published.rates.checksum, self.published.limits.checksum, zlib.crc32(ascii(overrides).encode())
        self.fingerprint = "".join(f"{checksum:08x}" for checksum in checksums)  # changes when any price may have

    def find(self, model_id: str, provider: str = "") -> Model | None:
        """The model of exactly this id. It may be one whose price is not known.

        `provider` is who served the request, where a transcript says. An unknown one is taken for a proxy.
        """
        if (model_id, provider) not in self._found:
            self._found[model_id, provider] = self._resolve(model_id, provider)
        return self._found[model_id, provider]

    def billed_as(self, model_id: str, provider: str = "") -> Model | None:
        """The model of this id, or else the one that a gateway would mean by it. Reports say when it is the latter."""
        if model := self.find(model_id, provider):
            return model
        # A gateway speaks these makers' protocols, so an agent may record one of them as the provider of any model.
        seller = "gateway" if names.provider_id(provider) in ("openai", "anthropic") else provider
        return next(filter(None, (self.find(name, seller) for name in names.behind_gateway(model_id))), None)

    def require(self, model_id: str) -> Model:
        if model := self.find(model_id):
            return model
        close = self.suggestions(model_id)
        guess = f" Did you mean {', '.join(close)}?" if close else ""
        raise UnknownModelError(
            f"No source lists the model {model_id!r}.{guess} "
            f"Search with `leadline prices WORDS`, run `leadline prices refresh`, or add it to {overrides_file()}."
        )

    def suggestions(self, model_id: str, most: int = 3) -> list[str]:
        """Ids that look like one that was not found. This reads the whole table."""
        import difflib

        seller, name = next(names.readings(model_id[:200]))
        key = names.key(name, seller)
        ids = self.published.ids() | {key: [model.id] for key, model in self._own.items()}
        found = ids.get(key) or _family(key, {group[0] for group in ids.values()})
        found = found or [ids[close][0] for close in difflib.get_close_matches(key, ids, 4 * most, 0.7)]
        wants_reseller = seller not in ("", names.maker_of(name))
        alike = [each for each in found if ("/" in each) == wants_reseller]
        return list(dict.fromkeys(alike or found))[:most]

    def every(self, providers: Collection[str] | None = None) -> list[Model]:
        """The listed models, of these providers or of all, and the user's own."""
        listed = {_filed_as(model.id) if self._own else model.id: model for model in self.published.every(providers)}
        return list((listed | self._own).values())

    def rivals(self, model: Model) -> list[Model]:
        """The models of its provider, each maker's own, and the user's."""
        found = self.every({model.provider, *names.MAKERS})
        is_resold = "/" in model.id
        return [
            it for it in found if "/" not in it.id or (is_resold and it.provider == model.provider) or not it.provider
        ]

    def age(self, now: float | None = None) -> str:
        """The line that every priced answer gives."""
        edition = self.published.rates.edition
        seconds = (time.time() if now is None else now) - edition.at
        own = f", with {wording.count(len(self._own), 'model')} of your own" if self._own else ""
        advice = " Run `leadline prices refresh`." if seconds > STALE_AFTER else ""
        return f"List prices from {edition.source}, {edition.dated()} ({wording.duration(seconds)} ago){own}.{advice}"

    def provenance(self) -> dict[str, object]:
        """The same for JSON, under the key "price_data"."""
        return {**self.published.rates.edition.record(time.time()), "own_models": len(self._own)}

    def described(self, field: str, description: object, source: str, model_id: str = "") -> Model:
        """A model as a user wrote it: one of their own, or changes to a listed one."""
        from . import custom, fields

        given = fields.record(field, description, custom.KEYS)
        model_id = str(given.get("id", model_id))
        base = self.find(str(given.get("like", model_id)))
        if "like" in given and not base:
            fields.refuse(f"{field}.like", given["like"], "the id of a listed model")
        base = base._replace(id=model_id or base.id) if base else Model(model_id)
        return custom.describe(field, given, base, source)

    def _resolve(self, model_id: str, provider: str) -> Model | None:
        listed = self.published.find(model_id, provider)
        if not self._own:
            return listed
        spellings = [f"{provider}/{model_id}"] if provider else []
        if not listed or listed == self.published.find(model_id):  # else the provider has a price of its own
            spellings.append(model_id)
        if listed:
            spellings.append(listed.id)
        return next((self._own[key] for key in map(_filed_as, spellings) if key in self._own), listed)

    def _add_own(self, overrides: dict[str, Any]) -> None:
        from . import fields

        try:
            models = fields.record("The file", overrides, ("version", "models")).get("models", {})
            if not isinstance(models, dict):
                fields.refuse("models", models, "an object with a description under each model id")
            for model_id, description in models.items():
                model = self.described(f"models.{model_id}", description, OVERRIDES, model_id)
                self._own[_filed_as(model_id)] = model
                self._found.clear()
        except UsageError as error:
            raise UsageError(f"{overrides_file()}: {error}") from None


def _family(words: str, ids: Collection[str]) -> list[str]:
    """The ids that a part such as "sonnet" may stand for: the newest first, and of those the plainest."""
    members = sorted((each for each in ids if f"-{words}-" in f"-{names.key(each)}-"), key=lambda it: (len(it), it))
    return sorted(members, key=names.version, reverse=True)


def _filed_as(model_id: str) -> str:
    seller, name = next(names.readings(model_id))
    return names.key(name) if seller in ("", names.maker_of(name)) else f"{seller}/{names.key(name, seller)}"
