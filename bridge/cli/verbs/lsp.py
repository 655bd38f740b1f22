"""leadline lsp: what scan finds, in any editor."""

from __future__ import annotations

import argparse
import sys

from ...runtime import environment
from ...system.errors import UsageError
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="talk on standard input and output, as it always does")


def run(args: argparse.Namespace) -> Answer:
    if sys.stdin.isatty():
        raise UsageError("This is a language server for your editor to start. In a terminal, run `leadline scan`.")
    environment.require()
    from ...scan import server

    server.serve()
    return Answer({"outcome": "stopped"}, "")
