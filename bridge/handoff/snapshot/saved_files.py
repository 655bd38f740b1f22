"""The files that a hand-off names: images and PDFs, since the importer takes text alone, and the whole record."""

from __future__ import annotations

import binascii
import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from ...system import files, paths
from .steps import Message

_KEPT_SECONDS = 90 * 86_400
_SUFFIXES = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    "application/pdf": "pdf",
}


def folder() -> Path:
    return paths.cache() / "handoff-images"  # threads that exist name files in it, so it keeps its first name


def write(path: Path, content: bytes) -> None:
    files.write(path, content)
    _remove_old(path.parent)


@cache
def _remove_old(place: Path) -> None:
    for path in list(place.iterdir()):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()


class Pictures:
    """Images are named when they are met, and saved only if their name is still in what is sent."""

    def __init__(self) -> None:
        self._encoded: dict[str, bytes] = {}
        self.lost = 0

    def name(self, media_type: object, data: object) -> str:
        suffix = _SUFFIXES.get(str(media_type))
        if not (suffix and data and isinstance(data, str)):
            self.lost += 1
            return "[An image or a file, left out]"
        encoded = data.encode("ascii", "ignore")
        name = f"{hashlib.sha256(encoded).hexdigest()[:16]}.{suffix}"
        self._encoded[name] = encoded
        return f"[{'PDF' if suffix == 'pdf' else 'Image'}: {folder() / name}]"

    def save(self, messages: Iterable[Message]) -> int:
        text = "".join(message.text for message in messages) if self._encoded else ""
        saved = 0
        for name, encoded in self._encoded.items():
            if name in text:
                with suppress(binascii.Error):
                    write(folder() / name, binascii.a2b_base64(encoded))
                    saved += 1
        return saved
