"""leadline statusline"""

from __future__ import annotations

import argparse
import json
import sys
import time

from ...hosts.claude.folders import claude_home
from ...system import paths
from ...system.errors import UsageError
from ...usage import status
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Claude Code sends its state on standard input. Run it without input to see how to turn it on."


def run(args: argparse.Namespace) -> Answer:
    given = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not given.strip():
        setting = {"statusLine": {"type": "command", "command": f"{_launcher()} statusline", "refreshInterval": 30}}
        where = claude_home() / "settings.json"
        return Answer(setting, f"To turn the status line on, add this to {where}:\n\n{json.dumps(setting, indent=2)}")
    try:
        event = json.loads(given)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise UsageError(
            "The input is not a JSON object from Claude Code. Run it without input to see how to turn it on."
        )
    found = status.of(event)
    return Answer(found._asdict(), status.line(found, time.time()))


def _launcher() -> str:
    import shlex

    root = paths.PACKAGE.parent
    if paths.IS_WHEEL:
        return "leadline"
    if [folder.name for folder in root.parents][2:4] == ["cache", "plugins"]:  # where each version has its own folder
        return f'"$(ls -dt {shlex.quote(root.parent.as_posix())}/*/ | head -n 1)scripts/leadline"'
    return shlex.quote((root / "scripts/leadline").as_posix())
