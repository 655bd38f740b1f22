"""`leadline audit`: what to change, and which files and commands cost the money."""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ...runtime import environment
from ...system import paths
from ...system.errors import LeadlineError, UsageError
from ...usage.selection import Selection
from .. import selection
from ..answer import Answer, as_csv

if TYPE_CHECKING:
    from ...audit.report import Report
    from ...transcripts.conversation import Transcript

_ID = re.compile(r"[\w-]{4,}")
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-"  # in the name of a transcript's file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "transcripts",
        nargs="*",
        type=Path,
        metavar="TRANSCRIPT",
        help="a transcript of any agent, or the start of a conversation's id (default: this project's latest)",
    )
    parser.add_argument(
        "--all",
        action="store_true",
        help="audit every conversation of every agent, or those that the next four options choose",
    )
    selection.add_flags(parser)
    parser.add_argument("--savings", action="store_true", help="list every change that was weighed, and what to paste")
    parser.add_argument("--top", type=int, metavar="N", help="show N sources, even if that is more than one screen")
    parser.add_argument("--findings", action="store_true", help="list every finding")
    parser.add_argument("--csv", action="store_true", help="print every source, or every finding, as CSV")
    parser.add_argument(
        "--html",
        nargs="?",
        const="",
        metavar="FILE",
        help="also write one offline page with charts (default: in Leadline's cache folder)",
    )


def run(args: argparse.Namespace) -> Answer:
    chosen = selection.parse(args)
    is_all = args.all or chosen != Selection()  # narrowing makes sense of nothing else
    _check(args, is_all)
    environment.require()
    from ...audit import auditor, report
    from ...pricing.catalog import Catalog

    catalog = Catalog()
    target = None if args.html is None else _page_target(args.html)
    audit = auditor.of_everything(chosen, catalog) if is_all else auditor.of(_transcripts(args), catalog)
    if audit.unreadable and not audit.totals.requests:
        raise LeadlineError(f"Could not read {audit.unreadable[0]}. Check it and its permissions, then try again.")
    if not is_all and (target or args.json or not (args.csv or args.findings)):  # those two lists have no advice
        audit = audit._replace(history=auditor.recent_history({each.agent for each in audit.conversations}, catalog))
    result = report.of(audit, catalog)
    if target:
        from ...audit import page

        page.write(result, target)
    if args.json:
        return Answer(result.data() | {"html": target}, "")
    return Answer(None, _text(result, args, target))


def _check(args: argparse.Namespace, is_all: bool) -> None:
    if is_all and args.transcripts:
        raise UsageError(
            "--all and the options that narrow it choose the conversations. Leave them out, or name no transcript."
        )
    if args.savings and (args.findings or args.csv):
        raise UsageError(
            "--savings is a list of its own. Leave out --findings and --csv, or use --json for everything."
        )
    if args.top is not None and args.top < 1:
        raise UsageError(f"--top is {args.top}. Give a number of 1 or more.")
    if args.html and not args.html.lower().endswith((".html", ".htm")):  # or it might replace a transcript
        raise UsageError(f"--html would write to {args.html}. Give a name that ends in .html, or put --html last.")


def _transcripts(args: argparse.Namespace) -> list[Transcript]:
    from ...transcripts import readers

    if args.transcripts:
        return [transcript for path in args.transcripts for transcript in _named(path.expanduser())]
    if args.conversation:  # which has no transcript before its first prompt
        return readers.at(args.conversation) if args.conversation.exists() else []
    for folder in paths.nearby_folders():
        if latest := readers.latest(folder):
            return latest
    raise LeadlineError(
        f"No agent has had a conversation in {Path.cwd()}. Run this in a project, name a transcript, or use --all."
    )


def _named(path: Path) -> list[Transcript]:
    """A file, or else a conversation by its id as `leadline usage --by conversation` shows it."""
    from ...transcripts import readers

    if path.exists() or not _ID.fullmatch(start := str(path)):
        return readers.at(path)
    found = [
        each
        for each in readers.find()
        if each.session.startswith(start) or re.search(f"(?:^|[_-])(?={_UUID}){start}", Path(each.path).name)
    ]
    if len(found) == 1:
        return readers.with_subagents(found[0])
    if not found:
        raise LeadlineError(
            f"{start} is no file, and no transcript has that id. See `leadline usage --by conversation`."
        )
    examples = " and ".join(each.session or each.path for each in found[-2:])
    raise LeadlineError(f"{len(found):,} transcripts match {start}, such as {examples}. Name one of them in full.")


def _page_target(name: str) -> Path:
    from ...audit import page

    path = Path(os.path.abspath(os.path.expanduser(name))) if name else paths.cache() / "reports/audit.html"
    if name:
        page.check_target(path)
    return path


def _text(report: Report, args: argparse.Namespace, page: Path | None) -> str:
    from ...audit import screen
    from ...audit.findings import Finding
    from ...audit.report import Row
    from ...system import terminal

    closing = [f"Page: {page.as_uri()}"] if page else []
    if args.csv:
        for note in *report.notes, *closing, report.catalog.age():
            print(f"leadline: {terminal.printable(note)}", file=sys.stderr)
        return as_csv(Finding._fields, report.findings()) if args.findings else as_csv(Row._fields, report.rows())
    if not report.audit.totals.requests:
        return "\n".join([*map(terminal.wrap, [_nothing(report.audit.selection), *report.notes]), *closing])
    if args.savings or args.findings:
        return (screen.all_savings if args.savings else screen.all_findings)(report, closing)
    return screen.summary(report, args.top, closing, in_host=bool(args.conversation))


def _nothing(chosen: Selection | None) -> str:
    if chosen is None:
        return "No requests to audit yet. Use --all for your other conversations."
    if chosen == Selection():
        return "No requests to audit yet. `leadline doctor` shows where Leadline looks."
    return "No requests match. `leadline usage --by day,agent,project` shows what there is."
