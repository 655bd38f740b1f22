"""The settings of document conversion."""

from __future__ import annotations

from ..runtime import extras
from ..system.settings import Setting, one_of, switch, whole_number
from .model import Options

PICTURES_ONLY = "pictures"  # an engine that only the hooks ask for
ENGINE = Setting(
    "engine",
    "auto",
    one_of("auto", "markitdown"),
    "What converts documents: `auto` tries a fast reader and then markitdown, and `markitdown` uses it alone.",
)
AUDIO = Setting(
    "audio",
    False,
    switch,
    "Transcribe wav, mp3, m4a and mp4 files, after `leadline setup --audio`. This uploads them to Google's servers.",
)
OCR = Setting("ocr", True, switch, "Read scanned pages with local OCR, once `leadline setup --ocr` has installed it.")
WAIT_SECONDS = Setting(
    "wait_seconds",
    20,
    whole_number(0, 100),
    "How long a prompt waits for its documents. Slower ones go on converting, and come with the next prompt.",
)
CONVERT_SECONDS = Setting("convert_seconds", 300, whole_number(1, 86_400), "The time allowed for one document.")
CONVERT_MEMORY_MB = Setting(
    "convert_memory_mb", 2_000, whole_number(50, 1_000_000), "The memory allowed for one document, in megabytes."
)
DOCUMENT_MB = Setting("document_mb", 500, whole_number(1, 100_000), "The largest file to convert, in megabytes.")
CACHE_MB = Setting("cache_mb", 1_000, whole_number(1, 1_000_000), "The room for converted documents, in megabytes.")
CACHE_DAYS = Setting("cache_days", 30, whole_number(1, 3_650), "How long a converted document is kept when unused.")

SETTINGS = (ENGINE, AUDIO, OCR, WAIT_SECONDS, CONVERT_SECONDS, CONVERT_MEMORY_MB, DOCUMENT_MB, CACHE_MB, CACHE_DAYS)


def configured(*, engine: str | None = None, audio: str | None = None, ocr: str | None = None) -> Options:
    """What the settings ask of a conversion. The arguments are flags, which go before them."""
    return Options(ENGINE.value(engine), AUDIO.value(audio), OCR.value(ocr) and extras.OCR.is_installed())
