"""markitdown: the second try for every format, and the only one where the user asks for that."""

from __future__ import annotations

import io
from pathlib import Path
from typing import BinaryIO

from ..formats import FORMATS
from .reading import DamagedError, Reading

ENGINE = "markitdown"


def read(source: Path, kind: str) -> Reading:
    with source.open("rb") as stream:
        return Reading(ENGINE, _convert(stream, f".{kind}", FORMATS[kind].markitdown))


def pdf_text(content: bytes) -> str:
    return _convert(io.BytesIO(content), ".pdf", FORMATS["pdf"].markitdown)


def transcribe(source: Path) -> Reading:
    """Uploads the recording to Google's speech service."""
    from ...runtime.extras import AUDIO

    if not AUDIO.is_installed():
        raise DamagedError("Transcription is not installed. Run `leadline setup --audio`, then try again.")
    with source.open("rb") as stream:
        text = _convert(stream, source.suffix.lower(), "AudioConverter")
    return Reading(ENGINE, text, notes=["The text is a machine transcript by Google's speech service."])


def fault(error: BaseException) -> str:
    """Why a fast reader gave no result. The error's own words may quote the document, so they are left out."""
    if isinstance(error, ImportError):
        return "The fast reader is not installed"
    return f"The fast reader failed ({type(error).__name__})"


def stood_in(error: BaseException) -> str:
    return f"{fault(error)}, so markitdown read it, which keeps less."


def _convert(stream: BinaryIO, suffix: str, converter: str) -> str:
    """The converter is called by name. Left to choose, markitdown would upload audio that it finds in an archive or
    behind a wrong ending, and would pass a damaged file off as plain text.
    """
    from ...runtime.health import skip_magika

    skip_magika()
    from markitdown import ResourceLimitExceeded, StreamInfo, converters

    try:
        return str(getattr(converters, converter)().convert(stream, StreamInfo(extension=suffix)).markdown)
    except ResourceLimitExceeded as error:
        raise DamagedError("It is past one of markitdown's size limits. Split it, and convert the parts.") from error
    except MemoryError:
        raise
    except Exception as error:  # its parsers raise anything, in words that may quote the document
        raise DamagedError(
            f"markitdown could not read it ({type(error).__name__}). It may be damaged: get a fresh copy."
        ) from error
