"""leadline from-codex"""

from __future__ import annotations

import argparse

from ...handoff import from_codex, launching, options, report
from ...system import terminal
from ...system.errors import LeadlineError, UsageError
from ..answer import Answer
from .to_codex import add_limits, is_at_keyboard, note_remarks

_PLACES = ("auto", "terminal", "none")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The words after the options are a note for Claude: leadline from-codex review the last commit"
    parser.set_defaults(note="", is_argument=from_codex.may_name_a_thread)
    parser.add_argument(
        "thread",
        nargs="?",
        default="",
        metavar="THREAD",
        help="its id or link (default: the one that this conversation went to, else this folder's latest)",
    )
    parser.add_argument("--pick", action="store_true", help="choose the thread from a list")
    parser.add_argument("--open", metavar="|".join(_PLACES), help="where to open the conversation (default: auto)")
    add_limits(parser)
    # The thread in which the user typed `$leadline:to-claude`.
    parser.add_argument("--thread", dest="typed_in", default="", help=argparse.SUPPRESS)
    # For the command file: where hooks do not run, nothing would deliver the work at the next prompt.
    parser.add_argument("--print", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> Answer:
    if args.open and args.open.lower() not in _PLACES:
        raise UsageError(f"Claude Code cannot be opened in {args.open!r}. Choose one of: {', '.join(_PLACES)}.")
    place, note = options.OPEN.value(args.open), args.note
    if args.typed_in:  # then a first word that looks like an id, such as a commit's, begins the note
        args.thread, note = args.typed_in, f"{args.thread} {note}".strip()
    elif args.pick:
        threads = from_codex.offered()
        if args.conversation or args.json:  # a slash command or a script cannot be asked
            listed = [{"thread_id": thread.id, "title": thread.title, "folder": thread.folder} for thread in threads]
            return Answer(listed, f"{report.threads(threads)}\nBring one back with /from-codex ID.")
        args.thread = terminal.choose(threads, report.threads(threads), "Bring back which?").id
    request = from_codex.Request(args.thread, options.BUDGET.value(args.budget), options.MASK.value(args.mask), note)
    if args.conversation:
        back = from_codex.into_conversation(request, args.conversation, post=not args.print)
    else:
        back = from_codex.as_new_conversation(request)
    remarks, opened = note_remarks(note), None
    if note and back.outcome == "unchanged":
        remarks.append("Your note was not added: send it as a prompt.")
    if not back.in_place and place != "none":
        try:
            if is_at_keyboard(args) and not args.typed_in:
                command = from_codex.resuming(back)
                print(report.brought_back(back, remarks), flush=True)
                return Answer(None, "", launching.run_here(command))
            if place == "terminal" or (args.typed_in and launching.can_open_terminal()):
                remarks.append(f"Started Claude Code in {launching.open_terminal(from_codex.resuming(back))}.")
                opened = "terminal"
        except (LeadlineError, OSError) as error:
            remarks.append(f"It could not be opened ({error}). Use the terminal command.")
    data = {
        "outcome": back.outcome,
        "session_id": back.transcript.stem,
        "resume_command": back.resume_command,
        "thread_id": back.thread_id,
        "title": back.title,
        "tokens": back.tokens,
        "masked": back.masked,
        "left_out": back.left_out,
        "opened": opened,
        "notes": remarks,
    }
    return Answer(data, report.brought_back(back, remarks))
