"""leadline clean"""

from __future__ import annotations

import argparse
import os

from ...audit import cleanup as audit
from ...documents.cache import cleanup as documents
from ...handoff import cleanup as handoff
from ...runtime import build
from ...system import files, inbox, paths, wording
from ...system.errors import LeadlineError
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--libraries", action="store_true", help="also remove the private environment")
    parser.add_argument(
        "--history", action="store_true", help="also remove the usage history, even what no transcript holds any more"
    )


def run(args: argparse.Namespace) -> Answer:
    if (cache := paths.cache()).exists() and not os.access(cache, os.W_OK):
        raise LeadlineError(f"{cache} is read-only, so nothing was removed. Check its permissions, then try again.")
    freed = {
        "documents": documents.clean(),
        "hand-offs": handoff.clean(),
        "audits": audit.clean(),
        "replies": files.remove(paths.last_reply()) + inbox.remove_stale(),
    }
    if args.libraries:
        freed["libraries"] = build.uninstall()
    if args.history:
        freed["history"] = audit.forget_history()
    parts = ", ".join(f"{name} {wording.size(size)}" for name, size in freed.items() if size)
    kept = "usage history, " * (not args.history) + "hand-off records, prices and settings"
    text = f"Freed {wording.size(sum(freed.values()))}: {parts}." if parts else "There was nothing to remove."
    return Answer({"outcome": "cleaned", "freed_bytes": freed}, f"{text}\nKept: {kept}.")
