"""Local OCR, an optional part of the private environment."""

from __future__ import annotations

import os

from . import environment

LOCK = environment.LOCK.with_name("ocr.requirements.lock")


def is_installed() -> bool:
    found = environment.current()
    return bool(found and any(os.path.isdir(f"{folder}/rapidocr") for folder in found.libraries.split(os.pathsep)))


def install() -> None:
    from . import build

    build.add(LOCK)
