"""What can be said of a file without starting a converter: a refusal, or its entry in the cache."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from ..system import wording
from .cache import entries, snapshots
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
        readable = (snapshots.is_in_use(source) and snapshots.take(source)) or source
        status = status if readable is source else os.stat(readable)
        job = Job(readable, options, entries.key_of(readable, options), stamp(status))
    except OSError as error:
        advice = _IN_USE if snapshots.is_in_use(source) else "Check the path and its permissions."
        return Document(source, failure(f"It cannot be opened ({error.strerror}). {advice}"))
    if not (found := entries.find(job)):
        return job
    snapshots.discard(readable)
    return found._replace(source=source)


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
