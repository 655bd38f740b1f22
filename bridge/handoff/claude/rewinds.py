"""A rewind shows in a transcript only with the next message. Until then, the abandoned work looks live."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...hosts.claude.folders import claude_home
from ...system import lines
from ...system.errors import LeadlineError

_COMMANDS = ("/rewind", "/checkpoint", "/undo")
_LOOKED_AT = 50  # entries of the history, which all conversations share


def check_recorded(transcript: Path) -> None:
    """The history of what was typed gives a rewind away. The refusal is a message, so the next try sees it."""
    with suppress(OSError), open(claude_home() / "history.jsonl", "rb") as file:
        for _, line in islice(lines.backwards(file, file.seek(0, 2)), _LOOKED_AT):
            entry = lines.decode(line) if transcript.stem.encode() in line else None
            if (
                entry
                and str(entry.get("display")).strip() in _COMMANDS
                and _is_news(entry.get("timestamp"), transcript)
            ):
                raise LeadlineError(
                    "Claude Code records a rewind only with the next message, which this reply is. "
                    "Nothing was handed off: run /to-codex once more."
                )


def _is_news(milliseconds: object, transcript: Path) -> bool:
    from ...transcripts import times
    from ...transcripts.claude import live

    latest = next((record["timestamp"] for record in live.Branch(transcript) if "timestamp" in record), "")
    return isinstance(milliseconds, int) and milliseconds // 1000 > times.from_text(latest, milliseconds)
