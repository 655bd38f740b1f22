"""leadline estimate"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ...pricing import fields
from ...pricing.catalog import Catalog
from ...pricing.estimates import assumptions, report, scenario, workload
from ...pricing.estimates.estimate import OK, Estimate, cheaper, estimate
from ...pricing.model import Model
from ...pricing.rates import MODES
from ...pricing.tokens import counting
from ...system import terminal
from ...system.errors import LeadlineError, UsageError
from ..answer import Answer, as_csv

EXAMPLE = "leadline estimate claude-opus-5-6 --system 5k --user 200 --output 800 --turns 10 --cache 5m"
_OPTIONS = (
    ("system", "TOKENS", "the system prompt and tools, sent with every request"),
    ("user", "TOKENS", "each message"),
    ("output", "TOKENS", "each reply"),
    ("reasoning", "TOKENS", "the reasoning for each reply (default: 0)"),
    ("turns", "N", "in a conversation (default: 1)"),
    ("conversations", "N", "in the total (default: 1)"),
    ("per_day", "N", "conversations a day, for the cost of a day and a month"),
    ("cache", "5m|1h", "cache the prompt for this long (default: no cache)"),
    ("cache_scope", "SCOPE", "what is cached: conversation (default) or system"),
    ("gaps", "TIME,...", "the pause between requests, such as 90s or 10m: one for all, or one for each"),
    ("mode", "MODE", ", ".join(MODES)),
    ("region", "us|eu", "inference pinned to a region"),
    ("web_searches", "N", "in a conversation"),
)
_FROM_TEXT = ("system", "user")
_EXACT = Model("gpt-5")  # any model that the exact tokenizer counts for


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"Example: {EXAMPLE}"
    parser.add_argument("models", nargs="*", metavar="MODEL", help="one model, or several to compare")
    parser.add_argument("--model", action="append", default=[], help="the same, as a flag")
    parser.add_argument(
        "--scenario", metavar="FILE", help="a JSON scenario, or - for standard input; flags override it"
    )
    for key, metavar, meaning in _OPTIONS:
        group = parser.add_mutually_exclusive_group() if key in _FROM_TEXT else parser
        flags = ("--user", "--input") if key == "user" else (_flag(key),)
        group.add_argument(*flags, metavar=metavar, help=meaning)
        if key in _FROM_TEXT:
            group.add_argument(f"--{key}-text", metavar="TEXT", help="the same, counted from a text")
            group.add_argument(f"--{key}-file", metavar="FILE", help="the same, counted from a file or document")
    parser.add_argument("--at", metavar="DATE", help="use the prices of this date or time, in UTC (default: now)")
    parser.add_argument("--cheaper", action="store_true", help="list the models that fit the workload and cost less")
    parser.add_argument(
        "--transcript", type=Path, metavar="FILE", help="price the next turn of this Claude Code conversation"
    )
    parser.add_argument("--csv", action="store_true", help="print the result as CSV")


def run(args: argparse.Namespace) -> Answer:
    catalog = Catalog()
    names = [name.strip() for listed in (*args.models, *args.model) for name in listed.split(",") if name.strip()]
    flags = {key: value for key in workload.KEYS if (value := getattr(args, key)) is not None}
    texts = {key: kind for key in _FROM_TEXT for kind in ("text", "file") if getattr(args, f"{key}_{kind}") is not None}
    at = fields.moment("--at", args.at) if args.at else None
    if file_name := next((name for name in names if name.lower().endswith(".json")), None):
        raise UsageError(f"{file_name} is not a model. For a scenario, give --scenario {file_name}.")
    if not (flags or texts or args.scenario):
        return _next_turn(args, catalog, names, at or time.time())
    if args.transcript:
        raise UsageError("--transcript prices a conversation as it stands. Give it no workload.")

    file = _scenario(args.scenario)
    models = [(name, catalog.require(name)) for name in names] or _models(file, catalog)
    unavailable = ""
    if texts or any(isinstance(file.workload.get(size), dict) for size in workload.SIZES):
        counted_for = [_EXACT] if args.cheaper else [model for _, model in models]
        unavailable = counting.load_tokenizer_for(*counted_for)
    work = _workload(args, file, flags | {key: _text(args, key, kind) for key, kind in texts.items()}, models[0][1])
    at = at or (time.time() if file.at is None else fields.moment(f"{args.scenario}: at", file.at))
    count = partial(counting.count, unavailable=unavailable)
    estimates = [estimate(name, model, work, at, count) for name, model in models]
    first = estimates[0]
    text = report.compared(estimates) if estimates[1:] else report.single(first)
    others = cheaper(first, catalog.rivals(first.model), work, count) if args.cheaper else []
    if args.cheaper:
        text = report.paragraphs(text, report.alternatives(first, others))
    records = [report.record(each, assumptions.of(each)) for each in (*estimates, *others)]
    return _answer(args, catalog, [*estimates, *others], records, text, asked=len(estimates))


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _scenario(name: str | None) -> scenario.Scenario:
    if name is None:
        return scenario.Scenario()
    path = Path(name).expanduser()
    if name == "-" or path.is_fifo():
        counting.load_tokenizer_for(_EXACT)  # which may start this command again, so before the pipe is used up
    with open(sys.stdin.fileno() if name == "-" else path, "rb", closefd=name != "-") as file:
        return scenario.parse(file.read(scenario.LARGEST + 1), name)


def _models(file: scenario.Scenario, catalog: Catalog) -> list[tuple[str, Model]]:
    found = []
    for number, (field, given) in enumerate(file.models.items(), 1):
        if isinstance(given, str):
            found.append((given, catalog.require(given)))
        else:
            model = catalog.described(field, given, "the scenario")
            found.append((model.id or (f"Model {number}" if len(file.models) > 1 else "Your model"), model))
    if not found:
        raise UsageError(f"No model is named. For example: {EXAMPLE}")
    return found


def _text(args: argparse.Namespace, key: str, kind: str) -> dict[str, str]:
    from ..texts import read_all

    if kind == "text":
        return {"text": getattr(args, f"{key}_text")}
    (text,) = read_all([getattr(args, f"{key}_file")])
    if text.content is None:
        raise LeadlineError(f"--{key}-file {text.name} cannot be counted. {text.note}")
    if not text.whole:
        raise LeadlineError(
            f"Only part of --{key}-file {text.name} can be counted, so a total would be too low. "
            f"Count that part with `leadline tokens FILE`, allow for the rest, and give the sum as --{key}."
        )
    return {"text": text.content}


def _workload(
    args: argparse.Namespace, file: scenario.Scenario, flags: dict[str, Any], model: Model
) -> workload.Workload:
    if "gaps" in flags:
        flags["gaps"] = flags["gaps"].split(",")
    given = file.workload | flags
    labels = {
        key: _flag(key) if key in flags or not args.scenario else f"{args.scenario}: workload.{key}"
        for key in workload.KEYS
    }
    work = workload.parse(given, labels)
    if "output" not in given and model.chat:
        fields.refuse(labels["output"], None, "the tokens of each reply")
    return work


def _next_turn(args: argparse.Namespace, catalog: Catalog, names: list[str], at: float) -> Answer:
    if not (transcript := args.transcript or args.conversation):
        raise UsageError(f"There is no workload. Give flags, --scenario or --transcript. For example: {EXAMPLE}")
    if args.cheaper:
        raise UsageError(f"--cheaper needs a workload. For example: {EXAMPLE} --cheaper")
    from .. import next_turn

    estimates, records, text = next_turn.price(transcript, catalog, names, at)
    return _answer(args, catalog, estimates, records, text, asked=len(estimates))


def _answer(
    args: argparse.Namespace,
    catalog: Catalog,
    estimates: Sequence[Estimate],
    records: list[dict[str, Any]],
    text: str,
    *,
    asked: int,
) -> Answer:
    """The first `asked` estimates are of the models that the user named, and the rest are cheaper ones."""
    is_listed = any(each.model.provider for each in estimates)
    origin = catalog.age() if is_listed else f"Rates from {estimates[0].model.source or 'no source'}."
    if args.csv:
        rows = (
            [*map(row.get, report.COLUMNS), " ".join(it["text"] for it in row["assumptions"]), origin]
            for row in records
        )
        text = as_csv((*report.COLUMNS, "assumptions", "price_data"), rows)
    else:
        text = report.paragraphs(text, terminal.wrap(origin))
    status = int(not any(record["status"] == OK for record in records[:asked]))
    data = {**records[0], "compared": records[1:asked], "cheaper": records[asked:]}
    return Answer({**data, "price_data": catalog.provenance() if is_listed else None}, text, status)
