"""A page as a picture for the model to look at, so that poppler is not needed."""

from __future__ import annotations

import struct
import zlib
from pathlib import Path

from .pages import Pixels, open_pdf

SIDE = 1568  # pixels: Claude scales a larger picture down to this
# A scan's grain does not compress: with every shade kept, eight pages would near the API's limit for a request.
_SIXTEEN_SHADES = bytes(round(shade / 17) * 17 for shade in range(256))


def save(source: Path, number: int, stem: Path) -> Path | None:
    with open_pdf(source) as pdf, pdf.page(number) as page:
        if page is None:
            return None
        pixels = page.render(SIDE, colour=True)
    path = stem.with_name(f"{stem.name}.png")
    path.write_bytes(png(pixels))
    return path


def png(pixels: Pixels) -> bytes:
    """From RGB, as grey if it has no colour. Pillow would take longer to import than this takes to run."""
    data, colour_type = pixels.data, 2
    if (grey := data[::3]) == data[1::3] == data[2::3]:
        data, colour_type = grey, 0
    stride, shades = len(data) // pixels.height, memoryview(data.translate(_SIXTEEN_SHADES))
    rows = b"\0".join([b"", *(shades[start : start + stride] for start in range(0, len(data), stride))])
    header = struct.pack(">IIBBBBB", pixels.width, pixels.height, 8, colour_type, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 1), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
