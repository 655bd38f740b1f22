"""leadline limits"""

from __future__ import annotations

import argparse
import time

from ...limits import views, windows
from ...runtime import environment
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--all", action="store_true", help=f"list every conversation, not {views.MOST_CONVERSATIONS} for each agent"
    )


def run(args: argparse.Namespace) -> Answer:
    limits = windows.reported(time.time())
    if any(windows.can_be_explained(window, limits.now) for window in limits.windows):
        if environment.current():  # building it would take the network, and longer than this question deserves
            environment.require()
            limits = windows.with_conversations(limits)
        else:
            limits.notes.append("The conversations that used each window are listed after `leadline setup`.")
    here = args.conversation.stem if args.conversation else ""
    return Answer(views.as_data(limits), views.as_text(limits, here, whole=args.all))
