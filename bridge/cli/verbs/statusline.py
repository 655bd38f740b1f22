"""leadline statusline"""

from __future__ import annotations

import argparse
import json
import sys
import time

from ...hosts.claude.folders import claude_home
from ...limits import status, status_command
from ...system import files, paths
from ...system.errors import UsageError
from ..answer import Answer


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Claude Code sends its state on standard input. Run it without input to see how to turn it on."


def run(args: argparse.Namespace) -> Answer:
    given = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
    if not given.strip():
        setting = {"statusLine": {"type": "command", "command": status_command.current(), "refreshInterval": 30}}
        where = claude_home() / "settings.json"
        text = f"To turn the status line on, add this to {where}:\n\n{json.dumps(setting, indent=2)}"
        if args.conversation:  # the host breaks long lines, and JSON allows no break inside a string
            files.write(paths.last_reply(), text)
            text += f"\n\nIf the command is broken into lines here, copy it from {paths.last_reply()}"
        return Answer(setting, text)
    try:
        event = json.loads(given)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise UsageError(
            "The input is not a JSON object from Claude Code. Run it without input to see how to turn it on."
        )
    found = status.of(event)
    return Answer(
        found._asdict() | {"limits": [limit._asdict() for limit in found.limits]}, status.line(found, time.time())
    )
