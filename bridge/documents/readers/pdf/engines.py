"""Markdown for each page of a PDF, from liteparse or from markitdown."""

from __future__ import annotations

import io
import threading
from collections.abc import Iterator
from pathlib import Path

from .. import general
from ..reading import DamagedError
from . import layout


class Fast(threading.Thread):
    """liteparse, on another core while PDFium surveys the pages. Each has its own copy of the library."""

    def __init__(self, source: Path, pages: int) -> None:
        super().__init__(daemon=True)
        self._source, self._count = source, pages
        self._pages: list[str | None] = []
        self._error: BaseException | None = None
        self.start()

    def run(self) -> None:
        try:
            self._pages = list(layout.markdown_pages(self._source, self._count))
        except BaseException as error:  # a panic in its Rust code is not an Exception
            self._error = error

    def result(self) -> list[str | None] | BaseException:
        self.join()
        return self._error or self._pages


def general_pages(source: Path) -> Iterator[str | None]:
    """markitdown does not say where a page ends, so it is given one at a time."""
    import pypdfium2

    with pypdfium2.PdfDocument(source) as whole:
        for index in range(len(whole)):
            try:
                with pypdfium2.PdfDocument.new() as single, io.BytesIO() as file:
                    single.import_pages(whole, [index])
                    single.save(file)
                    text = general.pdf_text(file.getvalue()).replace("\f", "").strip()
            except (pypdfium2.PdfiumError, DamagedError):
                text = None
            yield text
