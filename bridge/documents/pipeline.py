"""Reads a document with the best engine that can, grades it, and writes the result. This runs in a child process."""

from __future__ import annotations

from pathlib import Path

from ..pricing.tokens import ratios
from . import detection, grading, outline
from .formats import FORMATS
from .model import Conversion, Options, Verdict
from .readers import markitdown
from .readers.reading import DamagedError, LockedError, Reading, reader_for

MARKDOWN = "document.md"
PICTURES_AT_ONCE = 8


def convert(source: Path, folder: Path, options: Options) -> Conversion:
    """Convert `source` into `folder`, which exists. A document that cannot be read is a verdict, not an error."""
    try:
        reading = read(source, options)
        if not reading.members:
            return _deliver(reading, folder, options)
        from tempfile import TemporaryDirectory

        from .readers.containers import members

        with TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
            inner = options._replace(pages=())
            whole = members.with_members(reading, Path(scratch), lambda part: read(part, inner), grading.verdict_of)
            return _deliver(whole, folder, options)
    except LockedError as error:
        return Conversion(Verdict.LOCKED, notes=(str(error),))
    except DamagedError as error:
        return Conversion(Verdict.FAILED, notes=(str(error),))


def read(source: Path, options: Options) -> Reading:
    """One document, with its attachments or members listed but not read."""
    kind = detection.format_of(source)
    if kind == "pdf":
        from .readers.pdf import document

        return document.read(source, options)
    if kind == "audio":
        if not options.audio:
            raise DamagedError("It is a recording. Transcribing uploads it to Google, so set LEADLINE_AUDIO=on first.")
        return markitdown.transcribe(source)
    if kind not in FORMATS:
        raise DamagedError(
            "It is not a kind of document that Leadline converts. If it is plain text, read it as it is."
        )
    if options.engine == markitdown.ENGINE and FORMATS[kind].markitdown:
        return _read_with_markitdown(source, kind)
    fast = reader_for(kind)
    if not fast:
        return _second_try(source, kind, ImportError())
    try:
        return fast(source)
    except (LockedError, DamagedError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in an engine's Rust code is not an Exception
        return _second_try(source, kind, error)


def _read_with_markitdown(source: Path, kind: str) -> Reading:
    from .readers.markitdown_check import checked

    return checked(kind, source, markitdown.read(source, kind))


def _second_try(source: Path, kind: str, error: BaseException) -> Reading:
    if not FORMATS[kind].markitdown:
        raise DamagedError(f"{markitdown.fault(error)}, and markitdown does not read {kind.upper()}. Export it as PDF.")
    reading = _read_with_markitdown(source, kind)
    reading.notes.append(markitdown.stood_in(error))
    return reading


def _deliver(reading: Reading, folder: Path, options: Options) -> Conversion:
    verdict = grading.verdict_of(reading)
    markdown = outline.with_outline(reading.markdown.strip("\n") + "\n") if reading.markdown.strip() else ""
    if markdown:
        (folder / MARKDOWN).write_bytes(markdown.encode("utf-8", "replace"))
    images = _save_pictures(reading, folder, options)
    return Conversion(
        verdict,
        reading.engine,
        MARKDOWN if markdown else None,
        reading.pages,
        tuple(sorted(set(reading.unreadable_pages))),
        tuple(sorted(set(reading.doubtful_pages) - set(reading.unreadable_pages))),
        images,
        tuple(dict.fromkeys(reading.notes)),
        ratios.estimate(markdown, ratios.CLAUDE),
    )


def _save_pictures(reading: Reading, folder: Path, options: Options) -> dict[int, str]:
    """The pages that were asked for, or else the first that the text does not carry."""
    if options.pages:
        chosen = [picture for picture in reading.pictures if picture.page in options.pages]
    else:
        unreadable = set(reading.unreadable_pages)
        chosen = sorted(reading.pictures, key=lambda picture: picture.page not in unreadable)
    saved: dict[int, str] = {}
    for picture in chosen:
        if not options.pages and len(saved) == PICTURES_AT_ONCE:
            break
        if picture.page not in saved and (path := picture.save(folder / f"page-{picture.page}")):
            saved[picture.page] = path.name
    return dict(sorted(saved.items()))
