"""Pictures of a few pages, for a document whose text the model has already."""

from __future__ import annotations

from pathlib import Path

from .. import detection, pipeline
from ..model import Conversion, Options, Verdict


def draw(source: Path, folder: Path, options: Options) -> Conversion:
    """A PDF's own pages are drawn without reading the others. The pages of an attachment need the whole conversion."""
    if detection.format_of(source) == "pdf":
        from ..readers.pdf import pictures
        from ..readers.pdf.content.pages import open_pdf

        with open_pdf(source) as pdf:
            count = pdf.pages
        if min(options.pages) <= count:
            saved = {
                page: pictures.save(source, page, folder / f"page-{page}") for page in options.pages if page <= count
            }
            names = {page: path.name for page, path in saved.items() if path}
            return Conversion(Verdict.PARTIAL, pages=count, page_images=names)
    return pipeline.convert(source, folder, options._replace(engine="auto", ocr=False))
