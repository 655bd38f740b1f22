"""leadline doctor"""

from __future__ import annotations

import argparse

from ...system.terminal import paint, table, wrap
from .. import checkup
from ..answer import Answer
from ..checkup import Check, State

_COLOURS = {State.OK: "green", State.NOTE: "yellow", State.PROBLEM: "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def run(args: argparse.Namespace) -> Answer:
    checks, settings = checkup.checks(), checkup.settings_in_force()
    problems = sum(check.state is State.PROBLEM for check in checks)
    data = {
        "outcome": "problems" if problems else "healthy",
        "checks": [check._asdict() for check in checks],
        "settings": [setting._asdict() for setting in settings],
    }
    # The worst comes last, where it stays in view.
    by_state = sorted(checks, key=lambda check: list(State).index(check.state))
    lines = [line for check in by_state for line in _lines(check)]
    rows = table(("Setting", "Value", "From"), settings, shrink=2)
    return Answer(data, "\n".join([rows, "", *lines]), int(problems > 0))


def _lines(check: Check) -> list[str]:
    mark = f"{check.state.value:<8}"
    text = wrap(f"{check.name}: {check.detail}", mark).replace(mark, paint(mark, _COLOURS[check.state]), 1)
    return [text, wrap(check.fix, " " * len(mark))] if check.fix else [text]
