"""The options with which `usage` and `audit --all` narrow down their requests."""

from __future__ import annotations

import argparse
import os
import time
from collections.abc import Collection
from pathlib import PurePath

from ..system.errors import UsageError
from ..transcripts.agents import AGENTS
from ..usage import periods
from ..usage.selection import END_OF_TIME, Selection

_OTHER_WORDS = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "session": "conversation",
    "branche": "branch",
    "pull-request": "pr",
    "claude-code": "claude",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", metavar="TIME", help=f"the first day, or a moment: {periods.FORMS}")
    parser.add_argument("--until", metavar="TIME", help="the last day, or a moment, in the same forms")
    parser.add_argument("--agent", action="append", help=f"only {', '.join(AGENTS)}, or several of them")
    parser.add_argument(
        "--project", metavar="FOLDER", help="only conversations in this folder, given by path or by name"
    )


def parse(args: argparse.Namespace) -> Selection:
    now = time.time()
    since = 0 if args.since is None else periods.span_named(args.since, "--since", now)[0]
    until = END_OF_TIME if args.until is None else periods.span_named(args.until, "--until", now)[1]
    if since >= until:
        raise UsageError(f"--since ({args.since}) is not before --until ({args.until}). Swap them.")
    project = PurePath(os.path.expanduser(args.project)) if args.project else None
    if project and (os.path.isdir(project) or len(project.parts) > 1):  # else it is a name from the table
        project = PurePath(os.path.realpath(project))
    return Selection(since, until, chosen(args.agent, "--agent", AGENTS), project)


def chosen(given: list[str] | None, flag: str, choices: Collection[str]) -> tuple[str, ...]:
    """The choices in an option that may be repeated or hold a list, in any case and in the plural too."""
    found = []
    for word in " ".join(given or ()).replace(",", " ").lower().split():
        singular = word.removesuffix("s")
        if (choice := _OTHER_WORDS.get(singular, singular)) not in choices:
            raise UsageError(f"{flag} is {word!r}. Choose from {', '.join(choices)}.")
        found.append(choice)
    return tuple(found)
