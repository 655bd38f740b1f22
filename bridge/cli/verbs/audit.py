"""`leadline audit`: which files and commands cost the money, and what to change."""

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
    parser.add_argument("--all", action="store_true", help="audit every conversation of every agent")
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
    _check(args)
    environment.require()
    from ...audit import auditor, report
    from ...pricing.catalog import Catalog

    catalog = Catalog()
    audit = auditor.of_everything(catalog) if args.all else auditor.of(_transcripts(args), catalog)
    if audit.unreadable and not audit.totals.requests:
        raise LeadlineError(f"Could not read {audit.unreadable[0]}. Check it and its permissions, then try again.")
    result = report.of(audit, catalog)
    page = None if args.html is None else _write_page(result, args.html)
    if args.json:
        return Answer(result.data() | {"html": page}, "")
    return Answer(None, _text(result, args, page))


def _check(args: argparse.Namespace) -> None:
    if args.all and args.transcripts:
        raise UsageError("--all audits every conversation. Leave it out, or name no transcript.")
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


def _write_page(report: Report, name: str) -> Path:
    from ...audit import page

    path = Path(os.path.abspath(os.path.expanduser(name))) if name else paths.cache() / "reports/audit.html"
    page.write(report, path)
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
        hint = "`leadline doctor` shows where Leadline looks" if args.all else "Use --all for your other conversations"
        return "\n".join(map(terminal.wrap, [f"No requests to audit yet. {hint}.", *report.notes, *closing]))
    return screen.all_findings(report, closing) if args.findings else screen.summary(report, args.top, closing)
