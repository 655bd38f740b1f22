"""pdfminer, which shares no code with PDFium: for a page that looks garbled, and a file that PDFium cannot open."""

from __future__ import annotations

import io
import logging
from collections.abc import Container, Iterator
from pathlib import Path

from pdfminer.converter import TextConverter
from pdfminer.layout import LAParams
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


def texts(source: Path, wanted: Container[int] | None = None) -> Iterator[str]:
    """The text of each wanted page, in order. It ends early where pdfminer fails."""
    resources, out = PDFResourceManager(), io.StringIO()
    interpreter = PDFPageInterpreter(resources, TextConverter(resources, out, laparams=LAParams(all_texts=True)))
    with source.open("rb") as file:
        try:
            for number, page in enumerate(PDFPage.get_pages(file), 1):
                if wanted is None or number in wanted:
                    out.seek(0)
                    out.truncate()
                    interpreter.process_page(page)
                    yield out.getvalue().replace("\f", "").strip()
        except MemoryError:
            raise
        except Exception:  # it raises whatever a damaged file leads to
            return
