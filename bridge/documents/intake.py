"""What can be said of a file without starting a converter: a refusal, or its entry in the cache."""

from __future__ import annotations

import os
import stat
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


def admit(source: Path, options: Options) -> Document | Job:
    """The file's result if that is known already, and else the job that will make it."""
    try:
        status = os.stat(source)
        if cause := refusal(source, status, options):
            return Document(source, failure(cause))
        job = Job(source, options, entries.key_of(source, options), stamp(status))
    except OSError as error:
        return Document(source, failure(f"It cannot be opened ({error.strerror}). Check the path and its permissions."))
    return entries.find(job) or job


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
