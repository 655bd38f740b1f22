"""A page as a picture for the model to look at, so that poppler is not needed."""

from __future__ import annotations

from pathlib import Path

from .content.pages import open_pdf

SIDE = 1568  # pixels: Claude scales a larger picture down to this
# A scan's grain does not compress: with every shade kept, eight pages would near the API's limit for a request.
_SIXTEEN_SHADES = bytes(round(shade / 17) * 17 for shade in range(256))


def save(source: Path, number: int, stem: Path) -> Path | None:
    from PIL import Image

    with open_pdf(source) as pdf, pdf.page(number) as page:
        if page is None:
            return None
        width, height, data = page.render(SIDE, colour=True)
    grey = data[::3]
    mode, data = ("L", grey) if grey == data[1::3] == data[2::3] else ("RGB", data)
    path = stem.with_name(f"{stem.name}.png")
    Image.frombytes(mode, (width, height), data.translate(_SIXTEEN_SHADES)).save(path, compress_level=1)
    return path
