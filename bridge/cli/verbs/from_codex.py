"""leadline from-codex"""

from __future__ import annotations

import argparse

from ...handoff import from_codex, options, report
from ...system import terminal
from ..answer import Answer
from .to_codex import add_limits


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "thread",
        nargs="?",
        default="",
        metavar="THREAD",
        help="its id or link (default: the one that this conversation went to, else this folder's latest)",
    )
    parser.add_argument("--pick", action="store_true", help="choose the thread from a list")
    add_limits(parser)
    # For the command file: where hooks do not run, nothing would deliver the work at the next prompt.
    parser.add_argument("--print", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> Answer:
    if args.pick:
        threads = from_codex.offered()
        if args.conversation or args.json:  # a slash command or a script cannot be asked
            listed = [{"thread_id": thread.id, "title": thread.title, "folder": thread.folder} for thread in threads]
            return Answer(listed, f"{report.threads(threads)}\nBring one back with /from-codex ID.")
        args.thread = terminal.choose(threads, report.threads(threads), "Bring back which?").id
    request = from_codex.Request(args.thread, options.BUDGET.value(args.budget), options.MASK.value(args.mask))
    if args.conversation:
        back = from_codex.into_conversation(request, args.conversation, post=not args.print)
    else:
        back = from_codex.as_new_conversation(request)
    data = {
        "outcome": back.outcome,
        "session_id": back.transcript.stem,
        "resume_command": back.resume_command,
        "thread_id": back.thread_id,
        "title": back.title,
        "tokens": back.tokens,
        "masked": back.masked,
        "left_out": back.left_out,
    }
    return Answer(data, report.brought_back(back))
