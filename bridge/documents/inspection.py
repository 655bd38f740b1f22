"""Whether a PDF can be sent to the API. One that it rejects makes every later request of a conversation fail."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from ..errors import LeadlineError
from ..runtime import environment
from .readers.pdf import safety

_SECONDS = 20
_UNCHECKED = "It looks locked or damaged, and Leadline's libraries are not there to check it. Run `leadline setup`."


def objection(source: Path) -> str | None:
    """Why the PDF must not be sent, or None. PDFium opens it in a child process; without that, a quick look decides."""
    import subprocess

    try:
        libraries = environment.ensure(wait=0 if safety.looks_sound(source) else _SECONDS)
        command = libraries.command("documents.inspection", str(source))
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
    except (LeadlineError, OSError):
        done = None
    except subprocess.TimeoutExpired:
        return f"It could not be opened in {_SECONDS} seconds."
    if not done or done.returncode == 1:  # Python's own status, when a library does not load
        return None if safety.looks_sound(source) else _UNCHECKED
    if done.returncode:
        return "It crashes the PDF library."
    answer: str | None = json.loads(done.stdout.splitlines()[-1])
    return answer


def main() -> int:
    print(json.dumps(safety.objection(Path(sys.argv[1]))))
    return 0
