"""leadline scan: the model calls in source code, each with its output cap and what that costs."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ...runtime import environment
from ...system import terminal, wording
from ..answer import Answer, as_csv

if TYPE_CHECKING:
    from ...scan.findings import Finding
    from ...scan.scanner import Gap

_COLUMNS = ("file", "line", "column", "model", "cap", "cap_status", "cap_usd", "max_output", "max_output_usd")
_COLOURS = {"error": "red", "warning": "yellow", "note": "dim"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: this folder)")
    parser.add_argument("--all", action="store_true", help="also list calls whose model is chosen at run time")
    parser.add_argument("--check", action="store_true", help="exit 1 on an error or a warning, for CI")
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="PATTERN", help="pass over what matches, as in a .gitignore"
    )
    parser.add_argument("--csv", action="store_true", help="print the calls as CSV")


def run(args: argparse.Namespace) -> Answer:
    environment.require()
    from ...pricing.catalog import Catalog
    from ...scan import search
    from ...scan.calls.sites import Role
    from ...scan.findings import Pricer

    catalog, paths = Catalog(), [os.path.expanduser(path) for path in args.paths]
    scanned = search.scan(paths or [""], excluded=args.exclude, run_time_models=args.all)
    found = Pricer(catalog, time.time()).findings(scanned)
    findings = [finding for finding in found if finding.site.role is not Role.MENTION]
    mentions = _mentions([finding for finding in found if finding.site.role is Role.MENTION and finding.flags])
    gaps = [_gap(file.path, file.gap) for file in scanned if file.gap]
    unread = {file.path for file in scanned if file.gap and file.gap.hides_models}
    is_flagged = any(finding.fails_check for finding in findings)
    failed = int(not unread.isdisjoint(paths) or (args.check and (is_flagged or bool(unread))))
    if not (args.json or args.csv):
        lines = [line for finding in findings for line in _lines(finding)] + mentions + gaps
        notes = map(terminal.wrap, _notes(findings, len(gaps), catalog.age(), args.all))
        return Answer(None, "\n".join([*lines, *[""] * bool(lines), *notes]), failed)
    for remark in mentions + gaps:  # the output stays a plain list of calls
        print(remark, file=sys.stderr)
    provenance = catalog.provenance()
    rows = [_row(finding) | {"price_data": provenance} for finding in findings]
    if args.json:
        return Answer(rows, "", failed)
    codes = (" ".join(flag.code for flag in finding.flags) for finding in findings)
    cells = ([*map(row.get, _COLUMNS), flags, provenance["date"]] for row, flags in zip(rows, codes))
    return Answer(None, as_csv((*_COLUMNS, "flags", "price_date"), cells), failed)


def _row(finding: Finding) -> dict[str, object]:
    site, cap = finding.site, finding.site.cap
    file, line = site.defined_at or (None, None)
    return {
        "file": finding.path,
        "line": site.span.start.line,
        "column": site.span.start.column,
        "model": site.model,
        "kind": site.role.value,
        "ignored": site.is_ignored,
        "model_is_default": site.is_default,
        "defined_in": file,
        "defined_at": line,
        "listed_as": finding.listed and finding.listed.id,
        "cap": finding.cap,
        "cap_status": finding.cap_status,
        "cap_note": (cap and cap.doubt) or None,
        "replies": site.replies,
        "cap_usd": finding.cost(finding.cap),
        "cap_candidates": [
            limit._asdict() | {"usd": finding.cost(limit.tokens)} for limit in (cap.limits if cap else ())
        ],
        "max_output": finding.max_output,
        "max_output_usd": finding.cost(finding.max_output),
        "flags": [flag._asdict() for flag in finding.flags],
    }


def _lines(finding: Finding) -> Iterator[str]:
    """Never wrapped, so that an editor's error list and grep can read them."""
    site = finding.site
    place = terminal.printable(f"{finding.path}:{site.span.start.line}:{site.span.start.column}:")
    model = terminal.paint(site.model or "model chosen at run time", "cyan")
    doubt = f" ({terminal.printable(site.cap.doubt)})" if site.cap and site.cap.doubt else ""
    ignored = " (ignored)" * site.is_ignored
    yield f"{place} {model}{' by default' * bool(site.model and site.is_default)}: {finding.summary()}{doubt}{ignored}"
    for flag in finding.flags:
        yield f"{place} {terminal.paint(flag.severity, _COLOURS[flag.severity])}: {terminal.printable(flag.text)}"


def _gap(path: str, gap: Gap) -> str:
    place = f"{path}:{gap.at.line}:{gap.at.column}" if gap.at else path
    return _remark(place, "warning" if gap.hides_models else "note", gap.reason)


def _mentions(found: Sequence[Finding]) -> list[str]:
    """A line for each file, so that a wrong guess that a model is not used is there to be seen."""
    lines = []
    for path, group in groupby(found, lambda finding: finding.path):
        sites = [finding.site for finding in group]
        first, *others = dict.fromkeys(str(site.model) for site in sites)
        named = first + f" and {wording.count(len(others), 'other old model')}" * bool(others)
        lines.append(_remark(f"{path}:{sites[0].span.start.line}", "note", f"Names {named}, in no call or setting."))
    return lines


def _remark(place: str, severity: str, text: str) -> str:
    return f"{terminal.printable(place)}: {terminal.paint(severity, _COLOURS[severity])}: {terminal.printable(text)}"


def _notes(findings: Sequence[Finding], gaps: int, age: str, lists_all: bool) -> Iterator[str]:
    calls = [finding for finding in findings if finding.is_call]
    caps = [finding.site.cap for finding in calls if not finding.listed or finding.listed.chat]
    counts = {
        "with a cap": sum(cap is not None and not cap.doubt for cap in caps),
        "with none": caps.count(None),
        "whose cap is not known": sum(cap is not None and bool(cap.doubt) for cap in caps),
        "flagged": sum(bool(finding.flags) for finding in calls),
    }
    files = wording.count(len({finding.path for finding in calls}), "file")
    found = f"{wording.count(len(calls), 'model call')} in {files}"
    details = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    unread = f" {wording.count(gaps, 'file')} could not be read whole." if gaps else ""
    yield (f"{found}{': ' * bool(details)}{details}." if calls else "No model calls found.") + unread
    if settings := sum(bool(finding.flags) for finding in findings) - counts["flagged"]:
        yield f"{wording.count(settings, 'setting')} outside a call {'is' if settings == 1 else 'are'} flagged."
    if any(finding.fails_check for finding in findings):
        yield "To excuse one, put `leadline: ignore` in a comment on its line. To pass over files, use --exclude."
    if not lists_all:
        yield "Add --all for calls whose model is chosen at run time."
    if calls:
        yield f"Dollars are for one call's output alone, at the standard rate for a short prompt. {age}"
