"""What can be said of a file without starting a converter: a refusal, or its entry in the cache."""

from __future__ import annotations

import os
import stat
import sys
from pathlib import Path

from ..system import wording
from .cache import entries
from .formats import AUDIO
from .model import Document, Job, Options, failure, stamp
from .options import DOCUMENT_MB

AUDIO_IS_OFF = (
    "Audio is off, because transcribing it uploads it to Google's speech service. "
    "To allow that, run `leadline setup --audio` and set LEADLINE_AUDIO=on."
)
_IN_USE = "If it is open in Word, Excel or another program, close it there."


def admit(source: Path, options: Options) -> Document | Job:
    """The file's result if that is known already, and else the job that will make it."""
    try:
        status = os.stat(source)
        if cause := refusal(source, status, options):
            return Document(source, failure(cause))
        job = Job(source, options, entries.key_of(source, options), stamp(status))
    except OSError as error:
        advice = _IN_USE if is_in_use(source) else "Check the path and its permissions."
        return Document(source, failure(f"It cannot be opened ({error.strerror}). {advice}"))
    return entries.find(job) or job


def is_in_use(source: Path) -> bool:
    """Whether another program keeps a file from being read, as Word and Excel can on Windows."""
    try:
        if os.path.isfile(source):
            os.close(os.open(source, os.O_RDONLY))
    except PermissionError:
        return sys.platform == "win32"
    except OSError:
        pass
    return False


def refusal(source: Path, status: os.stat_result, options: Options) -> str | None:
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe, a socket or a device"
        return f"It is {kind}, not a file. Save the document as a file first."
    if source.name.lower().endswith(AUDIO) and not options.audio:
        return AUDIO_IS_OFF
    if not status.st_size:
        return "The file has 0 bytes. Save or download it again."
    if status.st_size > (limit := DOCUMENT_MB.value()) * 1e6:
        return (
            f"It is {wording.size(status.st_size)}, over the limit of {limit:,} MB. "
            f"Split it, or raise {DOCUMENT_MB.variable}."
        )
    return None
