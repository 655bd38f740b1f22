"""leadline to-codex"""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path

from ...handoff import launching, options, report, rewinds, to_codex
from ...handoff.claude import listing
from ...handoff.codex import opening
from ...limits import warning
from ...system.errors import LeadlineError
from ..answer import Answer

_AFTER_A_REWIND = "If you have just rewound, this thread is being replaced: run /to-codex again for the new links."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The words after the options are a note for Codex: leadline to-codex finish the tests first"
    parser.set_defaults(note="")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--transcript", metavar="FILE", help="the conversation (default: this folder's latest)")
    which.add_argument("--pick", action="store_true", help="choose the conversation from a list")
    parser.add_argument("--open", metavar="|".join(options.PLACES), help="where to open the thread (default: auto)")
    parser.add_argument("--model", default="", help="Codex's model, by its id or a part of it; for the terminal only")
    parser.add_argument("--effort", default="", help="its reasoning effort; for the terminal only")
    add_limits(parser)
    parser.add_argument("--dry-run", action="store_true", help="show what Codex would get, and send nothing")


def add_limits(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--budget", metavar="TOKENS", help="the most to carry (default: half of the model's window)")
    parser.add_argument("--no-mask", dest="mask", action="store_const", const="off", help="leave credentials in")


def is_at_keyboard(args: argparse.Namespace) -> bool:
    return not (args.conversation or args.json) and sys.stdin.isatty() and sys.stdout.isatty()


def note_remarks(note: str) -> list[str]:
    """Someone who typed an option last must learn that it was not obeyed."""
    named = re.findall(r"(?<!\S)--(?:open|model|effort|budget|no-mask|dry-run|pick|transcript|json)\b", note)
    return [f"{named[0]} is a word of your note. Options count only before the note."] if named else []


def run(args: argparse.Namespace) -> Answer:
    place, budget, masking = (
        options.OPEN.value(args.open),
        options.BUDGET.value(args.budget),
        options.MASK.value(args.mask),
    )
    if args.pick and (args.conversation or args.json):
        return _listing()
    request = to_codex.Request(_transcript(args), args.note, args.model, args.effort, budget, masking)
    if args.dry_run:
        return _preview(request)
    at_keyboard = is_at_keyboard(args)
    is_live = args.conversation and not args.transcript and rewinds.may_be_unrecorded()
    end = rewinds.end_of(request.transcript) if is_live else None
    delivery = to_codex.hand_off(request)

    warning.withdraw_tip(request.transcript.stem)
    remarks = delivery.remarks + note_remarks(args.note)
    if chosen := bool(args.model or args.effort):
        remarks.append("The model and effort apply to the terminal command alone: a link cannot carry them.")
    if place == "auto":
        by_person = at_keyboard or args.conversation
        place = opening.best_place(needs_terminal=chosen, can_take_over=at_keyboard) if by_person else "none"
    if place == "terminal" and at_keyboard:
        print(report.handed_off(delivery, remarks), flush=True)
        return Answer(None, "", launching.run_here(delivery.ways.command))
    opened = None
    try:
        if end:
            rewinds.watch(request, end, delivery, place)
            opened = None if place == "none" else place
            remarks.append(f"Opening it in {opening.name_of(place)}." if opened else _AFTER_A_REWIND)
        elif place != "none":
            remarks.append(opening.open_in(place, delivery.ways))
            opened = place
    except (LeadlineError, OSError) as error:
        remarks.append(f"It could not be opened ({error}). Use the terminal command.")
    return Answer(_data(delivery, remarks, opened), report.handed_off(delivery, remarks))


def _transcript(args: argparse.Namespace) -> Path:
    if args.transcript:
        if not (path := Path(os.path.expanduser(args.transcript))).is_file():
            raise LeadlineError(f"There is no transcript at {path}. Check the path, or use --pick.")
        return path
    if args.conversation:
        return Path(args.conversation)
    return listing.ask() if args.pick else listing.latest()


def _listing() -> Answer:
    """A slash command or a script cannot be asked."""
    entries = listing.offered()
    advice = "To choose one, /resume it first, or run `leadline to-codex --pick` in a terminal."
    return Answer([entry._asdict() for entry in entries], f"{listing.table(entries)}\n{advice}")


def _preview(request: to_codex.Request) -> Answer:
    draft = to_codex.preview(request)
    snapshot = draft.snapshot
    data = {
        "outcome": "dry-run",
        "tokens": snapshot.tokens,
        "budget": draft.limit,
        "masked": snapshot.masked,
        "left_out": draft.left_out(snapshot.losses, snapshot.masked),
        "messages": [message._asdict() for message in snapshot.messages],
    }
    return Answer(data, report.preview(draft))


def _data(delivery: to_codex.Delivery, remarks: list[str], opened: str | None) -> dict[str, object]:
    sent, ways = delivery.sent, delivery.ways
    return {
        "outcome": delivery.outcome,
        "thread_id": sent.thread_id,
        "title": delivery.title,
        "resume_command": ways.resume_command,
        "links": {"app": ways.app, "vscode": ways.vscode},
        "opened": opened,
        "tokens": sent.tokens,
        "budget": sent.limit,
        "masked": sent.masked,
        "images": delivery.images,
        "left_out": delivery.left_out,
        "notes": remarks,
    }
