"""Writes transcripts as each agent does, from one script of prompts, calls and replies.

chat = Claude(home).prompt("Look.").call("Read", {"file_path": "/work/app/a.py"}, "x = 1").reply("Done.")
path, billed = chat.save(), chat.billed
"""

from .bulk import grow
from .chat import START, Usage, total
from .claude import Claude
from .codex import Codex
from .opencode import OpenCode, OpenCode2, OpenCodeFiles
from .pi import Pi

EVERY = (Claude, Codex, OpenCode, OpenCode2, OpenCodeFiles, Pi)

__all__ = [
    "EVERY",
    "START",
    "Claude",
    "Codex",
    "OpenCode",
    "OpenCode2",
    "OpenCodeFiles",
    "Pi",
    "Usage",
    "grow",
    "total",
]
