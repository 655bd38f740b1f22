"""leadline setup"""

from __future__ import annotations

import argparse

from ..runtime import build, environment
from .answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="build it again, even if it looks ready")


def run(args: argparse.Namespace) -> Answer:
    found = build.in_foreground(again=args.rebuild)
    return Answer(found._asdict(), f"Ready: {environment.folder()}")
