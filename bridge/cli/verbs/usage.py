"""leadline usage"""

from __future__ import annotations

import argparse
import gc
import sys

from ...pricing.catalog import Catalog
from ...runtime import environment
from ...system import terminal
from ...transcripts.conversation import thread_in_name
from ...usage import history, notes, views
from ...usage.summary import GROUPINGS, Question
from .. import selection
from ..answer import Answer, as_csv


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        action="append",
        metavar="GROUPING",
        help=f"{', '.join(GROUPINGS)}, or several, as in month,model (default: day)",
    )
    selection.add_flags(parser)
    parser.add_argument("--all", action="store_true", help=f"show every row of the table, not {views.MOST_ROWS}")
    parser.add_argument("--csv", action="store_true", help="print the rows as CSV")


def run(args: argparse.Namespace) -> Answer:
    question = Question(selection.chosen(args.by, "--by", GROUPINGS) or ("day",), selection.parse(args))
    environment.require()
    gc.set_threshold(100_000)  # transcripts and packs are many, and hold no cycles to look for
    catalog = Catalog()
    report = history.report(question, catalog, thread_in_name(args.conversation) if args.conversation else "")
    if args.json:
        return Answer(views.as_data(report, catalog), "")
    if not args.csv:
        return Answer(None, views.as_text(report, catalog, whole=args.all))
    for note in *notes.of(report), catalog.age():
        print(f"leadline: {terminal.printable(note)}", file=sys.stderr)
    rows = [
        [*row.names, *(views.figures(row) | {"unpriced": " ".join(sorted(row.unpriced))}).values()]
        for row in report.summary.rows
    ]
    return Answer(None, as_csv(views.fields(question), rows))
