"""leadline prices"""

from __future__ import annotations

import argparse
import time

from ...pricing import fields, listing, notices, tables
from ...pricing.catalog import Catalog
from ...pricing.model import Model, day_of
from ...system import terminal, wording
from ...system.errors import LeadlineError, UsageError
from ..answer import Answer, as_csv

URLS = {
    tables.RATES: "https://genai-prices.pydantic.dev/v1/prices",
    tables.LIMITS: "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json",
}
_MAIN_PROVIDERS = ("anthropic", "openai", "google")
_MOST_SHOWN = 40
_FLAGS = {"refresh": ("rates_url", "limits_url"), "check": ("max_age",), "": ("at", "all", "disputed", "csv")}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="a model id, words to search for, refresh, or check")
    parser.add_argument("--at", metavar="DATE", help="show the prices of this date or time, in UTC (default: now)")
    parser.add_argument("--all", action="store_true", help="list every match, from every provider")
    parser.add_argument("--disputed", action="store_true", help="list only the models on which the sources disagree")
    parser.add_argument("--max-age", metavar="TIME", help="for check: exit 1 if the data is older (default: 30d)")
    parser.add_argument("--rates-url", metavar="URL", help="for refresh: a mirror of genai-prices' feed")
    parser.add_argument("--limits-url", metavar="URL", help="for refresh: a mirror of LiteLLM's price file")
    parser.add_argument("--csv", action="store_true", help="print the result as CSV")


def run(args: argparse.Namespace) -> Answer:
    action = args.words[0] if args.words in (["refresh"], ["check"]) else ""
    for owner, flags in _FLAGS.items():
        for flag in flags:
            if getattr(args, flag) and owner != action:
                raise UsageError(f"--{flag.replace('_', '-')} belongs to `leadline prices {owner or 'WORDS'}`.")
    if action == "refresh":
        return _refresh({tables.RATES: args.rates_url, tables.LIMITS: args.limits_url})
    return _check(args.max_age or "30d") if action else _show(args)


def _show(args: argparse.Namespace) -> Answer:
    catalog, at = Catalog(), fields.moment("--at", args.at) if args.at else time.time()
    words = [word for given in args.words for word in given.replace(",", " ").split()]
    exact = [] if args.all or args.disputed else [(word, model) for word in words if (model := catalog.find(word))]
    if exact and len(exact) == len(words):
        models = [model for _, model in exact]
        text = "\n\n\n".join(listing.sheet(word, model, at) for word, model in exact)
    else:
        models = _matches(args, catalog, words, at)
        text = _overview(args, words, models, at)
    records = [listing.record(model, at) for model in models] if args.json or args.csv else []
    if args.csv:
        rows = ([*map(record.get, listing.COLUMNS), catalog.age()] for record in records)
        text = as_csv((*listing.COLUMNS, "price_data"), rows)
    else:
        text += "\n" + terminal.wrap(catalog.age())
    data = {"at": day_of(at), "exact": 0 < len(exact) == len(words), "models": records}
    return Answer({**data, "price_data": catalog.provenance()}, text)


def _overview(args: argparse.Namespace, words: list[str], models: list[Model], at: float) -> str:
    makers_own = [model for model in models if "/" not in model.id]  # resellers' ids are long, and repeat these
    shown = models if args.all or args.disputed or not words else (makers_own or models)[:_MOST_SHOWN]
    lines = [listing.overview(shown, at), ""]
    if len(words) == 1 and "-" in words[0] and not (args.all or args.disputed):
        lines.insert(0, terminal.wrap(f"No model has the id {words[0]!r}. These ids contain it:"))
    more = f" {len(models) - len(shown):,} more match: add words, such as a provider, or --all." * (
        len(shown) < len(models)
    )
    hint = f"Dollars per million tokens on {day_of(at)}{notices.forecast(at)}.{more}"
    return "\n".join([*lines, terminal.wrap(f"{hint} `leadline prices MODEL` shows one in full.")])


def _matches(args: argparse.Namespace, catalog: Catalog, words: list[str], at: float) -> list[Model]:
    models = listing.search(catalog.every(), words, at)
    if words and not models:
        unknown = [word for word in words if not catalog.find(word)]
        if len(words) == 1 or 0 < len(unknown) < len(words):  # ids, of which one is mistyped
            catalog.require((unknown or words)[0])
        raise LeadlineError(f"No id holds {' and '.join(words)}. Try fewer or other words.")
    if args.disputed:
        return [model for model in models if notices.disputed(model, at)]
    if words or args.all:
        return models
    main = [it for it in models if it.provider in _MAIN_PROVIDERS and "/" not in it.id and it.limits.max_output]
    return [it for it in main if it.chat and it.prices and not (it.retires or it.deprecated or it.other_charges[1:])]


def _check(max_age: str) -> Answer:
    if max_age.strip().replace(".", "").isdecimal():
        fields.refuse("--max-age", max_age, "a time with its unit, such as 12h or 2d")
    allowed, now = fields.seconds("--max-age", max_age), time.time()
    published = Catalog().published
    editions = published.rates.edition, published.limits.edition
    is_fresh = all(now - edition.at <= allowed for edition in editions)
    lines = [f"{it.source}: {it.dated()}, {wording.duration(now - it.at)} ago." for it in editions]
    verdict = f"The price data is {'within' if is_fresh else 'older than'} {max_age}."
    lines.append(verdict if is_fresh else f"{verdict} Run `leadline prices refresh`.")
    sources = [{**it.record(now), "origin": it.origin} for it in editions]
    data = {"fresh": is_fresh, "max_age_seconds": int(allowed), "sources": sources}
    return Answer(data, "\n".join(map(terminal.wrap, lines)), int(not is_fresh))


def _refresh(mirrors: dict[str, str | None]) -> Answer:
    from ...pricing.sources import refresh

    results, lines = [], []
    # With a mirror for one source alone, the other is left as it is: its address may be out of bounds.
    for name, url in ({name: url for name, url in mirrors.items() if url} or URLS).items():
        terminal.progress(f"Fetching {url}")
        try:
            table, reason = refresh.refresh(name, url), None
            lines.append(f"Fetched {table.edition.source}: {wording.count(len(table.rows()), 'model name')}.")
        except UsageError:
            raise
        except LeadlineError as error:
            table, reason = tables.in_force(name), str(error)
            kept = f"{table.edition.source}, {table.edition.dated()}"
            lines.append(f"{reason} The last good copy stays in force ({kept}). Try again later, or upgrade Leadline.")
        outcome = "failed" if reason else "fetched"
        results.append({"source": name, "outcome": outcome, "reason": reason, "date": day_of(table.edition.at)})
    terminal.progress()
    failed = any(result["reason"] for result in results)
    data = {"outcome": "failed" if failed else "fetched", "sources": results}
    return Answer(data, "\n".join(map(terminal.wrap, lines)), int(failed))
