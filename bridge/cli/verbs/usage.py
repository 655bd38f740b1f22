"""leadline usage"""

from __future__ import annotations

import argparse
import os
import sys
from datetime import date
from pathlib import PurePath

from ...pricing.catalog import Catalog
from ...runtime import environment
from ...system import terminal
from ...system.errors import UsageError
from ...transcripts.agents import AGENTS
from ...usage import history, periods, views
from ...usage.summary import GROUPINGS, Question
from ..answer import Answer, as_csv

_OTHER_WORDS = {
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "session": "conversation",
    "claude-code": "claude",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        action="append",
        metavar="GROUPING",
        help=f"{', '.join(GROUPINGS)}, or several, as in month,model (default: day)",
    )
    parser.add_argument(
        "--since", metavar="DATE", help="the first day: YYYY-MM-DD, YYYY-MM, today, yesterday, 7d or 2w"
    )
    parser.add_argument("--until", metavar="DATE", help="the last day, in the same forms")
    parser.add_argument("--agent", action="append", help=f"only {', '.join(AGENTS)}, or several of them")
    parser.add_argument(
        "--project", metavar="FOLDER", help="only conversations in this folder, given by path or by name"
    )
    parser.add_argument("--all", action="store_true", help=f"show every row of the table, not {views.MOST_ROWS}")
    parser.add_argument("--csv", action="store_true", help="print the rows as CSV")


def run(args: argparse.Namespace) -> Answer:
    question = _question(args)
    environment.require()
    catalog = Catalog()
    report = history.report(question, catalog, args.conversation.stem if args.conversation else "")
    if args.json:
        return Answer(views.as_data(report, catalog), "")
    if not args.csv:
        return Answer(None, views.as_text(report, catalog, whole=args.all))
    for note in *views.notes(report), catalog.age():
        print(f"leadline: {terminal.printable(note)}", file=sys.stderr)
    rows = [
        [*row.names, *(views.figures(row) | {"unpriced": " ".join(sorted(row.unpriced))}).values()]
        for row in report.summary.rows
    ]
    return Answer(None, as_csv(views.fields(question), rows))


def _question(args: argparse.Namespace) -> Question:
    today = date.today()
    since = date.min if args.since is None else periods.days_named(args.since, "--since", today)[0]
    until = date.max if args.until is None else periods.days_named(args.until, "--until", today)[1]
    if since > until:
        raise UsageError(f"--since ({since}) is after --until ({until}). Swap them.")
    project = PurePath(os.path.expanduser(args.project)) if args.project else None
    if project and (os.path.isdir(project) or len(project.parts) > 1):  # else it is a name from the table
        project = PurePath(os.path.realpath(project))
    by = _chosen(args.by, "--by", list(GROUPINGS)) or ("day",)
    return Question(by, since, until, _chosen(args.agent, "--agent", list(AGENTS)), project)


def _chosen(given: list[str] | None, flag: str, choices: list[str]) -> tuple[str, ...]:
    found = []
    for word in " ".join(given or ()).replace(",", " ").lower().split():
        singular = word.removesuffix("s")
        if (choice := _OTHER_WORDS.get(singular, singular)) not in choices:
            raise UsageError(f"{flag} is {word!r}. Choose from {', '.join(choices)}.")
        found.append(choice)
    return tuple(found)
