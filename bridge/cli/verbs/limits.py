"""leadline limits"""

from __future__ import annotations

import argparse
import time

from ...limits import views, windows
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--all", action="store_true", help=f"list every conversation, not {views.MOST_CONVERSATIONS} for each agent"
    )


def run(args: argparse.Namespace) -> Answer:
    limits = windows.reported(time.time())
    here = args.conversation.stem if args.conversation else ""
    return Answer(views.as_data(limits), views.as_text(limits, here, whole=args.all))
