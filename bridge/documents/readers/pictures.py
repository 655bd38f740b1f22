"""Writes a document's pictures in a form that the model can look at."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from pathlib import Path

from .metafiles import bitmap_in
from .reading import DamagedError, LockedError

_AS_THEY_ARE = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg"}
_MAX_BYTES = 3_500_000  # the API takes 5 MB of base64
_MAX_SIDE = 2000
_MAX_STACKED = 8


def save(contents: Sequence[Callable[[], bytes]], stem: Path) -> Path | None:
    """One file for all the pictures, one below the other. None if none of them can be decoded."""
    try:
        pictures = [bitmap_in(content()) for content in contents[:_MAX_STACKED]]
    except (DamagedError, LockedError):
        return None
    if len(pictures) == 1 and len(pictures[0]) <= _MAX_BYTES:
        for signature, suffix in _AS_THEY_ARE.items():
            if pictures[0].startswith(signature):
                stem.with_name(stem.name + suffix).write_bytes(pictures[0])
                return stem.with_name(stem.name + suffix)
    pictures = list(filter(None, pictures))
    return _redraw(pictures, stem.with_name(stem.name + ".jpg")) if pictures else None


def _redraw(pictures: list[bytes], target: Path) -> Path | None:
    from PIL import Image

    images = []
    for picture in pictures:
        try:
            with Image.open(io.BytesIO(picture)) as image:
                image.thumbnail((_MAX_SIDE, _MAX_SIDE if len(pictures) == 1 else 2 * _MAX_SIDE // len(pictures)))
                images.append(image.convert("RGBA"))
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            continue
    if not images:
        return None
    sheet = Image.new("RGB", (max(each.width for each in images), sum(each.height for each in images)), "white")
    top = 0
    for each in images:
        sheet.paste(each, (0, top), each)
        top += each.height
    sheet.save(target, quality=90)
    return target
