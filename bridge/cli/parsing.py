"""The verbs and their parsers.

A verb is the module of its name, with `configure(parser)` and `run(args) -> Answer`. It imports the first
layer alone at its top, so that --help needs no set-up, and calls `environment.require()` before it imports more.
"""

from __future__ import annotations

import argparse
import importlib
import os
import re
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
    "limits": "Show how much of each agent's usage limits is left, and what used it.",
    "usage": "Total the tokens and dollars of your agents.",
    "statusline": "Print cost, context, cache and limits for Claude Code's status line.",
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
    """A verb that sets the default `note` gets there every word after its options."""
    parser, words = parser_for(argv[0]), argv[1:]
    if (start := note_start(parser, words)) is not None:
        args, note = parser.parse_args(words[:start]), words[start:]
        args.note = " ".join(note[1:] if note and note[0] == "--" else note)
        return args
    if {"--csv", "--json"} <= set(words):
        parser.error("--csv and --json are both given")
    return parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)


def note_start(parser: Parser, words: Sequence[str]) -> int | None:
    """Where the note begins, or None if the verb takes none. In a note, the name of an option is only a word.

    A verb may take one argument before its note, and then sets the default `is_argument` to tell the two apart.
    """
    if parser.get_default("note") is None:
        return None
    with_value = {name for action in parser._actions if action.nargs != 0 for name in action.option_strings}
    at, is_argument = 0, parser.get_default("is_argument")
    while at < len(words):
        if re.fullmatch(r"--?[A-Za-z][\w-]*(=.*)?", words[at], re.DOTALL):
            at += 1 + (words[at] in with_value)
        elif is_argument and is_argument(words[at]):
            at, is_argument = at + 1, None
        else:
            return at
    return len(words)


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
