"""leadline setup"""

from __future__ import annotations

import argparse
import sys

from ...documents.cache import cleanup as documents
from ...runtime import build, environment, health
from ...runtime.extras import EXTRAS, Extra
from ...system.errors import LeadlineError
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    for extra in EXTRAS:
        parser.add_argument(f"--{extra.name}", action="store_true", help=f"also install what {extra.purpose}")
    parser.add_argument("--rebuild", action="store_true", help="build it again, even if it looks ready")


def run(args: argparse.Namespace) -> Answer:
    wanted = [extra for extra in EXTRAS if getattr(args, extra.name)]
    if environment.came_with_libraries():
        folder = sys.prefix
        _check_wheel(wanted)
    else:
        folder = str(environment.folder())
        build.in_foreground(again=args.rebuild)
        if args.rebuild:
            documents.clean()  # what a broken environment converted
        for extra in wanted:
            build.add(extra)
    installed = [extra.name for extra in EXTRAS if extra.is_installed()]
    data = {"outcome": "ready", "folder": folder, "python": environment.ensure().python, "extras": installed}
    return Answer(
        data, f"Ready: the libraries{''.join(f' and {name}' for name in installed)} are installed in {folder}"
    )


def _check_wheel(wanted: list[Extra]) -> None:
    for extra in wanted:
        if not extra.is_installed():
            raise LeadlineError(
                f"This Leadline was installed as a package, so its installer adds the libraries. Install it again with "
                f'the extra: `pip install ".[{extra.name}]"` in a clone.'
            )
    health.check(environment.ensure(), *(extra.module for extra in wanted))
