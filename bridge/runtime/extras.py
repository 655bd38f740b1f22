"""Large libraries that are installed only on request, with `leadline setup --ocr` or `--audio`."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..system import paths
from . import installed


class Extra(NamedTuple):
    name: str
    module: str
    purpose: str

    @property
    def lock(self) -> Path:
        return installed.LOCK.with_name(f"{self.name}.requirements.lock")

    @property
    def wanted_file(self) -> Path:
        """Outlives the environment, so that the next one gets the extra too."""
        return paths.runtime() / f"{self.name}.wanted"

    @property
    def ready_file(self) -> Path:
        return installed.folder() / f"{self.name}.ready"

    def is_installed(self) -> bool:
        if installed.came_with_libraries():
            from importlib.util import find_spec

            return find_spec(self.module) is not None
        return self.ready_file.exists()


OCR = Extra("ocr", "rapidocr", "reads scanned pages on this machine")
AUDIO = Extra("audio", "speech_recognition", "lets markitdown upload recordings to Google for transcription")
EXTRAS = (OCR, AUDIO)
