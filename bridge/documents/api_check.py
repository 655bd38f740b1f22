"""Whether a PDF can be sent to the API. One that it rejects makes every later request of a conversation fail."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from ..runtime import environment
from ..system import processes
from ..system.errors import LeadlineError
from .readers.pdf import safety

_SECONDS = 20
# For one request: https://platform.claude.com/docs/en/build-with-claude/pdf-support
_MOST_PAGES, _MOST_PAGES_IN_A_LONG_CONTEXT, _LONG_CONTEXT = 100, 600, 1_000_000
_UNCHECKED = "It looks locked or damaged, and Leadline's libraries are not there to check it. Run `leadline setup`."


def objection(source: Path, context_window: int) -> str | None:
    """Why the PDF must not be sent, or None. PDFium opens it in a child process; without that, a quick look decides."""
    try:
        libraries = environment.ensure(wait=0 if safety.looks_sound(source) else _SECONDS)
        done = _run(libraries.command("documents.api_check", str(source)))
    except (LeadlineError, OSError):
        done = None
    except subprocess.TimeoutExpired:
        return f"It could not be opened in {_SECONDS} seconds."
    if not done or done.returncode == 1:  # Python's own status, when a library does not load
        return None if safety.looks_sound(source) else _UNCHECKED
    if done.returncode:
        return "It crashes the PDF library."
    fault, pages = json.loads(done.stdout.splitlines()[-1])
    most = _MOST_PAGES_IN_A_LONG_CONTEXT if context_window >= _LONG_CONTEXT else _MOST_PAGES
    if pages > most and not _host_can_count_pages(source):
        return f"It has {pages:,} pages, and the API takes {most}."
    return str(fault) if fault else None


def main() -> int:
    from .readers.pdf.content.pages import open_pdf

    pages = 0
    if not (fault := safety.objection(source := Path(sys.argv[1]))):
        with open_pdf(source) as pdf:
            pages = pdf.pages
    print(json.dumps([fault, pages]))
    return 0


def _host_can_count_pages(source: Path) -> bool:
    """With poppler, Read sends the first pages of a long PDF. Without it, Read sends the whole file."""
    try:
        program = processes.find_program("pdfinfo")
        return bool(program and not _run([program, str(source)]).returncode)
    except (OSError, subprocess.TimeoutExpired):
        return False


def _run(command: list[str]) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
