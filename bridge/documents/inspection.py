"""Whether a PDF can be sent to the API. One that it rejects makes every later request of a conversation fail."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from ..errors import LeadlineError
from ..runtime import environment

_SECONDS = 20


def problem(source: Path) -> str | None:
    """Why the PDF must not be sent, or None. PDFium opens it in a child process."""
    import subprocess

    try:
        command = environment.ensure(wait=0).command("documents.inspection", str(source))
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
    except LeadlineError:
        return _problem_at_a_glance(source)
    except subprocess.TimeoutExpired:
        return f"It could not be opened in {_SECONDS} seconds."
    if done.returncode == 1:  # Python's own status: the library does not load
        return _problem_at_a_glance(source)
    if done.returncode:
        return "It crashes the PDF library."
    answer: str | None = json.loads(done.stdout.splitlines()[-1])
    return answer


def main() -> int:
    from .readers.pdf import safety

    print(json.dumps(safety.problem(Path(sys.argv[1]))))
    return 0


def _problem_at_a_glance(source: Path) -> str | None:
    """What can be told before the libraries are installed."""
    import mmap

    if not source.stat().st_size:
        return "The file has 0 bytes."
    with source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        if b"%PDF-" not in content[:1024] or content.rfind(b"%%EOF") < 0:
            return "It is cut short, or is not a PDF."
        return "It is encrypted." if content.find(b"/Encrypt ") >= 0 or content.find(b"/Encrypt<") >= 0 else None
