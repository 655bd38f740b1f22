"""leadline tokens"""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from ...pricing.catalog import Catalog
from ...pricing.model import Model
from ...pricing.tokens import counting
from ...system import terminal
from ...system.errors import UsageError
from .. import texts
from ..answer import Answer, as_csv

FAMILIES = {"GPT-5": "gpt-5", "Claude 4.7+": "claude-opus-4-7", "Claude to 4.6": "claude-opus-4-6"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="text or a document; - or none for standard input")
    parser.add_argument("--text", help="count this text")
    parser.add_argument(
        "--model", action="append", help="count for this model; repeat it for more (default: GPT, Claude)"
    )
    parser.add_argument("--csv", action="store_true", help="print the result as CSV")


def run(args: argparse.Namespace) -> Answer:
    names = args.files or [texts.STDIN] * (args.text is None)
    if not args.files and names and (args.conversation or sys.stdin.isatty()):
        raise UsageError("There is nothing to count. Name a file, give --text, or pipe text in.")
    models = _models(args.model)
    unavailable = counting.load_tokenizer_for(*models.values())
    results = [_counted(texts.Text("--text", args.text), models, unavailable)] if args.text is not None else []
    for text in texts.read_all(names):
        terminal.progress(f"Counting {text.name}")
        results.append(_counted(text, models, unavailable))
    terminal.progress()
    status = int(any(result["characters"] is None for result in results))
    return Answer(results, _as_csv(results) if args.csv else _as_text(results, list(models)), status)


def _models(given: list[str] | None) -> dict[str, Model]:
    if not given:
        return {label: Model(example) for label, example in FAMILIES.items()}
    catalog = Catalog()
    return {name.strip(): catalog.require(name) for names in given for name in names.split(",")}


def _counted(text: texts.Text, models: dict[str, Model], unavailable: str) -> dict[str, Any]:
    content = text.content
    return {
        "source": text.name,
        "characters": None if content is None else len(content),
        "counts": [
            {"model": label, **counting.count(content, model, unavailable)._asdict()}
            for label, model in models.items()
            if content is not None
        ],
        "complete": text.whole,
        "note": text.note or None,
    }


def _as_csv(results: list[dict[str, Any]]) -> str:
    header = ("source", "characters", "model", "tokens", "basis", "method", "complete", "note")
    rows = (result | count for result in results for count in result["counts"] or [{}])
    return as_csv(header, ([row.get(column) for column in header] for row in rows))


def _as_text(results: list[dict[str, Any]], labels: list[str]) -> str:
    def figure(counts: list[dict[str, Any]]) -> str:
        is_exact = all(count["basis"] == counting.EXACT for count in counts)
        return f"{'' if is_exact else '~'}{sum(count['tokens'] for count in counts):,}"

    def row(name: str, summed: list[dict[str, Any]]) -> list[str]:
        columns = zip(*(result["counts"] for result in summed))
        return [name, f"{sum(result['characters'] for result in summed):,}", *(figure(list(it)) for it in columns)]

    counted = [result for result in results if result["counts"]]
    rows = [row(result["source"], [result]) for result in counted]
    if len(counted) > 1:
        rows.append(row("Total" if counted == results else "Total of these", counted))
    notes = [
        f"{result['source']}: {'' if result['counts'] else 'Not counted. '}{result['note']}"
        for result in results
        if result["note"]
    ]
    methods = dict.fromkeys(
        f"{count['model']}: {count['basis']}, {count['method']}." for result in counted for count in result["counts"]
    )
    table = terminal.table(("Source", "Characters", *labels), rows, right=range(1, len(labels) + 2), shrink=0)
    if any(" " in result["source"] and not os.path.exists(result["source"]) for result in results):
        notes.append("To count words and not a file, give them with --text.")
    remarks = "\n".join(terminal.wrap(line, "", "  ") for line in (*notes, *methods))
    return f"{table}\n\n{remarks}" if rows else remarks
