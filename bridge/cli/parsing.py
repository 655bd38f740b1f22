"""The verbs and their parsers.

A verb is the module of its name, with `configure(parser)` and `run(args) -> Answer`. It imports the first
layer alone at its top, so that --help needs no set-up, and calls `environment.require()` before it imports more.
"""

from __future__ import annotations

import argparse
import importlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ..hosts.claude.folders import claude_home
from ..system.errors import UsageError

VERBS = {
    "convert": "Convert documents to Markdown, and grade what came out.",
    "to-codex": "Hand a Claude Code conversation to Codex, verify it and open it.",
    "from-codex": "Bring the work of a Codex thread back to Claude Code.",
    "sync": "Share your instructions and skills with Codex.",
    "audit": "Show which files and commands cost the money.",
    "usage": "Total the tokens and dollars of your agents.",
    "statusline": "Print cost, context and cache for Claude Code's status line.",
    "estimate": "Price a workload, with its assumptions.",
    "tokens": "Count the tokens of text and documents.",
    "prices": "Show, refresh or check the price data.",
    "scan": "Find model calls in source code, and price their output caps.",
    "lsp": "Show what scan finds in an editor, as a language server.",
    "doctor": "Check the installation, and show each setting with its source.",
    "setup": "Build the private environment.",
    "clean": "Remove cached documents and other files that can be made again.",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def overview() -> str:
    verbs = "\n".join(f"  {verb:<11} {summary}" for verb, summary in VERBS.items())
    return (
        f"Leadline {__version__}\n\nusage: leadline COMMAND [OPTION ...]\n\n{verbs}\n\n"
        "Every command takes --help and --json. Exit status: 0 done, 1 could not do it, 2 wrong call."
    )


def parser_for(verb: str) -> Parser:
    if verb not in VERBS:
        import difflib

        guess = "".join(f" Did you mean `{name}`?" for name in difflib.get_close_matches(verb, VERBS, 1))
        raise UsageError(f"There is no command {verb!r}.{guess} See `leadline --help`.")
    module = importlib.import_module(f"..verbs.{verb.replace('-', '_')}", __name__)
    parser = Parser(prog=f"leadline {verb}", description=VERBS[verb], allow_abbrev=False, formatter_class=_formatter)
    module.configure(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    # The transcript of the conversation in which a slash command was typed. Its stem is the session id.
    parser.add_argument("--conversation", type=_transcript, help=argparse.SUPPRESS)
    parser.set_defaults(run=module.run)
    return parser


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """A verb that sets the default `note` gets there, in order, every word that is not one of its options."""
    parser = parser_for(argv[0])
    if {"--csv", "--json"} <= set(argv):
        parser.error("--csv and --json are both given")
    if parser.get_default("note") is None:
        return parser.parse_args(argv[1:]) if "--" in argv else parser.parse_intermixed_args(argv[1:])
    args, words = parser.parse_known_args(argv[1:])
    if words[:1] == ["--"]:
        del words[0]
    elif words and words[0].startswith("-"):
        parser.error(f"unrecognized arguments: {words[0]}")
    args.note = " ".join(words)
    return args


def _transcript(given: str) -> Path:
    """A hook knows the transcript's path; a command file knows only the session id."""
    if given.replace("-", "").isalnum():
        return next(claude_home().glob(f"projects/*/{given}.jsonl"), Path(f"{given}.jsonl"))
    return Path(given)


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Left to find the width itself, argparse imports shutil on every run.
    try:
        width = int(os.environ.get("COLUMNS") or os.get_terminal_size().columns)
    except (OSError, ValueError):
        width = 100
    return argparse.HelpFormatter(prog, width=min(max(width, 40), 100) - 2)
