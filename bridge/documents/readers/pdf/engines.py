"""Markdown for each page of a PDF, from liteparse or from markitdown."""

from __future__ import annotations

import io
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from .. import markitdown
from ..reading import DamagedError
from . import layout


class EngineResult(NamedTuple):
    engine: str
    pages: list[str | None]  # None where the engine failed
    notes: tuple[str, ...] = ()


def start(source: Path, count: int, *, only_general: bool) -> Callable[[], EngineResult]:
    """Returns a function that waits for the result.

    Meanwhile liteparse runs on another core, and the caller is free to use PDFium: each has its own copy of it.
    """
    if only_general:
        return lambda: EngineResult(markitdown.ENGINE, list(_general_pages(source)))
    pages: list[str | None] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            pages.extend(layout.markdown_pages(source, count))
        except BaseException as error:  # a panic in its Rust code is not an Exception
            errors.append(error)

    def wait() -> EngineResult:
        thread.join()
        if not errors:
            return EngineResult(layout.ENGINE, pages)
        if isinstance(errors[0], MemoryError):
            raise errors[0]
        return EngineResult(markitdown.ENGINE, list(_general_pages(source)), (markitdown.stood_in(errors[0]),))

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return wait


def _general_pages(source: Path) -> Iterator[str | None]:
    """markitdown does not say where a page ends, so it is given one at a time."""
    import pypdfium2

    with pypdfium2.PdfDocument(source) as whole:
        for index in range(len(whole)):
            try:
                with pypdfium2.PdfDocument.new() as single, io.BytesIO() as file:
                    single.import_pages(whole, [index])
                    single.save(file)
                    text = markitdown.pdf_text(file.getvalue()).replace("\f", "").strip()
            except (pypdfium2.PdfiumError, DamagedError):
                text = None
            yield text
